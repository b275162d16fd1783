#!/bin/bash
# The code of a prefetch compiles as it is written, in C++, Rust and Go
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"
. "$TESTS/shell/lib/remedies.sh"

require g++ rustc go

# check SOURCE FUNCTION TYPE COMPILER...
check() {
	cp "$SOURCES/$1" .
	"${@:4}" -o program "$1"
	expect_remedy "prefetch $3 state" "$2:state:500:heap + 64 * pick(1 << 20)"
	expect_code 'units\[(i \+ 8|k)\]'
	sed -i '/EDIT/r code' "$1"
	"${@:4}" -o program "$1"
}

check step.cc step 'struct Unit' g++ -O2 -g
check step.rs step 'struct step::Unit' rustc -O -g
check step.go main.step 'struct main.Unit' go build
