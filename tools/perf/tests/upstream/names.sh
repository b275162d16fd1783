#!/bin/bash
# The flags that choose names of functions and files give upstream's text
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"
. "$TESTS/shell/lib/report.sh"
. "$TESTS/shell/lib/upstream.sh"

# Upstream reads no lines from a path that starts with /tmp/perf-, as ours does.
folder=$(mktemp -d)
cleanup() { rm -r "$folder"; }
build_cell "$folder/cell"
make_recording perf.data "$folder/cell" _Z3getP4Cell+0,count=2 _Z5twiceP4Cell+0
same_text report --stdio --no-demangle
expect_match _Z3getP4Cell ours
same_text script --no-demangle -F ip,sym
expect_match _Z3getP4Cell ours
same_text report --stdio --no-demangle --symbol-filter twi
expect_match twice ours
for perf in "$PERF_UPSTREAM" "$PERF"; do
	"$perf" annotate --stdio2 --no-source --no-demangle 2>/dev/null | grep '() '
done >titles
expect_equal "$(head -n 2 titles)" "$(tail -n +3 titles)"
expect_match '^_Z5twiceP4Cell\(\) ' titles
mkdir flat
mv "$folder/cell" flat
same_text report --stdio --no-demangle --symfs "$PWD/flat,flat"
expect_match _Z3getP4Cell ours
mv flat/cell "$folder"
# Upstream finds no line# Upstream finds no line in this program in its default way.
printf '[addr2line]\nstyle = addr2line\n' >config
PERF_CONFIG=$PWD/config same_text report --stdio -s srcline --full-source-path
expect_match "$TESTS/fixtures/report/cell.cc:[0-9]" ours

gcc -O2 -static -nostdlib -fno-pie -mcmodel=kernel -e main -Wl,--build-id -o kernel \
	-Wl,-Ttext=0xffffffff81000000,--defsym=_text=0xffffffff81000000 "$TESTS/fixtures/report/shop.c"
make_recording --kernel --release 6.1.0-0-test perf.data kernel get_price+0,count=2 get_id+0
nm -n kernel >kallsyms
rm kernel
same_text report --stdio -s sym --kallsyms kallsyms
expect_match get_price ours
same_text script -F ip,sym --kallsyms kallsyms
expect_match get_price ours
