# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the tests of report, mem and diff. Source it after common.sh.

# build_shop OUTPUT [FLAG]...
build_shop() {
	gcc -O2 -g -fcf-protection=none -o "$@" "$TESTS/fixtures/report/shop.c"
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
