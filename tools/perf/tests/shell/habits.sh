#!/bin/bash
# Flags that users of perf type out of habit
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

require g++ jq

echo "--no-demangle"
build_cell cell
make_recording perf.data cell _Z3getP4Cell+0 _Z5twiceP4Cell+0
for view in report 'annotate --no-source' 'annotate --no-source --stdio2' script \
	'diff perf.data perf.data' 'script -S _Z3getP4Cell'; do
	read -ra words <<<"$view"
	run "$PERF" "${words[@]}" --no-demangle
	expect_match _Z3getP4Cell
	expect_no_match '\b(get|twice)\b'
done
run "$PERF" script --no-demangle --demangle
expect_match ' get\+'

echo "statistics before typed code"
run "$PERF" annotate --code-with-type --insn-stat --type-stat get
expect_equal 2 "$(grep -c '^total 1, ok 1 ' out)"
expect_match 'data-type: struct Cell \+0x8'

echo "a struct that becomes a union"
build_cell union -Dstruct=union
make_recording union.data union _Z3getP4Cell+0,count=3
for key in type typeoff typecln; do
	run "$PERF" diff --json -s $key -S get perf.data union.data
	expect_equal '[["union Cell",1,3]]' "$(jq -c '[.comparisons[0].rows[] | [.type, .counts[].samples]]' out)"
done

echo "call paths add up"
build_shop shop
make_recording perf.data shop get_price+0,count=90,callers=buy+5:main+5 \
	get_price+0,count=7,callers=main+5 get_price+0,count=3,callers=buy+5
for graph in 'callee,0 [90,7,3]' 'callee,5 [90,7,-3]' 'caller,0,1 [90,-10]' 'callee,95 [-100]'; do
	run "$PERF" report --json -s typeoff -g "${graph% *}"
	expect_equal "${graph#* }" "$(jq -c '[.rows[0].counts[0].call_paths[] | if .is_rest then -.samples else .samples end]' out)"
done

echo "beside a type, srcline is that of the access"
cat >late.c <<'END'
struct cell { long tag, val; };
long get(struct cell *cell, long n)
{
	long val = cell->val;
	return val * n;
}
int main(void) {}
END
gcc -O1 -g -fcf-protection=none -fno-schedule-insns2 -o late late.c
after=$(objdump -d late | awk '/<get>:/ { on = 1 } on && seen { print $1; exit } on && /0x8\(%rdi\)/ { seen = 1 }')
make_recording -e cpu-clock perf.data late "0x${after%:}"
run "$PERF" report -s srcline,typeoff
line=$(addr2line -e late "$(printf %x $((0x${after%:} - 1)))")
expect_match " ${line##*/} +struct cell \\+0x8"
run "$PERF" report -s srcline
expect_no_match " ${line##*/}"
