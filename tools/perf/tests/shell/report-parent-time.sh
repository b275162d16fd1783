#!/bin/bash
# report: the sort keys parent and time
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
make_recording perf.data shop get_price+0,count=5,callers=buy+5:main+5 \
	get_price+0,count=3,callers=sell+5:main+5 get_stock+0,count=2,callers=main+5

run "$PERF" report -s typeoff -p '^(buy|sell)$' -g none
expect_rows <<'END'
50.00% struct order +0x80 (price) buy
30.00% struct order +0x80 (price) sell
20.00% struct shelf +0x8 (stock) [other]
END
run "$PERF" report -s parent -p 'sell|main' --no-children -g none
expect_rows <<'END'
70.00% main
30.00% sell
END
run "$PERF" report -s sym -p sell -x --no-children -g none
expect_rows <<<'30.00% [.] get_price sell'
run "$PERF" report -s sym --symbol-filter stock -g none --no-children
expect_rows <<<'20.00% [.] get_stock'

run "$PERF" report -s sym -g none --no-children stock
expect_rows <<<'20.00% [.] get_stock'

refuses() {
	run_fails "$PERF" report "${@:2}"
	expect_match "$1" err
}
refuses 'no extended regular expression' -p '('
refuses 'give a recording with -i' perf.data
refuses 'filters only the rows' --stats stock
refuses 'needs --parent' -x
refuses 'no sample passes' -x -p nothing
refuses 'add -s time' --time-quantum 1s
for bad in 0ms 10 -1s 1e30s ms; do refuses 'not a time' -s time --time-quantum $bad; done

python3 - <<'END'
from perfdata import Binary, Recording

recording = Recording()
event = recording.add_event("cycles:pp")
image = recording.map(Binary("shop"))
for milliseconds in (1010, 1020, 1099, 1100, 2500):
    recording.sample(event, image.at("get_price"), time=milliseconds * 10**6)
recording.write("perf.data")
END
run "$PERF" report -s time,type
expect_rows <<'END'
60.00% 1.000000 struct order
20.00% 1.100000 struct order
20.00% 2.500000 struct order
END
run "$PERF" report -F time,sample --time-quantum 0.5s --ns
expect_rows <<'END'
1.000000000 4
2.500000000 1
END
refuses 'no call chains for the key parent' -p main
