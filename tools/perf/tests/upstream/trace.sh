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
	if [ $format = etm ]; then
		# Upstream has an exception come from the last instruction that ran, and we from the
		# one that faulted. The run has two, both of an emulated mrs.
		expect_equal 4 "$(diff expected out | grep -c '^[<>] .* => *0$')"
		sed -i 's/.* => *0$/end/' expected out
	fi
	expect_same expected out
done
