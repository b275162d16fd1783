#!/bin/bash
# -t: names stay text in a spreadsheet and a CSV reader
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
python3 - <<'END'
from perfdata import Binary, Field, Recording

NAMES = ("=cmd|calc!A0", "+sum(a)", "-2+3", "@sum", " =1", '"open', 'a"b', "a,=b", "a;=b", "#x")
recording = Recording()
event = recording.add_event('cycles:pp,=event,"')
event.fields |= Field.DATA_SRC | Field.WEIGHT
ip = recording.map(Binary("shop")).at("get_price")
for pid, name in enumerate(NAMES, 10):
    recording.fork(pid)
    recording.comm(name, pid)
    recording.sample(event, ip, pid=pid)
recording.write("perf.data")
END
objcopy --redefine-sym 'buy==buy,"x' --redefine-sym 'main=@main' shop odd
make_recording chains.data odd 'get_price+0,callers=0x'"$(nm odd | awk '/=buy/ { print $1 }')"':@main+5'

# expect_text SEPARATOR ROWS COMMAND...: so many whole rows, and no formula, however it is split.
expect_text() {
	run "$PERF" "${@:3}"
	python3 - "$1" "$2" <<'END' || fail "in the output of ${*:3}:"$'\n'"$(cat out)"
import csv, re, sys

lines = open("out").read().splitlines()
for separator in (sys.argv[1], ",", ";"):
    rows = list(csv.reader(lines, delimiter=separator, strict=True))
    assert len(rows) == len(lines)
    for cell in (cell.strip() for row in rows for cell in row):
        assert not re.match(r"[=+@-](?![\d.]+%? *([,;|\t]|$))", cell), cell
rows = [row for row in csv.reader(lines, delimiter=sys.argv[1]) if row and row[0][:1] != "#"]
assert sys.argv[2] == "any" or (len(rows), len(set(map(len, rows)))) == (int(sys.argv[2]), 1)
END
}

for separator in ',' ';' '|' $'\t'; do
	expect_text "$separator" 10 report -t "$separator" -g none --header -s comm,typeoff
	expect_text "$separator" 10 report -t "$separator" -g none -F comm,overhead
	expect_text "$separator" 10 mem report -x "$separator" -s comm -g none
	expect_text "$separator" 10 diff -t "$separator" -s comm perf.data perf.data
	expect_match '[+]0.00%'
	expect_no_match "'[+]0.00"
done
expect_text , any report -t , -H -s comm,pid -g none
for style in graph fractal flat folded; do
	expect_text , any report -i chains.data -t , --no-children -s sym -g $style
done
expect_match "^100.00% get_price,'=buy.\\\\x22x,'@main\$"

run "$PERF" report --stdio -s comm -g none
expect_match ' =cmd\|calc!A0'
expect_match ' "open'
