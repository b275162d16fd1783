#!/bin/bash
# top is ours only with a key of data types, and tells its recorder what to record
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
make_recording --form pipe piped.data shop get_price+0,count=3 get_stock+0
fake_recorder piped.data

for words in '' '-s comm,sym' '-e type' '--comms type -K'; do
	read -ra words <<<"$words"
	run "$PERF" top "${words[@]}"
	expect_equal "top${words[*]:+ ${words[*]}}" "$(<arguments)"
done

run "$PERF" top -s typeoff -n
expect_equal 'record -o - --no-buffering --all-cpus --freq=1000' "$(<arguments)"
expect_rows <<'END'
75.00% 3 struct order +0x80 (price)
25.00% 1 struct shelf +0x8 (stock)
END
run "$PERF" top --sort=sym,type -p 7 -e cycles -c 100 -g -E 1
expect_equal 'record -o - --pid 7 --event cycles --count 100 --no-buffering -g' "$(<arguments)"
expect_rows <<<'75.00% [.] get_price struct order'

run "$PERF" top -s type,mem,socket --call-graph dwarf,512,flat,1 -r 5
expect_equal 'record -o - --realtime 5 --no-buffering --all-cpus --freq=1000 --call-graph dwarf,512 --sample-cpu --data --weight' "$(<arguments)"
run "$PERF" top -s type -w 8,8 -M intel --own-code src
expect_match '75.00%  struct o$'
expect_match 'disassembler-style changes only' err
expect_match 'only change owners' err

run "$PERF" top -s owner -E 1
expect_rows <<<'75.00% order.price'

run_fails "$PERF" top -s type -d 0
expect_match 'not a number of seconds' err
for flag in --children --max-stack=3 --fields=+parent; do
	run_fails "$PERF" top -s type $flag
	expect_match 'add -g' err
done
printf '#!/bin/sh\necho no permission >&2\nexit 1\n' >bin/perf
run_fails "$PERF" top -s type
expect_match '^no permission' err
