#!/bin/bash
# Damage in DWARF is reported as damage, and never as a reason to build with -g
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
require gcc clang

# overwrite SECTION OFFSET BYTES: ./shop is ./sound with these bytes, given as printf escapes.
overwrite() {
	objcopy --dump-section "$1"=section sound
	printf '%b' "$3" | dd of=section bs=1 seek="$2" conv=notrunc status=none
	objcopy --update-section "$1"=section sound shop
}

# entry_of NAME: the offset in .debug_info of the last entry with this name.
entry_of() {
	readelf --debug-dump=info sound | awk -v name="$1" '
		/Abbrev Number/ { split($1, parts, /[<>]/); entry = parts[4] }
		/DW_AT_name/ && $NF == name { found = entry }
		END { print "0x" found }'
}

expect_damage() {
	run report_shop -v
	expect_match 'shop is damaged: .*rebuild or reinstall' err
	expect_no_match ' -g|typed variable' err
	fields_in_report | comm -23 - "$SHOP/fields.txt" >wrong
	expect_equal '' "$(cat wrong)"
}

for compiler in clang gcc; do
	build_shop $compiler -gdwarf-4 -O2
	record_shop
	cp shop sound

	echo "$compiler: the length of the first unit"
	for length in '\0\0\1\0' '\40\0\0\0' '\0\0\0\0' '\360\377\377\377'; do
		overwrite .debug_info 0 "$length"
		expect_damage
	done

	echo "$compiler: an entry of no known kind, and an early end"
	for code in '\177' '\0'; do
		overwrite .debug_info $(($(entry_of by_member))) "$code"
		expect_damage
	done

	echo "$compiler: a missing table"
	objcopy --remove-section .debug_abbrev sound shop
	expect_damage

	echo "$compiler: the index of addresses is not needed"
	objcopy --remove-section .debug_aranges sound shop
	expect_fields
done

echo "the lists of locations, without which GCC's inlined variable is not found"
objcopy --remove-section .debug_loc sound shop
expect_damage

echo "a compressed line table, which is only unpacked when a line is asked for"
objcopy --compress-debug-sections sound shop
run report_shop -s srcline -F srcline
expect_match 'stock.c:[0-9]'
start=$(readelf -SW shop | sed -nE 's/.* \.debug_line +PROGBITS +[0-9a-f]+ ([0-9a-f]+) .*/\1/p')
printf 'damage' | dd of=shop bs=1 seek=$((0x$start + 40)) conv=notrunc status=none
expect_fields
run_fails report_shop -s srcline -F srcline
expect_match 'shop: the compressed data of .debug_line is damaged; rebuild' err
