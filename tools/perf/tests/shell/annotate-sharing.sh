#!/bin/bash
# annotate --advise tells false sharing from true sharing, and from none
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

build plain "$FIXTURES/threads.c"
build padded "$FIXTURES/threads.c" -DPADDED

# findings BINARY [OPTION...] SAMPLE...: give the samples twice, so that the threads overlap.
findings() {
	generate "$@" "${@: -2}"
	annotate --advise --json
	query "*(':'.join([each['kind'], each['proof'], *(side['field'] for side in each['sides'])])
		for each in top['advice']['sharing']), top['advice']['kind']"
}
a=tid=11,count=20 b=tid=12,count=20

expect_equal 'false:code:head:tail separate' "$(findings plain produce+0,$a consume+0,$b)"
python3 "$FIXTURES/check_advice.py" "$FIXTURES/threads.c" out gcc >/dev/null
expect_equal '0 64' "$(query "*(each['offset'] for each in top['advice']['members'][:2])")"
annotate --advise
tr '\n' ' ' <out >joined
expect_match 'Suspected false sharing: thread 11 .*writes head \(\+0\) while thread 12 .*writes tail' \
	joined
expect_match 'Put 56 bytes of padding before tail' joined

expect_equal 'false:code:head:limit separate' "$(findings plain produce+0,$a read_limit+0,$b)"
expect_equal 'false:code:head:tail separate' "$(findings plain push,$a pop,$b)"
in_work() {
	objdump --disassemble=work plain | sed -n "s/^ *\([0-9a-f]*\):.*lock $1.*/0x\1/p" | head -n 1
}
expect_equal 'false:code:head:tail separate' \
	"$(findings plain "$(in_work add),$a" "$(in_work xor),$b")"
expect_equal 'true:code:head:head none' "$(findings plain produce+0,$a produce+0,$b)"
expect_equal 'true:code:head:head none' "$(findings plain produce+0,$a read_head+0,$b)"

expect_equal none "$(findings plain read_head+0,$a read_limit+0,$b)"
expect_equal none "$(findings plain produce+0,$a consume+0,$a)"
expect_equal none "$(findings plain produce+0,$a consume+0,pid=7,count=20)"
expect_equal none "$(findings plain bump+0,$a bump+0,$b)"
expect_equal none "$(findings plain count_hit,$a count_miss,$b)"
expect_equal none "$(findings padded produce+0,$a consume+0,$b)"
generate plain produce+0,$a consume+0,$b
annotate --advise
expect_no_match sharing # one thread ended before the other began

# Padding that keeps threads apart stays, though it would go if there were one thread.
expect_equal none "$(findings padded push,$a pop,$b)"
expect_equal reorder "$(findings padded push,$a pop,$a)"

memory() {
	findings plain --memory pebs "$@"
}
hitm=mem=load-hitm,addr
expect_equal 'false:hitm:head:tail separate' \
	"$(memory produce+0,$a,$hitm=rings consume+0,$b,$hitm=rings+8)"
annotate --advise
expect_match '^False sharing: '
expect_equal 'true:hitm:head:head none' "$(memory produce+0,$a,$hitm=rings produce+0,$b,$hitm=rings)"
expect_equal 'false:hitm:count:count none' "$(memory bump+0,$a,$hitm=slots bump+0,$b,$hitm=slots+8)"
expect_match 'Align each of these variables or elements to 64 bytes'
expect_equal 'false:addresses:head:tail separate' \
	"$(memory produce+0,$a,mem=load-l3,addr=rings consume+0,$b,mem=load-l3,addr=rings+8)"
expect_equal none "$(memory produce+0,$a,$hitm=rings consume+0,$b,$hitm=rings+72)"
expect_equal none "$(memory produce+0,$a,mem=load-l1,addr=rings consume+0,$b,mem=load-l1,addr=rings+8)"

# The remedy must hold wherever an instance starts, not only where this one did.
expect_equal 'false:hitm:near:far separate' \
	"$(memory set_near+0,$a,$hitm=rings+16 set_far+0,$b,$hitm=rings+24)"
expect_match 'Put 56 bytes of padding before far'
expect_match 'far __attribute__\(\(aligned\(64\)\)\)'
