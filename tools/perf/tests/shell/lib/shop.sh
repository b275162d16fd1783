# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Builds the program in fixtures/debug-info, and checks that its fields are named, or why not.
SHOP=$TESTS/fixtures/debug-info
SHOP_FUNCTIONS=(by_parameter by_member by_result by_global by_inlining)

# build_shop COMPILER FLAG...: makes ./shop.
build_shop() {
	rm -f shop ./*.dwo
	"$@" -c "$SHOP/main.c" "$SHOP/stock.c"
	"$@" -x none -w -o shop main.o stock.o
}

# record_shop [OPTION...]: makes ./perf.data, with a sample on each instruction that matters.
# shellcheck disable=SC2120
record_shop() {
	"$ROOT/scripts/make-recording" "$@" perf.data "${SHOP_BINARY:-shop}" "${SHOP_FUNCTIONS[@]}"
}

report_shop() {
	"$PERF" "${PERF_OPTIONS[@]}" report -i perf.data --stdio -s sym,typeoff -F sym,typeoff -t '|' "$@"
}

# fields_in_report: the struct rows of ./out, as "FUNCTION TYPE +OFFSET (FIELD)".
fields_in_report() {
	sed -nE 's/^\[.\] ([^ |]+) *\| *(struct .*\)) *$/\1 \2/p' out | LC_ALL=C sort -u
}

# expect_fields [OPTION...]: the report names every field, and has nothing to complain of.
# shellcheck disable=SC2120
expect_fields() {
	run report_shop "$@"
	fields_in_report >fields
	expect_same "$SHOP/fields.txt" fields
	expect_no_match 'debug info|build id' err
}

# expect_refusal REGEX [OPTION...]: the report names no field, and says why.
expect_refusal() {
	run report_shop "${@:2}"
	expect_no_match 'struct '
	expect_match "$1" err
}

# by_build_id FILE: "xx/yyyy", as under a .build-id folder.
by_build_id() {
	readelf -n "$1" | sed -nE 's|.*Build ID: (..)|\1/|p'
}

# place FILE DESTINATION: move a file, making the folders that it needs.
place() {
	mkdir -p "$(dirname "$2")"
	mv "$1" "$2"
}
