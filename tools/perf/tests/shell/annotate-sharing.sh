#!/bin/bash
# annotate --advise tells false sharing from true sharing, and from none
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

build plain "$FIXTURES/threads.c" -fno-toplevel-reorder
build padded "$FIXTURES/threads.c" -DPADDED

verdict() {
	annotate --advise --json
	query "*(':'.join([each['kind'], each['proof'], *(side['field'] for side in each['sides'])])
		for each in top['advice']['sharing']), top['advice']['kind']"
}
# findings BINARY [OPTION...] SAMPLE...: give the last two twice, so that the threads take turns.
findings() {
	generate "$@" "${@: -2}"
	verdict
}
# Leaves the text in ./out, on one line.
advise() {
	annotate --advise
	tr -s '\n ' ' ' <out >joined
	mv joined out
}
a=tid=11,cpu=0,count=20 b=tid=12,cpu=1,count=20
head=addr=rings tail=addr=rings+8 limit=addr=rings+16

# With no addresses the threads may have an instance each, so nothing is found and nothing padded.
for pair in "produce+0,$a consume+0,$b" "produce+0,$a produce+0,$b" "push,$a pop,$b"; do
	# shellcheck disable=SC2086
	expect_equal none "$(findings plain $pair)"
	advise
	expect_match 'Only data addresses can tell .* --user-regs'
	expect_no_match 'padding|aligned'
done
for pair in "read_head+0,$a read_limit+0,$b" "produce+0,$a consume+0,$a" "count_hit,$a count_miss,$b"; do
	# shellcheck disable=SC2086
	expect_equal none "$(findings plain $pair)"
	expect_no_match 'Only data addresses'
done
# Padding that may keep threads apart stays, though it would go if there were one thread.
expect_equal none "$(findings padded push,$a pop,$b)"
expect_equal reorder "$(findings padded push,$a pop,$a)"
expect_equal none "$(findings plain bump_own,$a bump_own,$b)"
expect_equal split "$(findings plain bump_own,$a bump_own,$a)"

expect_equal 'false:addresses:head:tail separate' "$(findings plain produce+0,$a,$head consume+0,$b,$tail)"
python3 "$FIXTURES/check_advice.py" "$FIXTURES/threads.c" out gcc >/dev/null
expect_equal '0 64' "$(query "*(each['offset'] for each in top['advice']['members'][:2])")"
advise
expect_match 'Suspected false sharing: thread 11 .*writes head \(\+0\) while thread 12 .*writes tail'
expect_match 'on one cache line of rings\.'
expect_match 'Put 56 bytes of padding before tail'
expect_no_match 'Only data addresses'

expect_equal 'false:addresses:head:limit separate' "$(findings plain produce+0,$a,$head read_limit+0,$b,$limit)"
in_work() {
	objdump --disassemble=work plain | sed -n "s/^ *\([0-9a-f]*\):.*lock $1.*/0x\1/p" | head -n 1
}
expect_equal 'false:addresses:head:tail separate' \
	"$(findings plain "$(in_work add),$a,$head" "$(in_work xor),$b,$tail")"
expect_equal 'true:addresses:head:head none' "$(findings plain produce+0,$a,$head produce+0,$b,$head)"
expect_equal 'true:addresses:head:head none' "$(findings plain produce+0,$a,$head read_head+0,$b,$head)"
# Only the loads of the other thread's field are sampled. The code shows the stores beside them.
findings plain push+0,$a,$tail pop+0,$b,$head >verdict
expect_match 'false:addresses:head:tail .*separate' verdict

expect_equal none "$(findings plain read_head+0,$a,$head read_limit+0,$b,$limit)"
expect_equal none "$(findings plain produce+0,$a,$head consume+0,$a,$tail)"
expect_equal none "$(findings plain produce+0,$a,$head consume+0,$b,addr=rings+72)"
expect_equal none "$(findings plain produce+0,$a,$head consume+0,pid=7,cpu=1,count=20,$tail)"
expect_equal none "$(findings plain produce+0,$a,addr=0x7000 consume+0,pid=7,cpu=1,count=20,addr=0x7008)"
expect_match 'Several processes .* record with .-d'
expect_equal none "$(findings padded produce+0,$a,$head consume+0,$b,addr=rings+128)"
# One thread passed the object on to the other.
generate plain produce+0,$a,$head consume+0,$b,$tail
expect_equal none "$(verdict)"
# A thread that looks now and then does not make the other's samples count.
generate plain produce+0,$a,count=500,$head read_limit+0,$b,count=1,$limit produce+0,$a,count=500,$head
expect_equal none "$(verdict)"
# On one CPU the line does not move.
expect_equal 'false:addresses:head:tail none' "$(findings plain produce+0,$a,$head consume+0,$b,cpu=0,$tail)"
expect_match 'They ran on one CPU'

