#!/bin/bash
# Fences, watchpoints and instructions newer than the decoder, on every architecture
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

# build ARCH INSTRUCTION...: ./program, whose function `run` has a label atN on each instruction.
# It is given a `struct pair *`, and is also in ./perf.data with one exact sample on each label.
build() {
	local number=0 code='' instruction

	require "$1-linux-gnu-gcc"
	for instruction in "${@:2}"; do
		code+="at$((number++)): $instruction;"
	done
	cat >program.c <<-END
		struct pair { long first, second; };
		void run(struct pair *p) { asm volatile("$code" : : "r"(p) : "memory"); }
	END
	"$1-linux-gnu-gcc" -O2 -g -nostdlib -e run -o program program.c
	# shellcheck disable=SC2046
	make_recording perf.data program $(seq -f 'at%g+0' 0 $((number - 1)))
}

expect_fences() {
	build "$@"
	run "$PERF" report -s type
	expect_rows <<<'100.00% (fence)'
}

# shellcheck disable=SC2016 # an assembler's dollars
expect_fences x86_64 mfence lfence sfence 'lock orq $0, (%%rsp)' 'lock addl $0, -4(%%rsp)'
expect_fences aarch64 'dmb ish' 'dmb ishld' 'dmb oshst' 'dsb sy' isb '.inst 0xd50330ff' '.inst 0xd503363f'
expect_fences powerpc64le sync lwsync ptesync eieio isync
build aarch64 clrex yield
run "$PERF" report -s type
expect_rows <<<'100.00% (no memory access)'

# watched ARCH FIELD INSTRUCTION...: a watchpoint's sample on the second is an access to FIELD.
watched() {
	build "$1" "${@:3}"
	make_recording --event mem:0x1000 perf.data program at1+0
	for flag in --stdio --skid-correction; do
		run "$PERF" report -s typeoff $flag
		expect_match "struct pair .*\($2\)"
	done
}

watched x86_64 first 'mov (%0), %%rax' 'mov 8(%0), %%rax'
watched powerpc64le first 'ld 9, 0(%0)' 'ld 9, 8(%0)'
watched aarch64 second 'ldr x9, [%0]' 'ldr x9, [%0, 8]'

# APX. The bytes after each prefix would be a load of `first`, were the prefix skipped.
build x86_64 \
	'mov %0, %%rcx; mov %0, %%rdx' \
	'.byte 0xd5, 0x18, 0x8b, 0x07 /* mov (%%r23), %%rax */' \
	'mov 8(%%rcx), %%rax' \
	'.byte 0x62, 0xf4, 0xf4, 0x18, 0x03, 0x07 /* add (%%rdi), %%rax, %%rcx */' \
	'mov (%%rcx), %%rax' \
	'mov 8(%%rdx), %%rax'
run "$PERF" script -F typeoff
expect_rows <<'END'
(no memory access)
(unknown)
struct pair +0x8 (second)
(unknown)
(unknown)
struct pair +0x8 (second)
END
expect_match 'such as Intel APX' err
