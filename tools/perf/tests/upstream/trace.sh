#!/bin/bash
# Intel PT and CoreSight: upstream perf decodes the same branches
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"
. "$TESTS/shell/lib/trace.sh"

require_upstream
for format in pt etm; do
	build_traced $format
	make_trace $format perf.data -- ./walk 17 signal
	"$PERF_UPSTREAM" script --itrace=b -F ip,addr >expected
	(($(wc -l <expected) > 10000)) || fail "upstream decodes too few branches of $format"
	run "$PERF" script --itrace=b -F ip,addr
	expect_same expected out
done
