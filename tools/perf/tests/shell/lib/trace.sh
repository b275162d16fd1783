# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the tests of branch traces. Source it after common.sh.

# build_traced pt|etm: skip unless that format can be made and decoded, and build ./walk and ./vmlinux.
build_traced() {
	local compiler=gcc base=0xffffffff81000000

	if [ "$1" = pt ]; then
		require_feature libipt
		[ "$(uname -m)" = x86_64 ] || skip "this is no x86-64 machine"
	else
		require_feature libopencsd
		compiler=aarch64-linux-gnu-gcc base=0xffff800080010000
		require qemu-aarch64
	fi
	require "$compiler" python3
	"$compiler" -O2 -g -static -o walk "$TESTS/fixtures/trace/walk.c"
	"$compiler" -nostdlib -static -Wl,-e,entry,-Ttext="$base",--build-id -o vmlinux \
		"$TESTS/fixtures/trace/kernel.S"
}

# make_trace ARGUMENT...: scripts/make-trace, or a skip where ptrace is forbidden.
make_trace() {
	"$ROOT/scripts/make-trace" "$@" 2>err && return
	grep -q 'ptrace is not permitted' err && skip "ptrace is not permitted here"
	fail "make-trace failed: $(cat err)"
}
