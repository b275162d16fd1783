#!/bin/bash
# Each decoder agrees with objdump on the C library, on new instructions and on random words
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require python3 qemu-{aarch64,ppc64le} {x86_64,aarch64,powerpc64le,powerpc64}-linux-gnu-{gcc,objdump}

# compare TARGET RANDOM_WORDS EXECUTED COMPILER_FLAG...
compare() {
	local target=$1 random_words=$2 executed=$3
	shift 3

	"$target-linux-gnu-gcc" -O2 -ftree-vectorize -fvect-cost-model=unlimited -fPIC -shared \
		-fstack-protector-strong "$@" -o new.so "$TESTS/fixtures/instructions.c"
	python3 -m objdump "$target" --random "$random_words" --execute "$executed" new.so \
		"$("$target-linux-gnu-gcc" -print-file-name=libc.so.6)"
}

compare x86_64 0 0 -march=x86-64-v4 -fcf-protection
compare aarch64 30000 4000 -march=armv8.5-a+sve -mbranch-protection=standard
compare powerpc64le 15000 4000 -mcpu=power10
compare powerpc64 0 0 -mcpu=power10
