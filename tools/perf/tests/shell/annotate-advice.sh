#!/bin/bash
# annotate --advise proposes declarations that compile, or says why not
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

require g++ clang

# advise SOURCE COMPILER [FLAG...]: sample every instruction of its walk functions, and check.
advise() {
	local source=$1 places types

	shift
	"$@" -O2 -g -w -o program "$source"
	mapfile -t places < <(nm program | sed -n 's/.* T \(walk.*\)/\1,count=20/p')
	generate program "${places[@]}"
	annotate --data-type='*' --advise --json
	types=$(python3 "$FIXTURES/check_advice.py" "$source" out "$@")
	echo "$types"
}

python3 "$FIXTURES/random_structs.py" 1 60 >random.c
for compiler in gcc clang; do
	changed=$(advise "$PWD/random.c" $compiler)
	((changed >= 30)) || fail "$compiler: advice for only $changed of 60 random structs"
done
expect_equal 2 "$(advise "$FIXTURES/classes.cc" g++)"
for compiler in gcc clang; do
	expect_equal 16 "$(advise "$FIXTURES/alignments.c" $compiler)"
	expect_no_match '"declaration": null'
done
for compiler in g++ clang++; do
	expect_equal 10 "$(advise "$FIXTURES/alignments.cc" $compiler -std=c++20)"
	expect_match '\[\[no_unique_address\]\] struct empty middle;'
done
expect_equal 6 "$(advise "$FIXTURES/layouts.c" gcc)"

order() {
	annotate --data-type="$1" --advise --json
	query "*(each['path'] for each in top['advice']['members'])"
}
expect_equal 'object_kind object_marks text_next cold colder' "$(order text)"
expect_equal tail "$(order mixed | awk '{ print $NF }')"

# One load takes every sample, yet the other field must come with it.
annotate --data-type=apart --json
load=$(query "top['members'][2]['instructions'][0]['address']")
generate program "$load,count=50"
expect_equal 'apart_next weight cold colder' "$(order apart)"
annotate --advise
expect_match '^Cache lines touched per visit: 2.00 before, 1.00 after\. Size: 256 bytes'
expect_match 'walk_apart: apart_next, weight$'
expect_match '^/\* for .*layouts.c:[0-9]+ \*/$'
expect_match 'may be fixed by an ABI'
expect_no_match guess
expect_match 'uses 16 of 256 bytes'

generate program "$load,count=5"
annotate --advise
expect_match '^No change worth making: it has too few samples'
generate program --memory pebs "$load,count=50,mem=load-l1"
annotate --advise
expect_match '^No change worth making: L1 and L2 already serve 100%'
generate program --memory pebs "$load,count=50,mem=load-ram"
annotate --advise
expect_match '^Reorder'
expect_no_match 'do not show cache misses'
