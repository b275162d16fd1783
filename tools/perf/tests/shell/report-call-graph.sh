#!/bin/bash
# report: the call paths that reach a field
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
make_recording perf.data shop get_price+0,count=6,callers=buy+5:main+5 \
	get_price+0,count=3,callers=sell+5:sell+5:main+5 get_stock+0,callers=main+5

report() {
	run "$PERF" report -i perf.data -q "$@"
}

report -s typeoff
sed 's/\$$//' >expected <<'END'
    90.00%  struct order +0x80 (price)
            |
            ---main
               |          $
               |--60.00%--buy
               |          get_price
               |          $
                --30.00%--sell
                          sell
                          get_price

    10.00%  struct shelf +0x8 (stock)
            |
            ---main
               get_stock



END
expect_same expected out

report -s typeoff -g fractal,50,callee
expect_rows <<'END'
90.00% struct order +0x80 (price)
|
---get_price
|
|--66.67%--buy
| main
--33.33%--[...]
10.00% struct shelf +0x8 (stock)
|
---get_stock
main
END

report -s type -g folded,20,count
expect_rows <<'END'
90.00% struct order
6 main;buy;get_price
3 main;sell;sell;get_price
10.00% struct shelf
END

report -s type -g flat,0,1,period --no-children --max-stack 2 --percent-limit 50
expect_rows <<'END'
90.00% struct order
6
get_price
buy
END

report -s type -g folded,srcline
expect_match '^60.00% main shop.c:[0-9]+;buy shop.c:[0-9]+;get_price shop.c:[0-9]+$'

# A recursive caller counts a sample once.
report -s sym -g none
expect_rows <<'END'
100.00% 0.00% [.] main
90.00% 90.00% [.] get_price
60.00% 0.00% [.] buy
30.00% 0.00% [.] sell
10.00% 10.00% [.] get_stock
END

# What each caller touches through its callees, though the filter hides those.
report -s sym,type -g none --children -S main,sell
expect_rows <<'END'
90.00% 0.00% [.] main struct order
30.00% 0.00% [.] sell struct order
10.00% 0.00% [.] main struct shelf
END

printf '[call-graph]\n\tprint-type = folded\n\tthreshold = 50\n[report]\n\tchildren = false\n' >.perfconfig
report -s dso
expect_rows <<'END'
100.00% shop
60.00% get_price;buy;main
END
