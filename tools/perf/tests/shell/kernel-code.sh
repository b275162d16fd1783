#!/bin/bash
# With no debug package, a kernel's code comes from its boot image, a stripped vmlinux or a kcore
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
require {x86_64,aarch64}-linux-gnu-gcc xz zstd

RELEASE=6.1.0-0-test
SLIDE=$((0x1a00000))
IMAGE=root/boot/vmlinuz-$RELEASE
SHOP_BINARY=built
mkdir -p root/boot

# Like a real kernel's, its constants hold another build id before its own.
cat >kernel.lds <<'END'
SECTIONS {
	. = 0xffffffff81000000;
	.head.text : { _text = .; . += 0x38; LONG(0x644d5241); . = 0x10000; }
	.text : { _stext = .; *(.text*) _etext = .; }
	.rodata ALIGN(8) : { LONG(4) LONG(20) LONG(3) LONG(0x554e47) QUAD(1) QUAD(2) LONG(3) *(.rodata*) }
	.notes : { *(.note.gnu.build-id) }
	.data : { __init_begin = .; *(.data* .bss*) }
}
END

# build_kernel ARCH FLAG...: ./built, its recording, ./stripped, and the kallsyms of another boot.
build_kernel() {
	"$1-linux-gnu-gcc" -g -O2 -static -nostdlib -fno-pie -e main -T kernel.lds -Wl,--build-id \
		-Wl,--no-warn-rwx-segments -o built "${@:2}" "$SHOP/main.c" "$SHOP/stock.c"
	"$1-linux-gnu-strip" -o stripped built
	record_shop --kernel --slide $SLIDE --release $RELEASE
	kallsyms=".debug/[kernel.kallsyms]/$(by_build_id built | tr -d /)/kallsyms"
	mkdir -p "${kallsyms%/*}"
	list_symbols 0x400000 >"$kallsyms"
}

list_symbols() {
	nm -n built | while read -r address rest; do
		printf '%x %s\n' $((0x$address + $1)) "$rest"
	done
}

# The sampled instructions of a function that calls another, without their addresses.
show_code() {
	run "$PERF" annotate --stdio --no-source by_result "$@"
	grep -E '^ +[1-9][0-9.]+ :' out | sed -E 's/(0x)?ffffffff[0-9a-f]{8}//g' >code
}

# expect_code OPTION...: it is the code that the whole vmlinux gives.
expect_code() {
	show_code "$@"
	expect_match '<item_of>' code
	expect_same expected code
}

# bzimage COMMAND...: ./stripped through that compressor, as the payload of a boot image.
bzimage() {
	"$@" <stripped >payload
	python3 - >$IMAGE <<-'END'
		import os, struct, sys
		payload = open("payload", "rb").read()
		if not payload.startswith(b"\x1f\x8b"):  # gzip ends with the size anyway
		    payload += struct.pack("<I", os.path.getsize("stripped"))
		setup = bytearray(3 * 512)
		setup[0x1f1], setup[0x202:0x206] = 2, b"HdrS"
		struct.pack_into("<II", setup, 0x248, 100, len(payload))
		sys.stdout.buffer.write(setup + bytes(100) + payload + bytes(100))
	END
}

# lz4's legacy format, with one block that is all literals.
legacy_lz4() {
	python3 -c '
import struct, sys
data = sys.stdin.buffer.read()
runs, rest = divmod(len(data) - 15, 255)
block = b"\xf0" + b"\xff" * runs + bytes([rest]) + data
sys.stdout.buffer.write(struct.pack("<II", 0x184c2102, len(block)) + block)'
}

build_kernel x86_64 -mcmodel=kernel -Dweight=height
bzimage gzip
mv $IMAGE other-image
build_kernel x86_64 -mcmodel=kernel
show_code --vmlinux built
mv code expected

echo "a stripped vmlinux, and boot images"
expect_code --vmlinux stripped
for compressor in gzip 'xz --x86 --lzma2 --check=crc32' zstd legacy_lz4; do
	# shellcheck disable=SC2086 # it has flags
	bzimage $compressor
	expect_code --symfs root
done
expect_code --vmlinux $IMAGE

echo "images that cannot serve"
expect_refusal 'cannot use other-image: its build id is' --vmlinux other-image
truncate -s 30000 $IMAGE
expect_refusal "cannot use $IMAGE: its compressed data is truncated" --symfs root
expect_match '\[k\] by_member'
bzimage sed 's/^/BZh/'
expect_refusal "cannot use $IMAGE: .*none of gzip" --symfs root
bzimage gzip
rm "$kallsyms"
expect_refusal "cannot use $IMAGE: it has no symbols, and the build-id cache has no kallsyms" --symfs root

echo "perf record --kcore"
mv perf.data data
mkdir -p perf.data/kcore_dir
mv data perf.data
list_symbols $SLIDE >perf.data/kcore_dir/kallsyms
x86_64-linux-gnu-objcopy --change-addresses $SLIDE stripped perf.data/kcore_dir/kcore
expect_code
expect_fields --vmlinux built
truncate -s 5000 perf.data/kcore_dir/kcore
expect_refusal 'cannot use perf.data.*/kcore_dir/kcore: it is truncated'
expect_match '\[k\] by_member'
rm -r perf.data

echo "raw images, with a kallsyms that has no _text"
sed -i 's/ _text = .;//' kernel.lds
build_kernel aarch64
show_code --vmlinux built
mv code expected
expect_code --vmlinux stripped
aarch64-linux-gnu-objcopy -O binary built Image
cp Image $IMAGE
expect_code --symfs root
expect_code --vmlinux Image
mv .debug root
expect_code --symfs root
mv root/.debug .
gzip <Image >$IMAGE
expect_code --symfs root
zstd <Image | python3 -c '
import struct, sys
payload = sys.stdin.buffer.read()
sys.stdout.buffer.write(struct.pack("<8sII48x", b"MZ\0\0zimg", 64, len(payload)) + payload)' >$IMAGE
expect_code --symfs root
sed -i 's/^ffffffff814\(.* __init_begin\)/ffffffff815\1/' "$kallsyms"
expect_refusal "cannot use Image: it is truncated" --vmlinux Image
build_kernel aarch64 -Dweight=height
expect_refusal 'cannot use Image: its build id is' --vmlinux Image
