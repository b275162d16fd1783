# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the tests of report, mem and diff. Source it after common.sh.

# build_shop OUTPUT [FLAG]...
build_shop() {
	gcc -O2 -g -fcf-protection=none -o "$@" "$TESTS/fixtures/report/shop.c"
}

# build_cell OUTPUT [FLAG]...
build_cell() {
	g++ -O2 -g -fcf-protection=none -o "$@" "$TESTS/fixtures/report/cell.cc"
}

# record_memory: ./perf.data of ./shop, with every field of a memory sample. Three loads of price
# come from two threads of a pool on socket 1, and one store to stock from socket 0.
record_memory() {
	python3 - <<-'END'
		from perfdata import Binary, Recording, data_source
		from perfdata.records import Feature

		recording = Recording()
		event = recording.add_event("cpu/mem-loads/pp")
		image = recording.map(Binary("shop"))
		for tid in (7, 12):
		    recording.fork(4242, tid)
		    recording.comm(f"pool-{tid}", 4242, tid)
		for tid, weight in ((7, 5), (7, 5), (12, 20)):
		    recording.sample(event, image.at("get_price"), tid=tid, cpu=1, addr=0x7f0080,
		                     phys_addr=0x200080, data_page_size=2 << 20, weight=weight,
		                     instruction_latency=2 * weight, data_src=data_source("load-ram"))
		recording.sample(event, image.at("get_stock"), addr=0x9008, phys_addr=0x1008,
		                 data_page_size=4096, weight=10, instruction_latency=10,
		                 data_src=data_source("store-l1"))
		siblings = recording.pack("I", 2) + recording.string("0") + recording.string("1")
		recording.features[Feature.CPU_TOPOLOGY] = 2 * siblings + recording.pack("4I", 0, 0, 0, 1)
		recording.write("perf.data")
	END
}

# fake_recorder FILE: from now on the distribution's perf is a script that notes its arguments in
# ./arguments, and as `perf record` writes FILE.
fake_recorder() {
	mkdir bin
	cat >bin/perf <<-END
		#!/bin/sh
		echo "\$*" >arguments
		[ "\$1" = record ] || exit 0
		exec cat $1
	END
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH
}

# build_base_library OUTPUT: tools/lib, as many units that share types, with no sanitizer's code.
build_base_library() {
	cc -std=gnu11 -D_GNU_SOURCE -O1 -g -shared -fPIC -I"$ROOT/tools" -o "$1" \
		"$ROOT"/tools/lib/{.,cli}/*.c
}

make_recording() {
	"$ROOT/scripts/make-recording" "$@"
}

# expect_rows: ./out, less its comments, blank lines and alignment, must be the text on stdin.
expect_rows() {
	cat >expected
	sed -E '/^(#|$)/d; s/ +/ /g; s/^ //; s/ $//' out >rows
	diff -u expected rows || fail "the rows differ"
}
