#!/bin/bash
# More data addresses than are kept still give the rare finding, the footprint and the fields
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

build program "$FIXTURES/threads.c"
python3 "$FIXTURES/many_addresses.py" program read_head 0x7f0000000000 1200000
annotate --advise --json
expect_equal '1200000 73' "$(query "top['counts'][0]['samples'], top['footprint'] >> 20")"
expect_equal 'separate 20' \
	"$(query "doc['types'][1]['advice']['kind'], doc['types'][1]['advice']['sharing'][0]['hitm']")"

# Only the address types this load. In an array of the type, all elements are one row.
python3 "$FIXTURES/many_addresses.py" program read_untyped many_rings+8 5000
run "$PERF" report --stdio -n -s typeoff
expect_match ' 5000 +struct ring \+0x8 \(tail\)'
# In an array member each is a row, up to a limit.
python3 "$FIXTURES/many_addresses.py" program read_untyped pool+72 5000
run "$PERF" report --stdio -n -s typeoff
expect_equal 1280 "$(grep -c 'struct pool .*(rings\[\].tail)' out)"
expect_match ' 3721 +struct pool \+0x48 '
