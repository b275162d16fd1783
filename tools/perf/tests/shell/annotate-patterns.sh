#!/bin/bash
# annotate gives each hot access its pattern, and each type its footprint
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

require aarch64-linux-gnu-gcc powerpc64le-linux-gnu-gcc

for compiler in gcc aarch64-linux-gnu-gcc powerpc64le-linux-gnu-gcc; do
	$compiler -O2 -g -fno-unroll-loops -o "by-$compiler" "$FIXTURES/patterns.c"
	python3 "$FIXTURES/check_patterns.py" "$FIXTURES/patterns.c" "$PERF" "by-$compiler"
done

build program "$FIXTURES/patterns.c" -funroll-loops
generate program dense
annotate --json
expect_match '"line_use": 100'
expect_no_match strided
build program "$FIXTURES/patterns.c"
generate program strided
annotate --layout
expect_match 'by strided\+0x[0-9a-f]+ 100.00%: strided by 256 bytes, using 12% of each line$'
expect_no_match footprint
annotate --json
expect_no_match footprint

# addresses FUNCTION EXPRESSION [COUNT]: samples at the function's start. In the expression for
# their addresses, `i` counts them, `heap`, `stack` and `cells` are addresses, and `pick` is random.
addresses() {
	python3 - "$1" "$2" "${3:-3000}" <<'END'
import random
import sys

from perfdata import Binary, Recording

recording = Recording()
event = recording.add_event("cycles:pp")
image = recording.map(Binary("program"))
names = {"heap": 0x7f0000000000, "stack": 0x7ffc00000000, "cells": image.at("cells"),
         "pick": random.Random(1).randrange}
recording.mmap("[heap]", names["heap"], 1 << 30, executable=False)
recording.mmap("[stack]", names["stack"], 1 << 20, executable=False)
for i in range(int(sys.argv[3])):
    recording.sample(event, image.at(sys.argv[1]), addr=eval(sys.argv[2], names, {"i": i}),
                     time=recording.now + 250_000)
recording.write("perf.data")
END
	annotate --json
}
# expect_footprint KIB MEMORY: within 20%, and all in that kind of memory.
expect_footprint() {
	expect_equal 'True True 100.0' "$(query "0.8 < top['footprint'] / 1024 / $1 < 1.2,
		top['footprint_low'] <= top['footprint'] <= top['footprint_high'], top['memory']['$2']")"
}
pattern() {
	query "top['members'][0]['instructions'][0]['pattern']['kind']"
}

addresses alone 'heap + 8 * pick(8 << 20)'
expect_footprint 65536 heap
expect_equal random "$(pattern)"
annotate --layout
expect_match 'footprint: about 64 MiB \([0-9.]+ MiB to 64 MiB\); 100% on the heap'
annotate --html page.html
expect_match 'Footprint: about 64 MiB' page.html
addresses alone 'cells + 8 * pick(3072)'
expect_footprint 24 global
expect_equal unknown "$(pattern)" # a sweep could have gone round between two samples
addresses alone 'stack + 8 * (70 * i + pick(9))' 1500
expect_footprint 820 stack
expect_equal sequential "$(pattern)"
addresses alone 'heap + 4096 * i'
expect_footprint 187 heap
expect_equal strided "$(pattern)"
# In the code its address stands still, but each call may be for another instance.
addresses spin heap 100
expect_equal fixed "$(pattern)"
addresses spin 'heap + 8 * pick(8 << 20)' 100
expect_equal random "$(pattern)"
addresses alone heap 10
expect_no_match footprint

# One load has all the samples, but the other's line is touched too.
addresses both_ends 'heap + 256 * pick(1 << 18) + 224'
expect_footprint 32768 heap
annotate --advise
expect_match '^No change worth making: both_ends waits for it, in about 32 MiB'
addresses both_ends 'heap + 256 * pick(50) + 224'
annotate --advise
expect_match '^No change worth making: all of it .* fits in the L1 cache'

python3 - <<'END'
import random

from perfdata import Binary, Recording

recording, pick = Recording(), random.Random(1).randrange
event = recording.add_event("cycles:pp")
image = recording.map(Binary("program"))
for function, start, size in ("key_at", 1 << 40, 16 << 20), ("size_at", 1 << 41, 4 << 10):
    for _ in range(1000):
        recording.sample(event, image.instructions(function)[1], addr=start + 8 * pick(size // 8))
recording.write("perf.data")
END
annotate --json
expect_equal '4 16' "$(query "*(round(each['footprint'] / (1 << 10 if 'sizes' in each['name'] else 1 << 20))
	for each in sorted(doc['owners'], key=lambda each: each['footprint']))")"
annotate --layout
expect_match '^ +footprint: about 16 MiB'
expect_match '^ +footprint: about 4.0 KiB'
