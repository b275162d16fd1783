#!/bin/bash
# A late sample on a function's first instruction goes to the call before it
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"
require python3 go x86_64-linux-gnu-gcc aarch64-linux-gnu-gcc powerpc64le-linux-gnu-gcc

# Each label is the return address of the call before it.
cat >program.c <<'END'
#define THEN(label) asm volatile(#label ":")
#define APART __attribute__((noipa))
struct ops { long id; void (*run)(void); };
APART void leaf(void) { asm volatile(""); }
APART void by_name(void) { leaf(); THEN(in_by_name); leaf(); THEN(again); }
APART void by_table(struct ops *ops) { ops->run(); THEN(in_by_table); }
APART void by_jump(void) { leaf(); }
void run(struct ops *ops)
{
	by_name(); THEN(after_by_name);
	asm volatile("call by_table; after_by_table:" : "+D"(ops));
	by_jump(); THEN(after_by_jump);
}
END

# expect_type TYPE SAMPLE
expect_type() {
	make_recording --event cpu-clock perf.data program "$2"
	run "$PERF" report --no-children -g none --skid-correction -s type
	expect_rows <<<"100.00% $1"
}

x86_64-linux-gnu-gcc -O2 -g -fno-omit-frame-pointer -nostdlib -e run -o program program.c
expect_type '(unknown)' leaf+0
expect_match "a late sample at a function's entry" err
expect_type '(stack operation)' leaf+0,callers=in_by_name+0:after_by_name+0

echo "a chain of frame pointers skips the caller, whose calls are then searched"
expect_type '(stack operation)' leaf+0,callers=after_by_name+0
expect_type '(unknown)' leaf+0,callers=after_by_table+0
expect_type '(unknown)' leaf+0,callers=after_by_jump+0

echo "where no call reads its target from memory, the chain is not needed"
for arch in aarch64 powerpc64le; do
	grep -v 'call by_table' program.c |
		"$arch-linux-gnu-gcc" -O2 -g -nostdlib -e run -o program -x c -
	expect_type '(no memory access)' leaf+0
done
GOARCH=amd64 CGO_ENABLED=0 go build -o program "$TESTS/fixtures/owners/shop.go"
expect_type '(stack operation)' main.grows+0
