#!/bin/bash
# annotate: the same annotated code as upstream perf
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"
require x86_64-linux-gnu-gcc python3
require_upstream

x86_64-linux-gnu-gcc -O2 -g "$TESTS/fixtures/code/list.c" -o program
"$ROOT/scripts/make-recording" perf.data program -e cycles:pp -e instructions:pp --group \
	walk walk+0,count=9,period=7 walk,event=1

# Upstream pads its lines, calls a fixed period a frequency, and with Capstone names no targets in --stdio.
tidy() { sed -E 's/ +$//; s/ 1 Hz,//; s/ <[^>]*>$//' out; }

for flags in --stdio '--stdio -n' '--stdio --show-total-period' '--stdio -M intel' \
	'--stdio --percent-type local-hits' --stdio2 '--stdio2 -n' '--stdio2 --show-total-period'; do
	read -ra words <<<"$flags"
	echo "$flags"
	run "$PERF_UPSTREAM" annotate "${words[@]}" walk
	tidy >expected
	run "$PERF" annotate --no-source "${words[@]}" walk
	tidy >actual
	expect_same expected actual
done

echo "typed code, and the table of instructions before it"
table() { sed -n '/^Annotate Instruction stats/,/ mov/p' out | sed -E 's/^( +mov)q/\1 /'; }
x86_64-linux-gnu-gcc -O2 -g -fcf-protection=none "$TESTS/fixtures/report/shop.c" -o shop
"$ROOT/scripts/make-recording" perf.data shop get_price+0,count=3 get_stock+0
run "$PERF_UPSTREAM" annotate --stdio --code-with-type get_price
tidy >code
expect_match 'data-type: struct order' code
# Upstream counts only with --data-type: before code, its table is empty.
run "$PERF_UPSTREAM" annotate --stdio --data-type --insn-stat get_price
table >expected
expect_match 'total 1, ok 1' expected
run "$PERF" annotate --stdio --no-source --code-with-type --insn-stat get_price
table >actual
expect_same expected actual
tidy | tail -n "$(wc -l <code)" >actual
expect_same code actual
