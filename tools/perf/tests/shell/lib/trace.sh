# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the tests of branch traces. Source it after common.sh.

# build_traced pt|etm: build ./walk and ./kernel for the architecture of that format.
build_traced() {
	local compiler=gcc base=0xffffffff81000000

	if [ "$1" = pt ]; then
		require_feature libipt
		require_x86_host
	else
		require_feature libopencsd
		compiler=aarch64-linux-gnu-gcc base=0xffff800080010000
		require qemu-aarch64
		# OpenCSD 1.3 never frees its wrapper of our callback.
		echo leak:ocsd_dt_set_gen_elem_outfn >leaks
		export LSAN_OPTIONS=suppressions=$PWD/leaks:print_suppressions=0
	fi
	require "$compiler" python3
	"$compiler" -O2 -g -fcf-protection=none -static -o walk "$TESTS/fixtures/trace/walk.c"
	"$compiler" -nostdlib -static -Wl,-e,entry,-Ttext="$base",--build-id -o kernel \
		"$TESTS/fixtures/trace/kernel.S"
}

make_trace() {
	"$ROOT/scripts/make-trace" "$@"
}

# check_whole_run pt|etm: trace over 100,000 instructions of ./walk into perf.data, and check them.
check_whole_run() {
	make_trace "$1" perf.data --stacks true-stacks -- ./walk 18 signal
	(($(wc -l <true-stacks) > 100000)) || fail "the run is too short"

	run "$PERF" script --itrace=i1ig64 -F ip
	awk -v RS= '{ $1 = $1; print }' out >stacks
	cmp stacks true-stacks || fail "call chains differ from the true stacks"
	[ ! -s err ] || fail "$(cat err)"

	# The source reads `balance` 1000 times, and writes `visits` 37 times.
	run "$PERF" report --stdio --itrace=i1i -F sample,type,typeoff -s type,typeoff
	expect_match '^ +1000 +struct account +struct account \+0x8 \(balance\)'
	expect_match '^ +37 +struct account +struct account \+0x10 \(visits\)'
	expect_no_match 'Skid correction'
	run "$PERF" annotate --stdio --itrace=i1i --data-type=account -n
	expect_match '^ +1000 +0x8 +0x8 .*balance;'
	expect_match '^ +37 +0x10 +0x4 .*visits;'
	run "$PERF" report --stdio --itrace=i1ig -s typeoff -S audit -g folded,0,caller,count
	expect_match '^1000 _start;.*main;audit$'

	run "$PERF" script --itrace=i1000is3 -F period,ip
	awk 'NR % 1000 == 0 && NR > 3000 { print 1000, $1 }' true-stacks >expected
	awk '{ $1 = $1; print }' out >sampled
	expect_same expected sampled
}

check_scenarios() {
	python3 "$TESTS/fixtures/trace/scenarios.py" walk kernel
}
