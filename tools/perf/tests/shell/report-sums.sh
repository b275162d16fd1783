#!/bin/bash
# report: fields add up to their type, and types to the total
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

# Seeded random samples in real code, which has unions, arrays and inlining.
build_base_library lib.so
python3 - <<'END'
import json
import os
import random
import subprocess
from collections import Counter

from perfdata import Binary, Recording

PERF = os.environ["PERF"]
NR_SAMPLES = 3000


def output(*arguments):
    return subprocess.run([PERF, *arguments, "-i", "perf.data"], check=True, capture_output=True,
                          text=True).stdout


def periods(counts):
    return Counter({event: each["period"] for event, each in enumerate(counts)})


def check_tree(rows):
    total = Counter()
    for row in rows:
        total += periods(row["counts"])
        if "rows" in row:
            assert check_tree(row["rows"]) == +periods(row["counts"]), row["keys"]
    return total


binary = Binary("lib.so")
functions = sorted(name for name, symbol in binary.symbols.items()
                   if symbol.is_function and symbol.size > 100)
for seed in (1, 2):
    rng = random.Random(seed)
    recording = Recording(binary.arch)
    events = [recording.add_event("cycles:pp"), recording.add_event("cpu-clock")]
    program = recording.map(binary)
    addresses = [ip for name in rng.sample(functions, 12) for ip in program.instructions(name)]
    recorded = Counter()
    for _ in range(NR_SAMPLES):
        event, period = rng.randrange(len(events)), rng.randrange(1, 1 << 40)
        recording.sample(events[event], rng.choice(addresses), tid=rng.randrange(1, 5), period=period)
        recorded[event] += period
    recording.write("perf.data")

    tree = json.loads(output("report", "--json", "-H", "-s", "type,typecln,typeoff,pid"))
    assert check_tree(tree["rows"]) == recorded == periods(tree["events"])
    assert sum(event["samples"] for event in tree["events"]) == NR_SAMPLES
    assert any(row["type"].startswith("struct ") for row in tree["rows"])

    by_type, by_field, as_text, annotated = Counter(), Counter(), Counter(), Counter()
    for row in tree["rows"]:
        by_type[row["type"]] += sum(periods(row["counts"]).values())
    for row in json.loads(output("report", "--json", "-s", "typeoff,sym"))["rows"]:
        by_field[row["type"]] += sum(periods(row["counts"]).values())
    for line in filter(None, output("report", "-q", "-F", "period,type", "-t", "|").splitlines()):
        period, name = line.split("|")
        as_text[name.strip()] += int(period)
    for each in json.loads(output("annotate", "--data-type", "--json"))["types"]:
        annotated[each["name"]] += sum(periods(each["counts"]).values())
    assert by_type == by_field == as_text
    assert annotated and all(by_type[name] == period for name, period in annotated.items())
END
