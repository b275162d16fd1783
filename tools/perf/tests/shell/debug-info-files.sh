#!/bin/bash
# Debug info is found, checked and unpacked wherever and however it is kept
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
require gcc dwz xz

build_shop gcc -g -O1
mv shop other
build_shop gcc -g -O2
record_shop
cp shop plain
id=$(by_build_id shop)

for method in zlib zlib-gnu zstd; do
	echo "$method sections"
	objcopy --compress-debug-sections=$method plain shop
	expect_fields
done

echo "dwz"
cp plain shop
dwz shop
expect_fields
cp plain shop
cp plain twin
dwz -m common.debug -r shop twin
objcopy --compress-debug-sections=zstd common.debug
expect_fields -j 2
mv common.debug elsewhere.debug
expect_refusal 'dwz file common.debug: it is missing'
mkfifo common.debug
expect_refusal 'dwz file common.debug: it is not a regular file'
cp plain shop
cp plain twin
dwz --dwarf-5 -m supplement.debug shop twin
expect_refusal 'dwz --dwarf-5'

echo "debuglink"
objcopy --only-keep-debug --compress-debug-sections plain shop.dbg
objcopy --strip-all --add-gnu-debuglink=shop.dbg plain shop
expect_fields
place shop.dbg .debug/shop.dbg
expect_fields
mv .debug/shop.dbg saved.dbg
expect_refusal 'its debug file shop.dbg is missing'
cp other shop.dbg
expect_refusal 'cannot use .*shop.dbg: its build id is'
rm shop.dbg

echo "MiniDebugInfo"
objcopy --only-keep-debug plain mini
objcopy --strip-debug mini
xz mini
mv shop linked
objcopy --strip-all --add-section .gnu_debugdata=mini.xz plain shop
expect_refusal 'shop: no debug info'
expect_match by_member
mv linked shop

echo "under /lib for a file in /usr/lib, under its own name in .debug, and in the current folder"
SHOP_BINARY=plain record_shop --path /usr/lib/shop
install -D shop usrmerge/usr/lib/shop
for path in usr/lib/debug/lib/shop.dbg usr/lib/debug/lib/shop usr/lib/.debug/shop ../shop.dbg; do
	expect_refusal 'shop: no debug info' --symfs usrmerge
	install -D saved.dbg "usrmerge/$path"
	expect_fields --symfs usrmerge
	rm "usrmerge/$path"
done
SHOP_BINARY=plain record_shop --path "$PWD/shop"

echo "--symfs"
place shop "root$PWD/shop"
place saved.dbg "root/usr/lib/debug/.build-id/$id.debug"
expect_fields --symfs root
mkdir nowhere
expect_refusal 'shop: no such file under nowhere' --symfs nowhere

echo "the build-id cache"
cp plain shop
place shop "cache/.build-id/$id/elf"
PERF_OPTIONS=(--buildid-dir cache)
expect_fields
PERF_OPTIONS=()
expect_refusal 'shop: no such file, nor a copy in the build-id cache'

echo "debuglink with only a checksum"
build_shop gcc -g -O2 -Wl,--build-id=none
cp shop plain
objcopy --only-keep-debug plain shop.dbg
objcopy --strip-debug --add-gnu-debuglink=shop.dbg plain shop
record_shop
expect_fields
echo >>shop.dbg
expect_refusal 'checksum'
