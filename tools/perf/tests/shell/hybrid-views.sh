#!/bin/bash
# On a hybrid CPU, views lead with the cores that did the work
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

require go
build_shop shop
python3 - <<'END'
from perfdata import Binary, Recording

HARDWARE, CORE, ATOM = 0, 4, 10
recording = Recording()
atom = recording.add_event("cpu_atom/cycles/P", type=HARDWARE, config=ATOM << 32)
core = recording.add_event("cpu_core/cycles/P", type=HARDWARE, config=CORE << 32)
faults = recording.add_event("page-faults")
recording.pmus = {"software": 1, "cpu_core": CORE, "cpu_atom": ATOM}
image = recording.map(Binary("shop"))
for event, function, count in ((atom, "get_stock", 3), (core, "get_price", 7), (faults, "get_id", 20)):
    for _ in range(count):
        recording.sample(event, image.at(function), period=10)
recording.write("perf.data")
END

run "$PERF" annotate --stdio --data-type
expect_equal 'order 7 shelf 3 order 20' "$(sed -nE "s/^Annotate type: 'struct (\w+)'.*\(([0-9]+) .*/\1 \2/p" out | xargs)"
run "$PERF" annotate --stdio
expect_equal 'get_price get_stock get_id' "$(sed -nE 's/.*<(\w+)>:$/\1/p' out | xargs)"
run "$PERF" annotate --stdio --data-type --show-memory
expect_equal 'order shelf' "$(sed -nE "s/^Annotate type: 'struct (\w+)'.*/\1/p" out | xargs)"
run "$PERF" report --json -s typeoff
expect_equal price "$(python3 -c "import json; print(json.load(open('out'))['rows'][0]['field'])")"

run "$PERF" report --pprof profile.pb.gz
run go tool pprof -top profile.pb.gz
expect_match '^Type: all/cycles/P$'
expect_match '^ +70 +70.00% .* struct order.price$'
expect_match '^ +30 +30.00% .* struct shelf.stock$'
