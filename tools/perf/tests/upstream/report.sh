#!/bin/bash
# report, mem report, diff and top print upstream's text
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"
. "$TESTS/shell/lib/report.sh"
. "$TESTS/shell/lib/upstream.sh"

build_shop shop
samples=("get_price+0,count=60,callers=buy+5:main+5" "get_price+0,count=25,cpu=1,callers=sell+5:main+5"
	"get_id+0,count=10,tid=77,callers=main+5" "get_stock+0,count=5,callers=sell+5:main+5")
make_recording chains.data shop "${samples[@]}"
make_recording flat.data shop "${samples[@]%,callers*}"
make_recording other.data shop get_price+0,count=3 get_id+0,count=6 set_flags+0
make_recording -e cycles:pp -e page-faults --group group.data shop get_price+0,count=3 \
	get_stock+0,event=1
make_recording --memory pebs memory.data shop get_price+0,count=2,mem=load-ram,weight=300 \
	get_id+0,count=5,mem=load-l1,weight=10 get_stock+0,mem=load-hitm,weight=250

while read -r -a arguments; do
	same_text "${arguments[@]}"
done <<'END'
report --stdio -i flat.data
report --stdio -i flat.data -s type,typeoff,typecln,symoff -n --show-total-period
report --stdio -i flat.data -F sample,sym,typeoff -s sym,typeoff
report --stdio -i flat.data -H -s type,typeoff,sym --percent-limit 8
report --stdio -i flat.data -s pid,cpu,dso -t ,
report --stdio -i flat.data -d shop -S get_id,get_stock --percentage relative
report --stdio -i flat.data -C 0 -w 10,5,6,9
report --stdio -i group.data -s type -n
report --stdio -i group.data --no-group
report --stdio -i chains.data
report --stdio -i chains.data -s typeoff
report --stdio -i chains.data --no-children -s sym -g fractal,40
report --stdio -i chains.data --no-children -g flat
report --stdio -i chains.data --no-children -g folded,count
report --stdio -i chains.data --no-children -p buy|main
report --stdio -i chains.data --no-children -s parent -p sell -x
report --stdio -i flat.data -s time,sym --time-quantum 50us
report --stdio -i flat.data -s time,sym --time-quantum 50us --ns
mem report --stdio -i memory.data -T
mem report --stdio -i memory.data -s sym -F overhead,op,cache,memory,snoop,dtlb,sym
diff flat.data other.data
diff flat.data other.data -c ratio -p
END

# Upstream's top reads no recording, so ours is held against the rows of its report.
make_recording --form pipe piped.data shop "${samples[@]}"
fake_recorder piped.data
rows() { grep -v '^#' | tr -s ' ' | sed 's/ $//; /^$/d'; }
while IFS='|' read -r for_top for_report; do
	read -ra words <<<"${for_report:-$for_top -g none}"
	"$PERF_UPSTREAM" report --stdio --no-children -i chains.data "${words[@]}" 2>/dev/null | rows >theirs
	read -ra words <<<"$for_top"
	"$PERF" top --stdio "${words[@]}" | rows >ours
	expect_match 'struct ' ours
	expect_same theirs ours
done <<'END'
-s type,typeoff
-s sym,typecln -n --show-total-period --percent-limit 8
-s type,sym -H
-s typeoff --fields sample,typeoff
-s typeoff -g|-s typeoff
-s typeoff --call-graph fp,flat,20|-s typeoff -g flat,20
END
