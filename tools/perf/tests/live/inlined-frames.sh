#!/bin/bash
# Unwound call chains have inlined frames by default, as in the distribution's perf
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require g++
# perf 6.1 takes any path that starts with /tmp/perf-, as ours does, for a JIT map.
folder=$(mktemp -d)
cleanup() { rm -r "$folder"; }
g++ -O1 -g -o "$folder/program" "$TESTS/fixtures/report/inlined.cc"
record -N -e cpu-clock:u -F 500 --call-graph dwarf,1024 "$folder/program"

# The chains that pass through outer, as far as main, each once.
chains() {
	awk 'BEGIN { RS = "" } /outer/ { sub(/ main\n.*/, " main"); gsub(/[ \t\n]+[0-9a-f]+ /, " "); print }' |
		sed -E 's/^\s*[0-9a-f]* //; s/shop:://g' | sort -u
}
"$PERF" script -F ip,sym | chains >ours
/usr/bin/perf script -i perf.data -F ip,sym >printed
chains <printed >theirs
expect_match 'sum \(inlined\) outer wrapper \(inlined\) main$' ours
expect_same theirs ours

run "$PERF" report --no-children -s dso -g folded,0,callee
expect_match 'shop::sum \(inlined\);outer;wrapper \(inlined\);main'
for command in script report; do
	run "$PERF" $command --no-inline
	expect_no_match inlined
done
