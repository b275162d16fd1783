#!/bin/bash
# A function whose symbol lies within another's gets the same answer whatever else was sampled
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"
require x86_64-linux-gnu-gcc

cat >routines.s <<'END'
	.globl outer, inner
	.type outer, @function
	.type inner, @function
outer:	push %rbx
	push %rbp
inner:	nop
	ret
	.size inner, . - inner
after:	pop %rbp
	pop %rbx
	ret
	.size outer, . - outer
END
echo 'long count; void run(void) { count++; }' >program.c
x86_64-linux-gnu-gcc -c -Wa,--noexecstack routines.s
x86_64-linux-gnu-gcc -O2 -g -nostdlib -e run -o program program.c routines.o

# A late sample at an entry is for the call, and not for the instruction that lies before it.
make_recording --event cpu-clock perf.data program inner+0
run "$PERF" report -s sym,type
expect_match 'inner +\(unknown\)'

make_recording --event cpu-clock perf.data program outer+1 inner+0 outer+5
run "$PERF" report -s sym,type
expect_match 'inner +\(unknown\)'
expect_match '66.67% .* outer +\(stack operation\)'
run "$PERF" script -F ip,sym,type
expect_match 'inner.*\(unknown\)'
