#!/bin/bash
# compare runs its commands in turns, keeps their output out, and fails with them
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require jq
compare() { run "$PERF" compare --no-profile -q "$@"; }
refuses() {
	run_fails "$PERF" compare --no-profile "${@:2}"
	expect_match "$1" err
}

compare --json -r 4 'echo o >>log; echo noise; echo noise >&2' 'echo n >>log'
expect_equal 'o n n o o n n o o n' "$(xargs <log)"
expect_equal '' "$(<err)"
expect_equal '[4,4,true]' "$(jq -c '[(.old, .new | .seconds | length), .ratio_low <= .ratio and .ratio <= .ratio_high]' out)"
python3 - <<'END'
import json, math, statistics

result = json.load(open("out"))
logs = [math.log(new / old) for old, new in zip(result["old"]["seconds"], result["new"]["seconds"])]
margin = 3.182 * statistics.stdev(logs) / 2
low, high = (math.exp(statistics.mean(logs) + sign * margin) for sign in (-1, 1))
assert math.isclose(low, result["ratio_low"]) and math.isclose(high, result["ratio_high"])
assert result["verdict"] == ("faster" if high < 1 else "slower" if low > 1 else "undecided")
END

echo "preparing, input, and no shell"
rm log
echo line >input
compare -r 2 -w 0 -p 'echo p >>log' -p 'echo q >>log' --input input 'cat >>log' 'cat >>log'
expect_equal 'p line q line q line p line' "$(xargs <log)"
expect_match '^New over old: [0-9.]+, with a 95% interval of [0-9.]+ to [0-9.]+, from 2 pairs'
compare -r 2 -N --show-output 'echo a;b' true
expect_match '^a;b$' err
expect_no_match '^a;b$'

echo "failures"
refuses "'exit 3' failed with exit status 3" true 'exit 3'
expect_equal '' "$(<out)"
refuses 'ended by a signal' 'kill -KILL $$' true
refuses "'absent' was not found" -i absent true
refuses "'false' failed" -i -p false true true
refuses 'missing: No such file' --input missing true true
compare -r 2 -i true false
refuses 'give two commands' ./old input ./new input
refuses 'at least 2' -r 1 true true
refuses 'is empty' -N ' ' true
refuses 'cannot be used with --no-profile' -s type true true

echo "with no recorder, the times still stand"
PATH=$PWD run "$PERF" compare --json -r 2 : :
expect_match 'there are times but no profile' err
expect_equal '[]' "$(jq -c .profiles out)"
