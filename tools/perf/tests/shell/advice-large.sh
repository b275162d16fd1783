#!/bin/bash
# Advice counts right for a type with many hot members or many hot functions
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

# wide COUNT: one function reads so many members, each on a line of its own.
wide() {
	{
		echo 'struct wide {'
		seq "$1" | sed 's/.*/long hot&; char cold&[56];/'
		echo '}; long read_all(volatile struct wide *p) { long sum = 0;'
		seq "$1" | sed 's/.*/sum += p->hot&;/'
		echo 'return sum; } int main(void) { return 0; }'
	} >wide.c
	build wide wide.c -O1
	generate wide read_all
	annotate --advise --json
}
wide 320
expect_equal '320.0 40.0 40' "$(query "top['advice']['lines_before'], top['advice']['lines_after'],
	len({each['offset'] // 64 for each in top['advice']['members'] if 'hot' in each['path']})")"
wide 600
expect_match 'too many members to weigh'

# Each of 100 functions walks an array for a member of its own. None of those members is cold.
{
	echo 'struct row { long first;'
	seq 100 | sed 's/.*/char used&;/'
	echo 'char cold[3988]; long last; };'
	echo 'long walk_ends(struct row **r, long i) { return r[i]->first + r[i]->last; }'
	{ echo first && seq -f used%g 100; } | sed 's/.*/long walk_&(struct row *r, long i) { return r[i].&; }/'
	echo 'int main(void) { return 0; }'
} >rows.c
build rows rows.c
mapfile -t places < <(seq -f walk_used%g,count=5 100)
generate rows walk_first,count=500 "${places[@]}"
annotate --advise --json
expect_equal none "$(query "top['advice']['kind']")"
generate rows walk_first,count=500
annotate --advise --json
expect_equal split "$(query "top['advice']['kind']")"
generate rows walk_ends,count=250 "${places[@]}"
annotate --advise --json
expect_match 'The figures are for the code with 50% of its samples'
