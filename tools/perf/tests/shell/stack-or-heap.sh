#!/bin/bash
# Memory far above the stack pointer is stack only on a process's first stack
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

cat >program.c <<'END'
struct item { long weight; };
long weigh(struct item *item) { return item->weight; }
int main(void) { return 0; }
END
build program program.c

# percent_on_stack STACK_POINTER VDSO: of addresses that are a megabyte above the stack pointer.
percent_on_stack() {
	python3 - "$@" <<'END'
import sys

from perfdata import Binary, Recording

RDI, RSP, RIP = 5, 7, 8
stack_pointer, vdso = (int(word, 0) for word in sys.argv[1:])
recording = Recording()
event = recording.add_event("cpu-clock:u")
load = recording.map(Binary("program"), bias=0x400000).at("weigh")
recording.mmap("[vdso]", vdso, 0x2000)
recording.mmap("[vsyscall]", 0xffffffffff600000, 0x1000)
for i in range(100):
    recording.sample(event, load, regs={RDI: stack_pointer + (1 << 20) + 8 * i,
                                        RSP: stack_pointer, RIP: load})
recording.write("perf.data")
END
	annotate --json --no-skid-correction
	query "round(top['memory'].get('stack', 0))"
}

expect_equal 100 "$(percent_on_stack 0x7ffc00000000 0x7ffc00400000)"
expect_equal 100 "$(percent_on_stack 0x7ffc00000000 0x7f0000000000)"
# A goroutine's stack is part of Go's heap.
expect_equal 0 "$(percent_on_stack 0xc000040000 0x7ffc00400000)"
