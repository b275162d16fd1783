#!/bin/bash
# The keys of physical addresses and page sizes have upstream's rows
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"
. "$TESTS/shell/lib/report.sh"
. "$TESTS/shell/lib/upstream.sh"

build_shop shop
python3 - <<'END'
from perfdata import Binary, Field, Recording

recording = Recording()
event = recording.add_event("cpu/mem-loads/pp")
event.fields |= Field.ADDR | Field.DATA_SRC | Field.WEIGHT | Field.PHYS_ADDR | Field.DATA_PAGE_SIZE
image = recording.map(Binary("shop"))
for function, count, physical, size in (("get_price", 3, 0x200080, 2 << 20), ("get_stock", 1, 0x1008, 4096)):
    for _ in range(count):
        recording.sample(event, image.at(function), phys_addr=physical, data_page_size=size, weight=10)
recording.write("perf.data")
END

for keys in sym,phys_daddr sym,data_page_size sym,local_retire_lat,retire_lat; do
	"$PERF_UPSTREAM" report --stdio --mem-mode -s $keys 2>/dev/null | grep -v '^# (' | tr -s ' .' | sed 's/ $//' >theirs
	"$PERF" report --stdio --mem-mode -s $keys | grep -v '^# (' | tr -s ' .' | sed 's/ $//' >ours
	# Upstream's title for the last two keys depends on the recorded CPU.
	sed -i 's/Pipeline Stage Cycle/Retire Latency/g' theirs
	expect_match 75.00% ours
	expect_same theirs ours
done
same_text mem report --stdio -s sym -p --data-page-size
expect_match '0x0+200080 +2M' ours
