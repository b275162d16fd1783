#!/bin/bash
# Recordings: what the distribution's perf record writes
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require cc
cc -O2 -g -fomit-frame-pointer -o program "$TESTS/fixtures/recording/program.c"

# Most samples must be in the program's loop, with nothing to warn of.
expect_loop() {
	run "$PERF" script -G -F comm,ip,sym "$@"
	expect_no_match 'damaged|cut short|missing|malformed|unknown kind' err
	(($(grep -c '^ *program .* inner$' out) * 2 > $(wc -l <out))) || fail "$(head out)"
}

for option in -z --threads --buildid-mmap --no-timestamp; do
	rm -rf perf.data
	record -e cpu-clock:u "$option" ./program x
	expect_loop -i perf.data
done

record -e cpu-clock:u -o - ./program x >piped.data
expect_loop -i - < <(cat piped.data)

record -e '{cpu-clock,task-clock}:Su' -o group.data ./program x
run "$PERF" script -i group.data -F event
expect_match 'cpu-clock'
expect_match 'task-clock'

# With no frame pointers, only unwinding finds the callers.
record -e cpu-clock:u -F 500 --call-graph dwarf,2048 -o stacks.data ./program xx
run "$PERF" script -i stacks.data -F ip,sym
awk '{ printf "%s%s", $2, NF ? " " : "\n" }' out >chains
expect_match '^inner outer main .*_start $' chains
