#!/bin/bash
# report: keys, fields, filters, groups and merged inputs
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
make_recording perf.data shop get_price+0,count=50 get_id+0,count=20,tid=77,cpu=1 \
	get_stock+0,count=15 set_flags+0,count=10,cpu=1 twice+0,count=5

report() {
	run "$PERF" report -i perf.data --stdio "$@"
}

# The whole text once, since scripts read upstream's columns.
report -s symoff,typeoff -n
cat >expected <<'END'
# To display the perf.data header info, please use --header/--header-only options.
#
#
# Total Lost Samples: 0
#
# Samples: 100  of event 'cycles:pp'
# Event count (approx.): 100
#
# Overhead       Samples  Symbol Offset  Data Type Offset
# ........  ............  .............  ................
#
    50.00%            50  [.] get_price+0x0  struct order +0x80 (price)
    20.00%            20  [.] get_id+0x0  struct order +0 (id)
    15.00%            15  [.] get_stock+0x0  struct shelf +0x8 (stock)
    10.00%            10  [.] set_flags+0x0  struct order +0x88 (flags)
     5.00%             5  [.] twice+0x0  (no memory access)


#
# (Tip: To see the members of each type, try: perf annotate --data-type)
#
END
expect_same expected out
expect_same /dev/null err

report --percent-limit 20
expect_rows <<'END'
50.00% shop shop [.] get_price
20.00% shop shop [.] get_id
END

report -s typecln
expect_rows <<'END'
60.00% struct order: cache-line 2
20.00% struct order: cache-line 0
15.00% struct shelf: cache-line 0
5.00% (no memory access): cache-line 0
END

report -H -s type,typeoff --percent-limit 15
expect_rows <<'END'
80.00% struct order
50.00% struct order +0x80 (price)
20.00% struct order +0 (id)
15.00% struct shelf
15.00% struct shelf +0x8 (stock)
END

# Explicit fields leave the order to the keys.
report -F sample,sym -s sym -S get_id,twice,get_price
expect_rows <<'END'
20 [.] get_id
50 [.] get_price
5 [.] twice
END

report -s pid,cpu,srcfile
expect_rows <<'END'
70.00% 4242:shop 000 shop.c
20.00% 77:shop 001 shop.c
10.00% 4242:shop 001 shop.c
END
report -s srcline -S get_price,get_id
expect_match "50.00% +shop.c:$(grep -n 'return order->price' "$TESTS/fixtures/report/shop.c" | cut -d: -f1)$"

# A separator never appears inside a cell, and no name is cut short.
report -q -s typeoff,sym -t + --percent-limit 50
expect_rows <<<'50.00% +struct order .0x80 (price)+[.] get_price'

# Threads and code keep their share of the whole; CPUs and times make a new whole.
report -s type --tid 77
expect_rows <<<'20.00% struct order'
report -s type --tid 77 --percentage relative
expect_rows <<<'100.00% struct order'
report -s sym -C 1
expect_rows <<'END'
66.67% [.] get_id
33.33% [.] set_flags
END
echo get_stock >names
report -s sym -S file://names -d "$PWD/shop" -c shop
expect_rows <<<'15.00% [.] get_stock'
report -d shop --percent-limit 50
expect_match '^# dso: shop$'
expect_rows <<<'50.00% shop [.] get_price'

# One sample a second, from 10 to 19.
python3 - <<'END'
from perfdata import Binary, Feature, Recording

recording = Recording(Binary("shop").arch)
event = recording.add_event("cycles:pp")
program = recording.map(Binary("shop"))
for second in range(10, 20):
    recording.sample(event, program.at("get_id"), time=second * 10**9, period=1 << second - 10)
recording.features[Feature.SAMPLE_TIME] = recording.pack("QQ", 10 * 10**9, 19 * 10**9)
recording.write("timed.data")
END
# Each sample is one bit of the period.
while IFS='|' read -r span period; do
	run "$PERF" report -i timed.data -F period,dso --time "$span"
	expect_rows <<<"$((period)) shop"
done <<'END'
11,12.5|0x6
,10 18.000000001,|0x201
50%/1|0x1f
50%/2|0x3e0
0%-10%,90%-100%|0x201
END
run_fails "$PERF" report -i timed.data --time 60%/2
expect_match 'expected START,STOP' err

# Equal types merge across inputs, and two layouts of one name do not.
build_shop moved -DMOVED
make_recording moved.data moved get_stock+0,count=60 get_price+0,count=40
report -i moved.data -F sample,typeoff -s sample,typeoff --percent-limit 15
expect_rows <<'END'
75 struct shelf +0x8 (stock)
50 struct order +0x80 (price)
40 struct order +0 (price)
END

report -i perf.data -F sample,sym,typeoff -S get_id,twice
expect_rows <<'END'
40 [.] get_id struct order +0 (id)
10 [.] twice (no memory access)
END

make_recording -e cycles:pp -e page-faults -e instructions:pp --group group.data shop \
	get_price+0,count=3 get_stock+0 get_stock+0,event=1
run "$PERF" report -i group.data -s type
expect_match "of events 'anon group \{ cycles:pp, page-faults \}'"
expect_rows <<'END'
75.00% 0.00% struct order
25.00% 100.00% struct shelf
END
run "$PERF" report -i group.data -s type --group-sort-idx 1 --no-skip-empty
expect_rows <<'END'
25.00% 100.00% 0.00% struct shelf
75.00% 0.00% 0.00% struct order
END
run "$PERF" report -i group.data -s type --no-group
expect_equal 2 "$(grep -c '^# Samples' out)"

printf '[report]\n\tsort_order = type\n\tpercent-limit = 50\n' >.perfconfig
report
expect_rows <<<'80.00% struct order'
rm .perfconfig

report -s type --stdio-color always
expect_match $'\033\\[31m +80.00%\033\\[m  struct order'
report --stats
expect_match 'SAMPLE events: +100'
report --header -s type
expect_match '^# arch : '
