#!/bin/bash
# annotate --data-type has upstream's text
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

require_upstream
build fields "$FIXTURES/fields.c"

compare() {
	annotate --data-type "$@"
	"$PERF_UPSTREAM" annotate --stdio --data-type "$@" >expected 2>/dev/null
	expect_match 'struct node' expected
	expect_same expected out
}

generate fields get_next+0,count=7 get_y+0,count=5,period=3 set_count+0 get_value+0,count=2
compare
compare -n
compare --show-total-period
compare -s get_y

for grouping in --group '--form=file'; do
	generate fields "$grouping" -e cycles:pp -e faults -e instructions:pp get_next+0,count=3 \
		get_value+0 get_y+0,event=2,count=4 get_value+0,event=2
	compare
	compare --group
	compare --group --show-total-period
done
