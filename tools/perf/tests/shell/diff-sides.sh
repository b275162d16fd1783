#!/bin/bash
# diff --vs compares the means of several recordings, and marks noise
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

require jq
build_shop shop
build_shop moved -DMOVED

# side NAME BINARY PRICE:ID:STOCK...: a recording for each triple of sample counts.
side() {
	local number=0 price id stock

	for counts in "${@:3}"; do
		IFS=: read -r price id stock <<<"$counts"
		make_recording "$1$((++number)).data" "$2" "get_price+0,count=$price,period=10" \
			"get_id+0,count=$id,period=10" "get_stock+0,count=$stock,period=10"
	done
}
# price falls. id moves more, but so do its runs. stock's runs agree, on too few samples to tell.
side old shop 1000:100:4 1010:1500:4 990:800:4
side new moved 700:100:2 710:1000:2 690:100:2

run "$PERF" diff -s typeoff old?.data --vs new?.data
expect_match 'the mean of 3 old and 3 new recordings'
expect_rows <<'END'
18040 11020 -7020 16186 -38.91% noise (total)
10000 7000 -3000 757 -16.63% struct order +0 (price) [was +0x80]
8000 4000 -4000 16016 -22.17% noise struct order +0x8 (id) [was +0]
40 20 -20 45 -0.11% noise struct shelf +0x8 (stock)
END
run "$PERF" diff --json -s typeoff old?.data --vs new?.data
expect_equal '[3,["price",false],["id",true],["stock",true]]' \
	"$(jq -c '.comparisons[0] | [.nr_old, (.rows[] | [.field, .change.is_noise])]' out)"

run "$PERF" diff -s typeoff old1.data --vs new1.data
expect_match 'the margin covers sampling, but not how runs differ'
expect_match '10000 +7000 +-3000 +808 '
run "$PERF" diff -q -t , -s type old1.data --vs new?.data
expect_match '^ *40, *20, *-20,.*,noise,struct shelf'

for words in '--vs old1.data new1.data' 'old1.data new1.data --vs' \
	'old1.data --vs new1.data --vs new2.data' '-c ratio old1.data --vs new1.data'; do
	read -ra words <<<"$words"
	run_fails "$PERF" diff "${words[@]}"
	expect_match '--vs' err
done
