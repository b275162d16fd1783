#!/bin/bash
# Advice and --show-memory read each vendor's misses as the vendor defines them
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

build program "$FIXTURES/layouts.c" -w
generate program walk_apart
annotate --json
load=$(query "top['members'][2]['instructions'][0]['address']")

# check HAS_ADVICE LATENCY BEYOND_L2 SCENARIO...
check() {
	python3 "$FIXTURES/miss_scenarios.py" program "$load" "${@:4}"
	annotate --advise --json
	expect_equal "$1" "$(query "top['advice']['kind'] != 'none'")"
	annotate --data-type --show-memory
	expect_equal "$2 $3" "$(awk '/struct apart\t/ { print $5, $6; exit }' out)"
}

check False 5 0.0% pebs 0 memory hit
# A fill buffer waits for a miss; it counts by how long it waited.
check True 256 4-100% pebs 4 memory fill-buffer
check False 5 0-2% pebs 2 quick-fill-buffer hit
# IBS times only misses. A few slow ones are most of the time, and the mean is over all loads.
check True 16 4.0% ibs 4 memory untimed-hit
# Intel says that a store missed L1; IBS gives it no level.
check True - 0-90% pebs 90 store-miss store-hit
check True - 0-90% ibs 90 bare-store store-hit
check False - 0-1% pebs 1 store-miss store-hit
# Elsewhere no level means nothing, and the few hits do not speak for the rest: the footprint does.
check False - 0.0% pebs 90 bare-store store-hit
annotate --advise
expect_match '^No change worth making: it fits the cache: walk_apart touches'
