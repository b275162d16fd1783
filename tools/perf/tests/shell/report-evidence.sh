#!/bin/bash
# report -s evidence parts facts, guesses and unknowns
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

build program "$FIXTURES/guesses.c"
generate program kind_of+0,count=50 size_of+0,count=30 untyped+0,count=20
run "$PERF" report --stdio -s evidence,type
expect_match '^ +50.00% +fact: variable +struct base'
expect_match '^ +30.00% +guess: [a-z_]+ +struct file'
expect_match '^ +20.00% +unknown: [a-z_]+ +\(unknown\)'
