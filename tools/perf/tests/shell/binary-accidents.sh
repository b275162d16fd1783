#!/bin/bash
# A binary that was deleted, stripped, cut short or rebuilt never gives another's fields
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
require gcc

build_shop gcc -g -O2 -Dweight=height
mv shop rebuilt
build_shop gcc -g -O2
record_shop
cp shop recorded
cached=.debug/.build-id/$(by_build_id shop)/elf

# survives REGEX COMMAND...: after COMMAND the report says REGEX, unless the cache has a copy.
survives() {
	rm -rf shop .debug
	cp recorded shop
	"${@:2}"
	expect_refusal "shop: $1"
	run_fails "$PERF" annotate -i perf.data --data-type --stdio
	expect_match "shop: $1" err
	install -D recorded "$cached"
	expect_fields
}

replace_with() {
	rm shop
	"$@" shop
}

enlarge_first_section() {
	local headers first_size=$((64 + 32))

	headers=$(readelf -h shop | awk '/Start of section headers/ { print $5 }')
	printf '\0\20' | dd of=shop bs=1 seek=$((headers + first_size)) conv=notrunc status=none
}

survives 'no such file' rm shop
survives 'no debug info' strip shop
survives 'it is truncated' truncate -s -10 shop
survives 'it is truncated' truncate -s 5000 shop
survives 'it is damaged: its sections overlap' enlarge_first_section
survives 'it is empty' truncate -s 0 shop
survives 'its build id is' cp rebuilt shop
survives 'it is not an ELF file' cp "$SHOP/shop.h" shop
survives 'it has debug info only' objcopy --only-keep-debug shop
survives 'it is not a regular file' replace_with mkfifo
survives 'it is not a regular file' replace_with ln -s /dev/zero

echo "with no build id in the recording"
rm -r shop .debug
cp recorded shop
record_shop --build-id none
expect_fields
touch -d '1 minute ago' perf.data
expect_refusal 'shop: it was modified after the recording'
expect_fields --symfs /
record_shop --build-id none --arch aarch64
expect_refusal 'shop: it is for another architecture'

# record_inode NUMBER
record_inode() {
	python3 - "$1" "${SHOP_FUNCTIONS[@]}" <<-'EOF'
		import sys
		from perfdata import Binary, Recording
		binary, recording = Binary("shop"), Recording()
		event, base = recording.add_event("cycles:pp"), 0x10000000
		recording.mmap(binary.path, base, 0x100000, inode=int(sys.argv[1]))
		for function in sys.argv[2:]:
		    for address in binary.instructions(function):
		        recording.sample(event, base + address)
		recording.write("perf.data")
	EOF
}
record_inode "$(stat -c %i shop)"
expect_fields
cp -p rebuilt new
mv new shop
expect_refusal 'shop: it is not the file that was mapped'
