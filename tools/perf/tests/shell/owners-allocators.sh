#!/bin/bash
# Owners of an allocator's work, and of what runtimes touch
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require python3 go x86_64-linux-gnu-gcc x86_64-linux-gnu-objdump

disassemble() {
	x86_64-linux-gnu-objdump -d --no-show-raw-insn --disassemble="$1" program >listing
}

# after FUNCTION [PATTERN]: the return address of its first call, or of the first that matches.
after() {
	disassemble "$1"
	awk -v call="\tcall.*${2-}" 'found { print "0x" substr($1, 1, length($1) - 1); exit }
		$0 ~ call { found = 1 }' listing
}

# at FUNCTION PATTERN: its first instruction that matches.
at() {
	disassemble "$1"
	grep -m 1 -E "$2" listing | sed -E 's/ *([0-9a-f]+):.*/0x\1/'
}

# expect_owner PATTERN ADDRESS CALLER...: the owner and path of a sample with this chain.
expect_owner() {
	local wanted=$1 address=$2 IFS=:

	shift 2
	"$ROOT/scripts/make-recording" perf.data program "$address,callers=$*"
	run "$PERF" report --stdio -q --no-children -g none -s owner,path
	expect_match "% +$wanted *\$"
}

x86_64-linux-gnu-gcc -O2 -fno-builtin -c "$TESTS/fixtures/owners/allocator.c"
x86_64-linux-gnu-gcc -O2 -g -fno-builtin "$TESTS/fixtures/owners/keepers.c" allocator.o -o program
label() {
	echo "0x$(nm program | awk -v label="$1" '$3 == label { print $1 }')"
}
in_malloc=("$(label in_carve)" "$(after malloc)")

echo "new memory is of the member that keeps it: here, in a caller or in a callee"
expect_owner 'shop\.prices +allocating shop->prices\[\]' "${in_malloc[@]}" "$(after stores)"
expect_owner 'shop\.taxes +allocating shop->taxes\[\]' "${in_malloc[@]}" "$(after checked)" \
	"$(after stores_result)"
expect_owner 'shop\.last +allocating shop->last\[\]' "${in_malloc[@]}" "$(after hands_on)"
run "$PERF" report --stdio --explain "${in_malloc[0]}"
expect_match '^    kept by the store at 0x[0-9a-f]+ in append'

echo "of two members that may keep it, neither is named"
expect_owner 'values \(stores_either\) .*' "${in_malloc[@]}" "$(after stores_either)"

echo "freed memory is of the pointer to it, and not of its first field"
expect_owner 'shop\.first +freeing shop->first\[\]' "$(label in_free)" "$(after frees)"

echo "a callback that ends in a jump is missing from the chain, and is found by its pointer"
expect_owner 'shop\.labels +shop->labels\[\].*' "$(label in_strcmp)" "$(after is_sorted)" \
	"$(after checks)"

GOARCH=amd64 CGO_ENABLED=0 go build -o program "$TESTS/fixtures/owners/shop.go"
load='mov[a-z]* +0x[0-9a-f]+\(%r([a-d]x|[sd]i|[0-9]+)\),'
in_mallocgc=$(at runtime.mallocgc "$load")

echo "Go: a slice that grows, and strings that are joined"
expect_owner 'main\.Shop\.prices +allocating s->prices\[\]' "$in_mallocgc" \
	"$(after runtime.growslice mallocgc)" "$(after main.grows growslice)"
expect_owner 'main\.Shop\.title +allocating s->title\[\]' "$in_mallocgc" \
	"$(after runtime.rawstring mallocgc)" "$(after runtime.rawstringtmp 'rawstring>')" \
	"$(after runtime.concatstrings rawstringtmp)" "$(after runtime.concatstring2 concatstrings)" \
	"$(after main.joins concatstring2)"

echo "Go: the collector works for no one"
expect_owner '\(garbage collector\) +\(garbage collector\)' "$(at runtime.scanobject "$load")" \
	"$(after runtime.gcDrain scanobject)"

echo "Go: a key is hashed through a table, by functions that make no frame"
expect_owner 'main\.Shop\.names +s->names\[\].*' "$(at aeshashbody 'movdqu +\(%rax\)')" \
	"$(after main.looksUp mapaccess1_faststr)"

echo "Go: maps in the frame have no location, and go by the line that declares them"
expect_owner 'even \(main\.counts\) .*' "$(at runtime.mapassign_fast64 'movzbl +0x8\(%rbx\)')" \
	"$(after main.counts mapassign)"
expect_owner 'odd \(main\.counts\) .*' "$(at runtime.mapdelete_fast64 'movzbl +0x8\(%rbx\)')" \
	"$(after main.counts mapdelete)"
