#!/bin/bash
# report -s evidence parts facts, guesses and unknowns, and advice owns up to a guess
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

build program "$FIXTURES/guesses.c"
generate program kind_of+0,count=50 size_of+0,count=30 untyped+0,count=20
run "$PERF" report --stdio -s evidence,typeoff
expect_match '^ +50.00% +fact: variable +struct base \+0 \(kind\)'
expect_match '^ +30.00% +guess: [a-z_]+ +struct file \+0x[0-9a-f]+ \((size|mode)\)'
expect_match '^ +20.00% +unknown: [a-z_]+ +\(unknown\)'

generate program size_of+0,count=30
annotate --advise
expect_match '^Note: This advice rests on a guess'
annotate --advise --json
expect_equal 'reorder True' "$(query "top['advice']['kind'], top['advice']['is_guess']")"
generate program size_of+0,tid=11,cpu=0,count=20,addr=0x7100 add_user+0,tid=12,cpu=1,count=20,addr=0x7108 \
	size_of+0,tid=11,cpu=0,count=20,addr=0x7100
annotate --advise --json
expect_equal True "$(query "top['advice']['sharing'][0]['is_guess']")"
expect_match 'rest on a guess'
