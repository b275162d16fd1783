#!/bin/bash
# Cyclic and enormous types, huge functions and decompression bombs end quickly, in little memory
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
require gcc zstd /usr/bin/time

MAX_CPU_SECONDS=30
MAX_KIB=$((600 * 1024))

capped() {
	(ulimit -t $MAX_CPU_SECONDS && run /usr/bin/time -q -f %M -o peak "$PERF" "$@" -i perf.data)
	(($(cat peak) < MAX_KIB)) || fail "$(cat peak) KiB for: $*"
}

# survive BINARY SAMPLE...: leaves the report in ./out and ./err.
survive() {
	"$ROOT/scripts/make-recording" perf.data "$@"
	capped annotate --data-type --stdio
	capped annotate --data-type --layout --advise
	capped report --stdio -s sym,typeoff
}

echo "cycles"
gcc -nostdlib -static -o cycles "$SHOP/cycles.S"
survive cycles all
expect_match 'sound +struct sound \+0 \(field\)'
expect_match 'typedef_of_itself +\(unknown\)'
expect_match 'own_origin +\(unknown\)'

echo "a type that doubles 50 times, one nested 2,000 deep, and one of 100,000 members"
python3 - >types.c <<'EOF'
print("struct doubled0 { long x; }; struct nested0 { long x; };")
for level in range(50):
    print(f"struct doubled{level + 1} {{ struct doubled{level} left, right; }};")
for level in range(2000):
    print(f"struct nested{level + 1} {{ struct nested{level} inner; }};")
print("struct wide { long", ", ".join(f"m{i}" for i in range(100000)), "; };")
print("struct sound { long field; };")
for name in "doubled50", "nested2000", "wide", "sound":
    print(f"long {name}(struct {name} *p) {{ return *(long *)p; }}")
EOF
gcc -g -O1 -fno-ipa-icf -nostdlib -static -e sound -o types types.c
survive types all
expect_match 'sound +struct sound \+0 \(field\)'

echo "a function of three million instructions"
cat >long.c <<'EOF'
struct sound { long field; };
long sound(struct sound *p) { return p->field; }
long endless(struct sound *p) { asm volatile(".fill 3000000, 2, 0x008b"); return p->field; }
EOF
gcc -g -O1 -nostdlib -static -e sound -o long long.c
survive long sound+0 endless+0
expect_match 'endless +\(unknown\)'
expect_match 'more than [0-9,]+ instructions' err

echo "decompression bombs"
build_shop gcc -g -O2
record_shop
truncate -s 70M zeros
objcopy --update-section .debug_str=zeros shop
objcopy --compress-debug-sections=zstd shop
capped report --stdio -s type
expect_match 'shop: .*would unpack to more than 64 MiB' err

zstd -q zeros
cat zeros.zst{,,,}{,,,}{,,,} >shop
capped report --stdio -s type
expect_match 'shop: it would unpack to more than 64 MiB' err

echo "found by fuzzing: a section with no bytes, whose addresses lie within a function"
build_shop gcc -g -O2
record_shop
within=$(($(nm shop | awk '/ by_member$/ { print "0x" $1 }') + 4))
python3 - $within <<'EOF'
import struct
import sys
from perfdata import Binary
SHT_NOBITS, HEADER_SIZE, E_SHOFF, SH_ADDR = 8, 64, 0x28, 0x10
binary = Binary("shop")
bss = [section.type for section in binary.sections].index(SHT_NOBITS)
with open("shop", "r+b") as file:
    file.seek(struct.unpack_from("Q", binary.data, E_SHOFF)[0] + bss * HEADER_SIZE + SH_ADDR)
    file.write(struct.pack("Q", int(sys.argv[1])))
EOF
capped report --explain by_member
expect_match 'by_member\+0x4'
