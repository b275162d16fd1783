#!/bin/bash
# mem report: latency weights, memory keys and breakdowns
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
samples=(
	"get_price+0,count=2,mem=load-ram,weight=300,addr=0x7000080"
	"get_id+0,count=10,mem=load-l1,weight=10,addr=0x7000000"
	"peek+0,count=1,mem=load-hitm,weight=250,addr=front_shelf+8"
	"set_flags+0,count=1,mem=store-l1,weight=50,addr=0x7000088"
)

# The few slow loads outweigh the many fast ones, and the data address types `peek`.
for hardware in spe pebs ibs; do
	make_recording --memory $hardware perf.data shop "${samples[@]}"
	run "$PERF" mem report -i perf.data -t load -s typeoff
	expect_match '^# Total weight : 950$'
	expect_rows <<'END'
63.16% 2 struct order +0x80 (price)
26.32% 1 struct shelf +0x8 (stock)
10.53% 10 struct order +0 (id)
END
done

mem_report() {
	run "$PERF" mem report -i perf.data "$@"
}

mem_report -T
expect_match '^# Sort order   : mem,snoop,tlb,type$'
expect_match '^ +60.00% +2 +RAM hit .* struct order'
expect_match '^ +25.00% +1 .* HitM .* struct shelf'

mem_report
expect_match '^ +25.00% +1 +250 .*\[\.\] peek +shop +\[\.\] front_shelf\+0x8 +shop '

mem_report -T -s weight,local_weight,locked --percent-limit 50
expect_rows <<<'60.00% 2 600 300 No struct order'

mem_report -s dcacheline -S get_price,set_flags,get_id
expect_rows <<'END'
65.00% 3 [.] 0x0000000007000080
10.00% 10 [.] 0x0000000007000000
END

mem_report -F overhead,weight1,op,type -s overhead,type
expect_match '^# +--- Mem Op ---'
expect_match '^# Overhead +Weight1 +Load +Store +Data Type'
expect_rows <<'END'
75.00% 57.7 70.0% 5.0% struct order
25.00% 250.0 25.0% 0.0% struct shelf
END
mem_report -F cache,memory,snoop,dtlb,type
expect_match '^# +L1 .* RAM .* HitM .* Data Type'

run "$PERF" mem -t store rep -i perf.data -s typeoff -x ,
expect_rows <<<'100.00%, 1 ,struct order +0x88 (flags)'

# However many data addresses an instruction has, they are kept where only they give the field.
make_recording --memory ibs many.data shop \
	{peek,get_stock}+0,count=300,mem=load-l1,addr=front_shelf{+8,}
run "$PERF" mem report -i many.data -s sym,typeoff
expect_rows <<'END'
50.00% 600 [.] get_stock struct shelf +0x8 (stock)
25.00% 300 [.] peek struct shelf +0x8 (stock)
25.00% 300 [.] peek struct shelf +0 (width)
END

make_recording plain.data shop get_price+0
run_fails "$PERF" mem report -i plain.data
expect_match 'plain.data has no memory events; record with' err
run_fails "$PERF" mem
expect_match 'record\|report' err
