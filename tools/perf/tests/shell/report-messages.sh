#!/bin/bash
# report: notes on unknown types, --explain and refusals
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
make_recording perf.data shop get_price+0,count=3 peek+0

refuses() {
	local message=$1

	shift
	run_fails "$PERF" report -i perf.data "$@"
	expect_match "$message" err
	expect_same /dev/null out
}

refuses "--sort has no key 'colour'" -s colour
refuses "--fields has no key 'colour'" -F colour
refuses 'no column' -F ,
refuses "none of the 4 samples of perf.data passes the filters --symbols 'nothing'" -S nothing
refuses 'expected numbers and ranges' --pid 3-1
refuses 'expected START,STOP' --time 9,1
refuses 'no first and last sample time' --time 10%/2
refuses 'absent: cannot read this list' -d file://absent
refuses 'no call chains for -g' -g
refuses "cannot use 'sideways'" -g sideways
refuses 'no memory events' -s mem
refuses 'may not be empty' -t .
refuses 'not a list of widths' -w 5,x
refuses 'cannot be used with --json' --json -t ,
refuses 'cannot be used with --stats' --stats --pid 1
refuses 'cannot be used with --explain' --explain peek -H
refuses 'cannot be used with --header-only' --header-only -s sym
refuses 'counts from 0, and perf.data has 1 event' --group-sort-idx 1
refuses '--vmlinux absent: No such file' -k absent
refuses '--symfs absent: No such file' --symfs absent
refuses '--symfs shop: Not a directory' --symfs shop
refuses 'option of upstream perf' --branch-stack
refuses 'no sampled object has such code' --explain nothing

run "$PERF" report -i perf.data -s type
expect_match '^Note: 1 of 4 samples \(25.0%\) have an unknown data type' err
expect_match '25.0% .*peek' err
run "$PERF" report -i perf.data -s type -q
expect_same /dev/null err
run "$PERF" report -i perf.data -s sym
expect_same /dev/null err

run "$PERF" report -i perf.data --percent-limit 80
expect_match 'no row has 80% of the samples' err

run_fails "$PERF" annotate -i perf.data --explain get_price --json
expect_match 'cannot be used with --explain' err
run "$PERF" report -i perf.data --explain get_price
expect_match '^get_price\+0 at 0x[0-9a-f]+ in shop, 3 samples:'
expect_match 'struct order.*\<price\>'
address=$(grep -Eom1 '0x[0-9a-f]+' out | head -n 1)
mv out by-name
run "$PERF" report -i perf.data --explain "$address"
expect_same by-name out
run "$PERF" report -i perf.data --explain get_stock
expect_match '^get_stock\+0 .* 0 samples:'
expect_match 'struct shelf.*\<stock\>'
run "$PERF" --debug type-profile report -i perf.data -s type
expect_match '^get_price\+0 ' err
expect_match '^peek\+0 ' err

# Each way to lose the types names the file.
strip --strip-debug shop
run "$PERF" report -i perf.data -s type
expect_match "100.0% .*$PWD/shop.*debug" err
build_shop shop -DMOVED
run "$PERF" report -i perf.data -s type
expect_match "100.0% .*$PWD/shop.*build id" err
expect_rows <<<'100.00% (unknown)'
rm shop
run "$PERF" report -i perf.data -s type
expect_match "100.0% .*$PWD/shop" err

# Bare addresses in place of symbols are explained too.
for command in report script; do
	run "$PERF" $command -i perf.data
	expect_match '^Note: 4 of 4 samples .*have no symbol' err
	expect_match "100.0% .*$PWD/shop: no such file" err
done
run "$PERF" script -i perf.data -F ip
expect_same /dev/null err
