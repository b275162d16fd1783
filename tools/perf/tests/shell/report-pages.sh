#!/bin/bash
# report: physical addresses, page sizes and whole source paths
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
record_memory

run "$PERF" report -s type,data_page_size,phys_daddr
expect_rows <<'END'
75.00% struct order 2M [.] 0x0000000000200080
25.00% struct shelf 4K [.] 0x0000000000001008
END
run "$PERF" mem report -s type -p --data-page-size
expect_match '75.00% +3 +struct order +\[.\] 0x0+200080 +2M'
run "$PERF" mem report --data-page-size
expect_match 'Local Weight .* Data Page Size'

run "$PERF" report -s srcline --full-source-path
expect_match " $TESTS/fixtures/report/shop.c:[0-9]+"

make_recording perf.data shop get_price+0
run_fails "$PERF" report -s phys_daddr
expect_match 'has no physical addresses; record with' err
run_fails "$PERF" report -s data_page_size
expect_match 'has no page sizes; record with' err
