#!/bin/bash
# report: names as users type them, threads that exec, edited source, and large global arrays
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

cp "$TESTS/fixtures/report/names.cc" .
g++ -O2 -g -fcf-protection=none -no-pie -o names names.cc
make_recording perf.data names _Z5firstIilET_PS0_PT0_+0,count=3 peek+0 main+0

run "$PERF" report -i perf.data -s sym -S 'first<int, long>, peek'
expect_rows <<'END'
60.00% [.] first<int, long>
20.00% [.] peek
END
mv out typed
printf ' first<int, long> \r\n\r\npeek\t\r\n' >list
run "$PERF" report -i perf.data -s sym -S file://list
expect_same typed out

# Only a column moves to the header.
run "$PERF" report -i perf.data -s sym,type -S 'first<int, long>' -d names
expect_match '^# symbol: first<int, long>$'
expect_no_match '^# dso'

run "$PERF" annotate -i perf.data 'first<int, long>'
expect_match '<first<int, long>>:'
expect_same /dev/null err
touch -d '1 hour ago' names
run "$PERF" annotate -i perf.data 'first<int, long>'
expect_match 'names.cc is newer than its binary' err
run "$PERF" annotate -i perf.data --html page.html
expect_match 'names.cc is newer than its binary' err
run "$PERF" annotate -i perf.data --no-source
expect_same /dev/null err

run_fails "$PERF" annotate -i perf.data --data-type pair
expect_match "For a type, write --data-type='pair'" err

make_recording faults.data names -e page-faults _Z5firstIilET_PS0_PT0_+0
run "$PERF" annotate -i perf.data -i faults.data --data-type
expect_equal "# Event 'cycles:pp' # Event 'page-faults'" "$(grep '^# Event' out | paste -sd ' ')"

# One instruction reads two arrays at many addresses. Only `pairs` has fields for them to name.
reads=()
for ((i = 0; i < 400; i++)); do
	reads+=("peek+0,addr=numbers+$((i * 8))" "peek+0,addr=pairs+$((i * 8))")
done
make_recording arrays.data names "${reads[@]}"
run "$PERF" report -i arrays.data -s typeoff
expect_rows <<'END'
50.00% long int +0 (no field)
25.00% struct pair +0x8 (right)
25.00% struct pair +0 (left)
END
