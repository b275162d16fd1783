#!/bin/bash
# report: which samples are given to the previous instruction
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

require_x86_host
build_shop shop

# Each event has one sample, on the `ret` after the load of `price`.
python3 - <<'END'
from perfdata import Binary, Recording

CASES = {
    "clock": ("cpu-clock", None),
    "precise-clock": ("cpu-clock:pp", None),
    "task-clock": ("task-clock", None),
    "counter": ("cycles", None),
    "constant-skid": ("cycles:p", None),
    "watchpoint": ("mem:0x1000", None),
    "precise-counter": ("cycles:pp", False),
    "flagged": ("cycles", True),
    "fault": ("page-faults", None),
}
for name, (event, exact) in CASES.items():
    recording = Recording()
    sampled = recording.add_event(event)
    program = recording.map(Binary("shop"))
    recording.sample(sampled, program.instructions("get_price")[1], exact=exact)
    recording.write(name)

# A watchpoint's own address types a read that the code says nothing of.
recording = Recording()
watchpoint = recording.add_event("mem:0")
program = recording.map(Binary("shop"), with_data=True)
watchpoint.config1 = program.at("front_shelf+8")
recording.sample(watchpoint, program.instructions("peek")[1])
recording.write("watched")
END

expect_corrected() {
	run "$PERF" report -s symoff,typeoff -i "$@"
	expect_match 'get_price\+0x7 +struct order \+0x80 \(price\)'
	expect_match '^# Skid correction is on'
}

expect_kept() {
	run "$PERF" report -s symoff,typeoff -i "$@"
	expect_match 'get_price\+0x7 +\(stack operation\)'
	expect_no_match '^# (Skid|These)'
}

for name in clock precise-clock task-clock; do
	expect_corrected $name
	expect_match '^# These figures are time, not cache misses'
done
for name in counter constant-skid watchpoint; do
	expect_corrected $name
	expect_no_match 'figures are time'
done
for name in precise-counter flagged fault; do
	expect_kept $name
done

run "$PERF" report -i watched -s typeoff
expect_rows <<<'100.00% struct shelf +0x8 (stock)'

expect_kept clock --no-skid-correction
expect_corrected precise-counter --skid-correction
expect_kept flagged --skid-correction
expect_kept fault --skid-correction
