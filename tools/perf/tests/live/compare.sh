#!/bin/bash
# compare finds a gain, and the field that it came from
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require jq
record -e cpu-clock:u true
cat >work.c <<'END'
#include <stdatomic.h>
#include <stdlib.h>

struct counter { long pad; atomic_long hits; };

__attribute__((noipa)) void count(struct counter *counter, long times)
{
	while (times--)
		counter->hits++;
}

int main(int argc, char **argv)
{
	static struct counter counter;

	count(&counter, atol(argv[argc - 1]));
}
END
gcc -O2 -g -o work work.c

run "$PERF" compare --json -r 6 --recordings 4 './work 40000000' './work 1'
expect_equal faster "$(jq -r .verdict out)"
expect_equal '["hits",true,false]' \
	"$(jq -c '.profiles[0].comparisons[0].rows[0] | [.field, .change.new < .change.old, .change.is_noise]' out)"
expect_equal counter.hits "$(jq -r '.profiles[1].comparisons[0].rows[0].keys.owner' out)"

run "$PERF" compare -r 6 --recordings 1 './work 1' './work 40000000'
expect_match '^Slower: '
expect_match '\+[0-9.]+ .* struct counter \+0x8 \(hits\)$'
expect_equal 'err out perf.data work work.c' "$(echo *)"

echo "a command that fails only while it is recorded"
# shellcheck disable=SC2016
run_fails "$PERF" compare -r 2 -w 0 true 'echo >>runs; test "$(wc -l <runs)" -le 2'
expect_match 'failed with exit status 1' err
