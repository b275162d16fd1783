#!/bin/bash
# The keys and fields of memory samples, and their dump, have upstream's rows
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"
. "$TESTS/shell/lib/report.sh"
. "$TESTS/shell/lib/upstream.sh"

build_shop shop
record_memory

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

while read -r -a arguments; do
	same_text "${arguments[@]}" </dev/null
done <<'END'
report --stdio -s comm_nodigit,socket,sym
report --stdio -F overhead,sample
report --stdio -F sym,weight,ins_lat,retire_lat
mem report --stdio -F mem,snoop
mem report -D -x ,
mem report -D -x , -p --data-page-size
script -F ip,insnlen
script -F tid,ip -v
END
cp perf.data perf.data.old
same_text diff --time 1.000009,:,1.000008
