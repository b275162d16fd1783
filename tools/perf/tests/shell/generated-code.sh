#!/bin/bash
# Code outside its file's mapping: in a JIT's memory, moved to huge pages, or in an unmapped kernel
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"
require gcc

build_shop shop
build_shop library.so -shared -fPIC
python3 - <<'END'
from perfdata import Binary, Recording

JIT, PAGE, HUGE_PAGE = 0x7f0000001000, 4096, 2 << 20


def start():
    recording = Recording()
    return recording, recording.add_event("cycles:pp")


recording, event = start()
recording.mmap("//anon", JIT, PAGE, JIT)
for offset in (0x10, 0x30, 0x70, 0x110, 0x190, 0x210):
    recording.sample(event, JIT + offset)
recording.write("jit")

for name, file, over in (("anonymous", "shop", "//anon"), ("unloaded", "library.so", "//anon"),
                         ("hugetlbfs", "shop", "/dev/hugepages/text (deleted)")):
    recording, event = start()
    ip = recording.map(Binary(file)).at("get_price")
    recording.mmap(over, ip & -PAGE, PAGE)
    recording.sample(event, ip)
    recording.write(name)
END

# A process that had moved its code before perf listed its mappings, lowest first.
echo 'asm(".section .text.unlikely; .skip 8192; .section .last,\"ax\"; .skip 8192");' >padding.c
build_shop padded padding.c
echo 'asm(".section .text.unlikely; .skip 3 << 20; .section .last,\"ax\"; .skip 2 << 20");' >padding.c
build_shop large.so -shared -fPIC padding.c
python3 - <<'END'
from perfdata import Binary, Recording

BASE, PAGE = 0x555555400000, 4096
binary = Binary("padded")
ip = BASE + binary.address("get_price")
page = ip & -PAGE
for name, pages in (("after-file", (page - PAGE, page)), ("before-file", (page, page + PAGE))):
    recording = Recording()
    event = recording.add_event("cycles:pp")
    for start in pages:
        recording.mmap("//anon" if start == page else binary.path, start, PAGE, start - BASE)
    recording.sample(event, ip)
    recording.write(name)

# A library of 5 MiB, whose get_price is in the second of the three huge pages that it overlaps.
HUGE_PAGE = 2 << 20
library = Binary("large.so")
for name, start, size in (("library", HUGE_PAGE, HUGE_PAGE), ("larger", 0, 4 * HUGE_PAGE),
                          ("smaller", HUGE_PAGE, HUGE_PAGE - PAGE)):
    recording = Recording()
    event = recording.add_event("cycles:pp")
    ip = recording.map(library, bias=BASE).at("get_price")
    assert BASE + HUGE_PAGE < ip < BASE + 2 * HUGE_PAGE - PAGE
    recording.mmap("//anon", BASE + start, size)
    recording.sample(event, ip)
    recording.write(name)

recording = Recording()
recording.sample(recording.add_event("cycles"), 0xffffffff81000010)
recording.write("kernel")
END

for name in anonymous hugetlbfs after-file before-file library; do
	run "$PERF" report -i $name -s sym,typeoff
	expect_rows <<<'100.00% [.] get_price struct order +0x80 (price)'
done
# A library may have been unloaded, so what is mapped over it is its code only if it fits exactly.
for name in unloaded larger smaller; do
	run "$PERF" report -i $name -s sym,typeoff
	expect_no_match 'get_price|struct order'
done

run "$PERF" report -i kernel -s type
expect_match 'in a kernel.*kptr_restrict' err
expect_no_match 'generated at run time' err

# The last line for an address names it. An older function keeps what is left of it.
mkdir -p root/tmp
cat >root/tmp/perf-4242.map <<'END'
7f0000001000 100 outer
7f0000001100 100 dead_and_longer_name
7f0000001180 20 dead_inner
7f0000001020 40 middle
0x7f0000001100 0x100 new
7f0000001200 0 empty
ffffffffffffff00 200 wraps
not a line
END
run "$PERF" script -i jit --symfs root -F ip,sym
expect_rows <<'END'
7f0000001010 outer
7f0000001030 middle
7f0000001070 outer
7f0000001110 new
7f0000001190 new
7f0000001210 [unknown]
END
