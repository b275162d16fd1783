#!/bin/bash
# Answers and counts do not depend on the number of threads
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_base_library lib.so
"$ROOT/scripts/make-recording" perf.data lib.so all
for jobs in 1 2 5; do
	run "$PERF" report --stdio -s symoff,typeoff,srcline -j $jobs
	cat out err >$jobs.txt
done
expect_match 'struct option_parser \+0 \(usage\)' 1.txt
expect_same 1.txt 2.txt
expect_same 1.txt 5.txt

# Threads unpack sections side by side, and share the search for classes that a unit only declares.
for unit in 1 2 3 4 5 6; do
	cat >unit$unit.cc <<END
struct Part$unit { virtual ~Part$unit(); long pad[$unit], size; };
struct Part$((unit % 6 + 1)) { virtual ~Part$((unit % 6 + 1))(); long pad[$((unit % 6 + 1))], size; };
Part$unit::~Part$unit() {}
long size_of(Part$((unit % 6 + 1)) *part) { return part->size; }
END
done
g++ -O2 -g -gz -fPIC -shared -o parts.so unit?.cc
"$ROOT/scripts/make-recording" perf.data parts.so all
for jobs in 1 4; do
	run "$PERF" report --stdio -s symoff,typeoff,srcline -j $jobs
	cat out err >$jobs.txt
done
expect_equal 6 "$(grep -c 'struct Part. +0x.. (size) *unit.\.cc:4' 1.txt)"
expect_same 1.txt 4.txt

# A second thread sums samples once their addresses have recurred. Here new ones then fill its table.
python3 - >expected <<'END'
from collections import Counter

from perfdata import Recording

recording = Recording("x86_64")
event = recording.add_event("cycles")
periods = Counter()
for number in range(360_000):
    address = 0x1000 + (number % 7 if number < 220_000 else number % 50_000)
    recording.sample(event, address, period=number % 5 + 1)
    periods[address] += number % 5 + 1
    if number % 30_000 == 0:
        recording.finish_round()
recording.write("perf.data")
for address, period in sorted(periods.items()):
    print(period, f"{address:#018x}")
END
for jobs in 1 2; do
	run "$PERF" report --stdio -q -s sym -F period,sym -j $jobs
	awk 'NF { print $1, $3 }' out | sort -k 2 >$jobs.txt
	expect_same expected $jobs.txt
done
