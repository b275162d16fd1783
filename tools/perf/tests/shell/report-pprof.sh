#!/bin/bash
# report --pprof: go tool pprof reads the types and fields
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
make_recording -e cycles:pp -e page-faults perf.data shop \
	get_price+0,count=6,period=10,callers=buy+5:main+5 get_id+0,count=3,period=10 \
	get_stock+0,event=1

cp perf.data copy.data
gzip --keep copy.data
for precious in perf.data copy.data copy.data.gz shop; do
	run_fails "$PERF" report -i perf.data --pprof $precious
	expect_match 'will not be overwritten' err
done
expect_same copy.data perf.data
run "$PERF" report -i perf.data --pprof profile.pb.gz
gzip -t profile.pb.gz

require go
run go tool pprof -traces profile.pb.gz
grep -v -e '^-' -e '^File' -e '^Build' -e '^Time' -e '^Duration' -e '^ *[a-z]*: ' out >traces
mv traces out
expect_rows <<'END'
perf-data-type pprof 1
Type: cycles:pp
60 struct order.price
struct order
get_price
buy
main
30 struct order.id
struct order
get_id
0 struct shelf.stock
struct shelf
get_stock
END

run go tool pprof -tags profile.pb.gz
expect_match 'field: Total 90'
expect_match '60.* struct order.price$'
expect_match '90.* struct order$'
expect_match '90.* shop$'

# A fleet's profiles add up by name, whatever their layouts.
build_shop moved -DMOVED
make_recording -e cycles:pp -e page-faults moved.data moved get_price+0,period=40
run "$PERF" report -i moved.data --pprof moved.pb.gz
run go tool pprof -top profile.pb.gz moved.pb.gz
expect_match '^ +100 .* struct order.price$'