memory() {
	findings plain --memory pebs "$@"
}
hitm=mem=load-hitm,addr
expect_equal 'false:hitm:head:tail separate' \
	"$(memory produce+0,$a,$hitm=rings consume+0,$b,$hitm=rings+8)"
advise
expect_match ' False sharing: .* 80 HITM samples'
expect_equal 'true:hitm:head:head none' "$(memory produce+0,$a,$hitm=rings produce+0,$b,$hitm=rings)"
expect_equal 'false:hitm:count:count none' "$(memory bump+0,$a,$hitm=slots bump+0,$b,$hitm=slots+8)"
expect_match 'writes count \(\+0\) of slots while'
expect_match 'Align each of these variables or elements to 64 bytes'
expect_equal 'false:hitm:of_thread:of_thread none' \
	"$(memory count_own+0,$a,$hitm=0x7000 count_own+0,$b,$hitm=0x7008)"
expect_equal 'false:addresses:head:tail separate' \
	"$(memory produce+0,$a,mem=load-l3,$head consume+0,$b,mem=load-l3,$tail)"
expect_equal 'false:addresses:head:tail separate' \
	"$(memory produce+0,$a,mem=load-lfb,$head consume+0,$b,mem=load-lfb,$tail)"
expect_equal none "$(memory produce+0,$a,$hitm=rings consume+0,$b,$hitm=rings+72)"
expect_equal none "$(memory produce+0,$a,mem=load-l1,$head consume+0,$b,mem=load-l1,$tail)"
expect_equal none "$(memory produce+0,$a,count=1,mem=load-ram,$head produce+0,$a,mem=load-l1,$head consume+0,$b,mem=load-l1,$tail)"

# One HITM is reported, but is no reason to make every instance larger.
expect_equal 'false:hitm:head:tail none' \
	"$(memory consume+0,$b,count=1,$hitm=rings+8 produce+0,$a,count=1,$hitm=rings \
		produce+0,$a,count=500,addr=rings+64 produce+0,$a,count=500,addr=rings+64)"
expect_match 'too rare in this recording'

memory count_total+0,$a,$hitm=hit_total read_size_limit+0,$b,$hitm=size_limit >/dev/null
expect_equal 'hit_total size_limit' "$(query "*(each['variable'] for each in top['advice']['sharing'][0]['sides'])")"
expect_match 'writes hit_total while thread 12 .* reads size_limit'
expect_match 'Align both hit_total and size_limit to 64 bytes'

# The remedy must hold wherever an instance starts, not only where this one did.
expect_equal 'false:hitm:near:far separate' \
	"$(memory set_near+0,$a,$hitm=rings+16 set_far+0,$b,$hitm=rings+24)"
expect_match 'Put 56 bytes of padding before far'
expect_match 'far __attribute__\(\(aligned\(64\)\)\)'

scenario() {
	python3 "$FIXTURES/sharing_scenarios.py" plain "$1"
	verdict
}
for name in shared_mapping physical_addresses kernel_memory idle_tasks; do
	expect_equal 'false:addresses:head:tail separate' "$(scenario $name)"
done
for name in private_mapping other_files per_cpu_data phases; do
	expect_equal none "$(scenario $name)"
done
for rows in shared_mapping:1 private_mapping:2; do
	scenario "${rows%:*}" >/dev/null
	run "$PERF" report --stdio -s dcacheline
	expect_equal "${rows#*:}" "$(grep -c '% .* 0x00007f000000[18]000$' out)"
done
# The same addresses in two recordings are two runs.
generate plain --memory pebs produce+0,$a,$hitm=rings
mv perf.data first.data
generate plain --memory pebs consume+0,$b,$hitm=rings+8
annotate --advise -i first.data -i perf.data
expect_no_match 'sharing'
