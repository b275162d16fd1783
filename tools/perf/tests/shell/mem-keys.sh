#!/bin/bash
# report, mem report and diff: sockets, pools of threads, means, a dump of samples, spans of time
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
record_memory

run "$PERF" report -s comm_nodigit,socket,symbol_iaddr,type
expect_rows <<'END'
75.00% pool-<N> 001 [.] get_price+0x0 struct order
25.00% shop 000 [.] get_stock+0x0 struct shelf
END
run "$PERF" report -s type --socket-filter 0
expect_rows <<<'25.00% struct shelf'
run_fails "$PERF" report --socket-filter 2
expect_match 'no sample passes' err

echo "as fields, these keys are means and a breakdown, unless -s has them"
run "$PERF" report -F type,weight,ins_lat
expect_rows <<'END'
struct shelf 10.0 10.0
struct order 10.0 20.0
END
run "$PERF" mem report -F mem
expect_rows <<<'75.0% 25.0%'
run "$PERF" mem report -s mem -F sample,mem
expect_rows <<'END'
1 L1 hit
3 RAM hit
END
run "$PERF" report -F sample --json
expect_equal '[4]' "$(jq -c '[.rows[].counts[0].samples]' out)"
run_fails "$PERF" report -F ,
expect_match 'no column' err

echo "-D"
run "$PERF" mem report -D -T -t store -p --data-page-size
expect_match '^# PID, TID, IP, ADDR, PHYS ADDR, DATA PAGE SIZE, LOCAL WEIGHT, DSRC, SYMBOL, TYPE$'
expect_match "^4242 4242 0x[0-9a-f]+ 0x9008 0x0+1008 4K 10 0x[0-9a-f]+ $PWD/shop:get_stock struct shelf \+0x8 \(stock\)$"
expect_equal 2 "$(wc -l <out)"
run_fails "$PERF" mem report -D -s type
expect_match 'sort cannot be used with -D' err

echo "a span of time for each recording"
run "$PERF" diff -s type --json --time ,1.000008:1.000009, perf.data perf.data
expect_equal '[["struct order",2,1],["struct shelf",0,1]]' \
	"$(jq -c '[.comparisons[0].rows[] | [.type, .counts[].samples]] | sort' out)"
run_fails "$PERF" diff --time 1,:1, perf.data perf.data perf.data
expect_match 'one for each recording' err
run_fails "$PERF" script --time 1,:1,
expect_match 'one for each recording' err

cp shop 'a,"b'
make_recording --memory pebs perf.data 'a,"b' get_price+0
run "$PERF" mem report -D -x ,
expect_match '/a\.\\x22b:get_price$'
run_fails "$PERF" report -s socket
expect_match 'does not tell' err
make_recording perf.data shop get_price+0
run_fails "$PERF" mem report -D
expect_match 'has no memory samples' err
run "$PERF" script -F ip,insnlen
expect_match ' ilen: [1-9]'
