#!/bin/bash
# annotate --layout shows cache lines, holes, and the code behind hot fields
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

generate_fields
annotate --data-type=node --layout
expect_match "^Layout of 'struct node' in .* \(100 samples, 50.00% of the profile\):$"
expect_match '^ +40.00 +40 +0 +0 +0 +8 +struct node\* next;$'
expect_match '^ +20.00 +0 +12 +8 +120 +4 +int count;$'
expect_match '^ +in set_count 12.00%, add_count 8.00%$'
line=$(grep -n 'return node->next' "$FIXTURES/fields.c" | cut -d: -f1)
expect_match "^ +at fields.c:$line 40.00%$"
expect_match ' 44 +24 +point\[3\] corners \{ /\* straddles two cache lines \*/$'
expect_match '4 cold members: visit \.\.\. cold3'
expect_match '/\* padding of 4 bytes \*/'
expect_match '128 bytes in 2 cache lines of 64; 8 bytes and 6 bits in 3 holes; 4 bytes of padding'
expect_equal '0 64' "$(sed -n 's/.*cache line . (offset \(.*\)).*/\1/p' out | xargs)"
expect_match ' 8:3 +0:7 +unsigned int level:7;$'
expect_match 'hole of 6 bits'

generate fields get_level+0
annotate --layout
expect_match '11 cold members: name \.\.\. count, with holes of 8 bytes'
annotate --layout -v
expect_no_match 'cold members'
expect_match ' long int cold2;'

generate fields --cache-line 128 get_next+0
annotate --layout
expect_match '128 bytes in 1 cache line of 128'
annotate --layout --cache-line-size 32
expect_match '128 bytes in 4 cache lines of 32'
run_fails "$PERF" annotate --layout --cache-line-size 48
expect_match 'power of two' err
