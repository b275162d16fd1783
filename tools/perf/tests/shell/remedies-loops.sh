#!/bin/bash
# A prefetch is found in loops of many shapes, and is written in the loop's own names
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"
. "$TESTS/shell/lib/remedies.sh"

units="state:500:$(scattered 128)" unit='struct unit state'

start_editing loops.c build program loops.c -Wall -Werror '-DSLOT(key)=hash(key) % table->size'
expect_edit backwards "$unit" '^if \(at >= 8\)' "backwards:$units"
expect_code '&units\[order\[at - 8\]\]\.state'
expect_edit by_pointer "$unit" '^if \(end - each > 8\)' "by_pointer:$units"
expect_code '&each\[8\]->state'
expect_edit scaled "$unit" 'units\[3 \* order\[i \+ 8\]\]' "scaled:$units"
expect_edit pairs "$unit" 'units\[ends\[\(i \+ 16\) \+ 1\] - 1\]' "pairs:$units"
expect_edit removing "$unit" 'all\[i \+ 8\]->state' "removing:$units"
expect_edit optional "$unit" 'if \(links\[i \+ 8\]\)$' "optional:$units"
expect_code '&links\[i \+ 16\]->unit\)'
expect_edit until_null "$unit" 'if \(links\[i \+ 8\]\)$' "until_null:$units"
expect_edit callback "$unit" 'all\[i \+ 8\]->state' "callback:$units" for_each::9:None
expect_match '"is_guess": true'
expect_edit probing 'struct entry key' 'table->slots\[SLOT\(keys\[i \+ 8\]\)\]' \
	"probing:key:500:$(scattered 16)"

# The first node is much of a chain only if the chains are short.
nodes="chains:key:500:$(scattered 16)"
expect_edit chains 'struct entry key' 'rows\[i \+ 8\]\.first->key' "$nodes" chains:first:100:None
expect_reason no_edit "$nodes" chains:first:5:None
advise "tails:next:500:$(scattered 16)" "tails:key:99:$(scattered 16)"
expect_equal 'embed prefetch' "$(query "*(each['kind'] for each in doc['remedies'])")"
expect_remedy 'embed struct row first' "tails:next:200:$(scattered 16)" "tails:key:500:$(scattered 16)"

# In a pool, the nodes would be parted from the keys that lie beside them.
expect_reason 'no_edit small_share' "find_seat:unit:2000:$(scattered 256) + 8" \
	"find_seat:state:200:$(scattered 256) + 32"

# A loop with little else to do gains only where its misses go beyond the last cache.
expect_edit sparse "$unit" '^if \(at \+ 32 < n\)' "sparse:$units"
expect_match 'look past the end of the run'
expect_reason misses_overlap 'sparse:state:500:heap + 128 * pick(1 << 16)'

# The slot depends on what the last one held, by an xor.
expect_reason no_edit "dependent:$units"
expect_reason short_loop "corners:$units"
expect_reason short_loop "eight:$units"
# A sweep that goes round every third sample is still in order.
expect_reason hardware_prefetches \
	'by_pointer:state:500:heap + 128 * ((i * 370000 + pick(20000)) % (1 << 20))'
advise "untyped:?:500:$(scattered 8)" by_pointer:state:9:None
expect_equal 'prefetch (unknown) []' \
	"$(query "doc['remedies'][0]['kind'], doc['remedies'][0]['type'], doc['no_remedy']")"
expect_reason unknown_type untyped:?:500:heap by_pointer:state:9:None

# With no source, or one that has changed, the names are those of debug info.
touch -d tomorrow loops.c
expect_remedy "prefetch $unit" "backwards:$units"
expect_code '&units\[order\[i - 8\]\]\.state'
expect_same_result

build program "$SOURCES/loops.c" -O0
expect_remedy "prefetch $unit" "backwards:$units"
expect_code '&units\[order\[at - 8\]\]\.state'

# A loop in code that the user calls a library's is not theirs to edit.
expect_remedy "prefetch $unit" "backwards:$units"
annotate --advise --json --library-code loops.c
expect_equal '[]' "$(query "doc['remedies']")"
