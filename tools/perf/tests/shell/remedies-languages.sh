#!/bin/bash
# The code of a prefetch compiles as it is written and changes no result, in C++, Rust and Go
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"
. "$TESTS/shell/lib/remedies.sh"

require g++ rustc go

units="state:500:$(scattered 64)"
# The inner loop's runs are short, since the loop around them has samples too.
edges="cost:500:$(scattered 64)" lists="100:(1 << 30) + $(scattered 24)"

start_editing step.cc g++ -O2 -g -Wall -Werror -o program step.cc
expect_edit step 'struct Unit state' '\(&world\.units\[i \+ [0-9]+\]->state\)' "step:$units"
expect_edit pull 'struct Unit state' '\(&it\[8\]\.unit\.state\)' "pull:$units"
expect_edit walk 'struct Edge cost' '\(world\.edges\[order\[k \+ [0-9]+\]\]\.data\(\)\)' "walk:$edges" \
	"walk:_M_start:$lists"
# Source cannot name the buckets of a library's table.
advise "look_up:_M_nxt:500:$(scattered 64)"
expect_equal '[]' "$(query "doc['remedies']")"
expect_same_result

start_editing step.rs rustc -O -g -o program step.rs
expect_edit step 'struct step::Unit state' 'prefetch\(&units\[i \+ [0-9]+\]\.state\)' "step:$units"
expect_edit pick 'struct step::Unit state' 'if \(order\[k \+ [0-9]+\] as usize\) < units\.len\(\)' \
	"pick:$units"
expect_edit walk 'struct step::Edge cost' 'edges\[order\[k \+ [0-9]+\]\]\.as_ptr\(\)' "walk:$edges" \
	"walk:len:$lists"
expect_same_result
rm step.cc

echo 'module step' >go.mod
start_editing step.go go build -o program
expect_edit main.step 'struct main.Unit state' 'Pointer\(units\[i \+ [0-9]+\]\)\) \+ 24\) // state' \
	"main.step:$units"
expect_edit main.pick 'struct main.Unit state' 'if uint\(order\[k \+ [0-9]+\]\) < uint\(len\(units\)\)' \
	"main.pick:$units"
expect_edit main.walk 'struct main.Edge cost' 'if len\(edges\[order\[k \+ [0-9]+\]\]\) > 0' \
	"main.walk:$edges" "main.walk:len:$lists"
# The function that compares is called through a pointer, from a loop that halves a range.
expect_remedy 'split struct main.Unit state' "main.main.func1:$units" main.search::9:None
expect_match 'Copy state to an array of its own'
expect_same_result
expect_reason already_prefetches "main.step:$units"
expect_reason 'already_prefetches few_samples' main.prefetch.abi0:?:500:None main.step:state:27:heap
