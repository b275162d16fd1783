#!/bin/bash
# --kallsyms names the functions of another machine's kernel
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

gcc -O2 -static -nostdlib -fno-pie -mcmodel=kernel -e main -Wl,--build-id -o vmlinux \
	-Wl,-Ttext=0xffffffff81000000,--defsym=_text=0xffffffff81000000 "$TESTS/fixtures/report/shop.c"
make_recording --kernel --slide $((0x1a00000)) --release 6.1.0-0-test perf.data vmlinux get_price+0
nm vmlinux | while read -r address rest; do
	printf '%x %s\n' $((0x$address + 0x1a00000)) "$rest"
done >kallsyms
rm vmlinux

run "$PERF" report -s sym
expect_no_match get_price
for view in 'report -s sym' script 'diff perf.data perf.data'; do
	read -ra words <<<"$view"
	run "$PERF" "${words[@]}" --kallsyms kallsyms
	expect_match get_price
done

sed -E 's/^[0-9a-f]+/0000000000000000/' kallsyms >hidden
run_fails "$PERF" report --kallsyms hidden
expect_match 'hidden has no symbol with an address; copy /proc/kallsyms as root' err
run_fails "$PERF" report --kallsyms missing
expect_match 'missing: No such file' err
run_fails "$PERF" report --kallsyms perf.data
