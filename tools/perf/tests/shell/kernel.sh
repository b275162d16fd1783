#!/bin/bash
# Kernels and modules: standard paths, KASLR, relocation, and never another kernel
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
require gcc {aarch64,powerpc64le}-linux-gnu-gcc xz

RELEASE=6.1.0-0-test
SHOP_BINARY=built

# build_kernel FLAG...
build_kernel() {
	gcc -g -O2 -static -nostdlib -fno-pie -mcmodel=kernel -e main -Wl,--build-id \
		-Wl,-Ttext=0xffffffff81000000,--defsym=_text=0xffffffff81000000 \
		"$@" "$SHOP/main.c" "$SHOP/stock.c"
}

build_kernel -o other -Dweight=height
build_kernel -o built -Wl,--defsym=kaslr_get_random_long=main
record_shop --kernel --slide $((0x1a00000)) --release $RELEASE

expect_fields --vmlinux built
expect_refusal 'cannot use other: its build id is' --vmlinux other
expect_no_match by_member
objcopy --strip-symbol _text built unplaced
expect_refusal 'unplaced has no symbol _text' --vmlinux unplaced

echo "another machine's kernel is not looked up in this one's"
expect_refusal "install linux-image-$RELEASE-dbg"
expect_no_match '\[k\] [^0]'

install -D other "root/boot/vmlinux-$RELEASE"
expect_refusal "cannot use root/boot/vmlinux-$RELEASE: its build id is" --symfs root
install -D built "root/usr/lib/debug/boot/vmlinux-$RELEASE"
expect_fields --symfs root

echo "symbols from the cache's kallsyms"
nm built >kallsyms
place kallsyms ".debug/[kernel.kallsyms]/$(by_build_id built | tr -d /)/kallsyms"
expect_refusal "install linux-image-$RELEASE-dbg"
expect_match '\[k\] by_member'

if grep -qs GNU /sys/kernel/notes; then
	echo "a recording of the running kernel that has no build id"
	python3 - <<-'EOF'
		import os
		from perfdata import Binary, Recording
		from perfdata.container import Feature
		recording = Recording()
		recording.strings[Feature.HOSTNAME] = os.uname().nodename
		recording.strings[Feature.OSRELEASE] = os.uname().release
		event = recording.add_event("cycles:pp")
		recording.sample(event, recording.map_kernel(Binary("built"), 0, False).at("by_member"))
		recording.write("perf.data")
	EOF
	expect_refusal 'cannot use built: its build id is' --vmlinux built
fi

echo "kptr_restrict"
python3 - <<-'EOF'
	from perfdata import Binary, Recording
	recording = Recording()
	event = recording.add_event("cycles:pp")
	recording.mmap("[kernel.kallsyms]_text", 0, 0, 0, pid=-1)
	recording.sample(event, Binary("built").address("by_member"))
	recording.write("perf.data")
EOF
expect_refusal 'kptr_restrict' --vmlinux built

# record_module ARCHITECTURE NAME: the unit in stock.o as a module, with a sample on each instruction.
record_module() {
	python3 - "$@" $RELEASE <<-'EOF'
		import sys
		from perfdata import Binary, Recording
		from perfdata.container import Feature
		arch, name, release = sys.argv[1:]
		module, recording, base = Binary("stock.o"), Recording(arch), 0xffffffffc0a00000
		recording.strings[Feature.OSRELEASE] = release
		event = recording.add_event("cycles:pp")
		recording.mmap(name, base, 0x4000, pid=-1)
		for function, (start, size, is_function) in module.symbols.items():
		    offsets = range(start, start + size, 4)
		    if arch == "x86_64":
		        offsets = module.instructions(function)
		    for offset in offsets if is_function else ():
		        recording.sample(event, base + offset)
		recording.write("perf.data")
	EOF
}

# check_module ARCHITECTURE RECORDED_NAME COMPILER FLAG...
check_module() {
	echo "$1 module"
	rm -r root
	mkdir -p "$(dirname "root$module")"
	"${@:3}" -g -O2 -fno-pie -c "$SHOP/stock.c"
	xz <stock.o >"root$module.xz"
	record_module "$1" "$2"
	expect_fields --symfs root
}

module=/lib/modules/$RELEASE/kernel/fs/shop-fs.ko
check_module aarch64 "$module.xz" aarch64-linux-gnu-gcc
check_module ppc64le '[shop_fs]' powerpc64le-linux-gnu-gcc -mcmodel=large
check_module x86_64 "$module.xz" gcc -mcmodel=kernel -pg -mfentry -mfunction-return=thunk-extern

echo "a module in the tree that vmlinux was built in"
install -D built tree/vmlinux
install -Dp stock.o tree/fs/shop-fs.ko
expect_fields --vmlinux tree/vmlinux

echo "a stripped module, and its debug package"
rm "root$module.xz"
ld -r --build-id -o whole.ko stock.o
objcopy --strip-debug whole.ko "root$module"
record_module x86_64 "$module"
expect_refusal "install linux-image-$RELEASE-dbg" --symfs root
objcopy --only-keep-debug --compress-debug-sections whole.ko whole.debug
place whole.debug "root/usr/lib/debug$module.debug"
expect_fields --symfs root
