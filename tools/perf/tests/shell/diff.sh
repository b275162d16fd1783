#!/bin/bash
# diff: fields match by name across a change of layout
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop old
build_shop new -DMOVED
make_recording perf.data.old old get_price+0,count=80 get_id+0,count=15 get_stock+0,count=5
make_recording perf.data new get_price+0,count=30 get_id+0,count=15 set_flags+0,count=5

run "$PERF" diff -s type,typeoff
expect_match '^# Event count \(approx.\): 100 -> 50 \(-50.00%\)$'
expect_rows <<'END'
80.00% 80 -20.00% -50 30 struct order struct order +0 (price) [was +0x80]
5.00% 5 -5.00% -5 0 struct shelf struct shelf +0x8 (stock)
0 +10.00% +5 5 struct order struct order +0x88 (flags)
15.00% 15 +15.00% +0 15 struct order struct order +0x8 (id) [was +0]
END

run "$PERF" diff -s sym perf.data.old perf.data
expect_rows <<'END'
80.00% -20.00% [.] get_price
15.00% +15.00% [.] get_id
+10.00% [.] set_flags
5.00% [.] get_stock
END

run "$PERF" diff -s type -c ratio -b --no-period -F
expect_rows <<'END'
95.00% 0.526316 50 / 95 struct order
END

run "$PERF" diff -s sym -c wdiff:1,2 -o 0 -S get_price,get_id perf.data.old perf.data perf.data.old
expect_match '^#  \[2\] perf.data.old'
expect_rows <<'END'
80.00% -20 80 [.] get_price
15.00% 15 15 [.] get_id
END

run "$PERF" diff -s typeoff --json
python3 - <<'END'
import json

document = json.load(open("out"))
assert (document["command"], document["version"]) == ("diff", 1)
(comparison,) = document["comparisons"]
assert [event["period"] for event in comparison["events"]] == [100, 50]
row = comparison["rows"][0]
assert (row["type"], row["field"]) == ("struct order", "price")
assert [(each["offset"], each["period"]) for each in row["counts"]] == [(128, 80), (0, 30)]
END

make_recording -e page-faults faults.data new get_id+0
run_fails "$PERF" diff perf.data faults.data
expect_match 'no sampled event in common' err
run_fails "$PERF" diff -o 2
expect_match 'below the number of recordings' err
run_fails "$PERF" diff -c sideways
expect_match 'is not delta' err
