#!/bin/bash
# The text, layout, JSON, HTML, report, pprof and TUI give each field the same samples
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"
. "$TESTS/shell/lib/tmux.sh"

build fields "$FIXTURES/fields.c"
generate fields get_next+0,count=41,period=3 get_y+0,count=23 get_pair+0,count=7,period=5 \
	set_count+0,count=12 add_count+0,count=5 get_level+0,count=2 get_value+0,count=53 \
	get_untyped+0,count=19 twice+0,count=31
printf '%s\n' 'count 17' 'first 7' 'level 2' 'next 41' 'value 53' 'y 23' >expected

# agrees FORMAT FILE
agrees() {
	sed -i -E 's/:[0-9]+;/;/' out
	python3 "$FIXTURES/read_counts.py" "$@" >actual
	expect_same expected actual
}

annotate --data-type -n
agrees tree out
annotate --layout -n
agrees tree out
annotate --json
expect_equal 193 "$(query "sum(each['counts'][0]['samples']
	for each in doc['types'] + doc['pseudo_types'])")"
agrees annotate-json out
annotate --html page.html
agrees html page.html
run "$PERF" report --stdio -F sample,typeoff -s typeoff
agrees report out
run "$PERF" report --json -s typeoff
agrees report-json out
run "$PERF" report --pprof profile.pb.gz
agrees pprof profile.pb.gz

# Shares go by period: 200 of 303.
share='66\.01'
annotate --layout
expect_match "'struct node'.* $share% of the profile"
annotate --json
expect_match "\"percent\": $share,"
expect_match "struct node</code> <small>$share%" page.html
run "$PERF" report --stdio -s type
expect_match "$share% +struct node"

start "'$PERF' annotate --data-type -n"
sees '^> +90 .*struct node'
press Enter E
sees "$share% of the profile" 'cold3;' 'depth;'
cp out screens
press q Down Enter
sees ' value;'
cat screens >>out
sed -i 's/^>/ /' out
agrees tree out
