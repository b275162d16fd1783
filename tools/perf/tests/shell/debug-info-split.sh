#!/bin/bash
# Split DWARF is read from .dwo files and .dwp packages, and only from those of the same build
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
. "$(dirname "$0")/lib/fields.sh"
require gcc clang dwp llvm-dwp powerpc64-linux-gnu-gcc

while read -r -a command; do
	echo "${command[*]}"
	build_shop "${command[@]:1}" -O2 -gsplit-dwarf
	record_shop
	expect_fields
	[ "${command[0]}" != - ] || continue
	"${command[0]}" -o shop.dwp main.dwo stock.dwo
	rm ./*.dwo
	expect_fields -j 2
	run "$PERF" annotate -i perf.data --data-type=item --advise --json
	expect_match 'shop.h'
	rm shop.dwp
done <<EOF
dwp gcc -gdwarf-4
dwp gcc -gdwarf-4 -fdebug-types-section
- gcc -gdwarf-5 -fdebug-types-section
- gcc -gdwarf-5 -gdwarf64 -gz
llvm-dwp clang -gdwarf-4
llvm-dwp clang -gdwarf-5 -ffunction-sections
llvm-dwp clang -x c++ -gdwarf-4 -fdebug-types-section
llvm-dwp clang -x c++ -gdwarf-5 -fdebug-types-section
EOF

echo "in the object files"
build_shop clang -g -O2 -gsplit-dwarf=single
record_shop
expect_fields

echo "big-endian"
powerpc64-linux-gnu-gcc -gdwarf-4 -O2 -gsplit-dwarf -c "$SHOP/main.c" "$SHOP/stock.c"
powerpc64-linux-gnu-gcc -o p main.o stock.o
powerpc64-linux-gnu-dwp -o p.dwp main.dwo stock.dwo
rm ./*.dwo
expect_touches by_parameter+0 'struct item +0x18 (weight)'
rm p.dwp

echo "moved with the binary"
mkdir built
(cd built && build_shop gcc -gdwarf-4 -O2 -gsplit-dwarf && dwp -e shop -o ../package)
mv built/shop built/*.dwo .
record_shop
expect_fields
objcopy --compress-debug-sections=zstd stock.dwo
objcopy --compress-debug-sections=zlib shop
expect_fields
mv stock.dwo saved.dwo
expect_refusal 'built/stock.dwo is missing'
cp main.dwo stock.dwo
expect_refusal 'stock.dwo is from another build'
head -c 300 saved.dwo >stock.dwo
expect_refusal 'stock.dwo: it is truncated or damaged'
rm stock.dwo
mkfifo built/stock.dwo
expect_refusal 'stock.dwo: it is not a regular file'
rm built/stock.dwo

echo "under --symfs"
place saved.dwo "root$PWD/built/stock.dwo"
place main.dwo "root$PWD/built/main.dwo"
cp shop "root$PWD"
expect_fields --symfs root

echo "packages"
objcopy --compress-debug-sections=zlib package shop.dwp
expect_fields
objcopy --dump-section .debug_cu_index=index package
head -c 40 index >short
objcopy --update-section .debug_cu_index=short package shop.dwp
expect_refusal 'shop.dwp: its index of units is damaged'
(cd built && build_shop gcc -gdwarf-4 -O0 -gsplit-dwarf && dwp -e shop -o ../shop.dwp && rm ./*.dwo)
expect_refusal 'shop.dwp is from another build'
rm shop.dwp
objcopy --only-keep-debug shop shop.debug
strip --strip-debug shop
mv package shop.debug.dwp
expect_fields

# build_pair COMPILER FIELDS: ./p reads the field `price`.
build_pair() {
	echo "struct pair { long $2; }; long second(struct pair *p) { return p->price; } int main() {}" >p.c
	"$1" -gdwarf-4 -O2 -gsplit-dwarf -c p.c
	"$1" -o p p.o
}

for compiler in gcc clang; do
	echo "$compiler: the fields change places, and the old binary comes from the cache"
	build_pair $compiler 'id, price'
	expect_touches second 'struct pair +0x8 (price)'
	place p ".debug/.build-id/$(by_build_id p)/elf"
	build_pair $compiler 'price, id'
	touch -d '+1 minute' p p.dwo
	list_fields
	expect_equal '(unknown)' "$(cat out)"
	expect_match 'p.dwo .*another build' err
	dwp -e p
	rm p.dwo
	touch -d '+1 minute' p.dwp
	list_fields
	expect_equal '(unknown)' "$(cat out)"
	expect_match 'p.dwp .*another build' err
	rm -r p.dwp .debug
done

echo "compiled again, but not linked"
build_pair clang 'id, price'
touch -d '-1 minute' p
expect_unknown second 'p.dwo was written after the binary.*--symfs /'
list_fields --symfs /
expect_match price

echo "all copied after the recording"
touch -d '+30 seconds' p
list_fields
expect_match price

echo "linked again, but not packaged"
build_pair clang 'id, price'
dwp -e p
touch -d '-1 minute' p.dwp
build_pair clang 'price, id'
expect_touches second 'struct pair +0 (price)'
rm p.dwo
expect_unknown second 'p.dwp was written before the binary'
