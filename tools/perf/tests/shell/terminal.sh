#!/bin/bash
# The pager, colour and ~/.perfconfig, on a terminal and in a pipe
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require script
"$ROOT/scripts/make-recording" perf.data "$WORKLOADS/datatype" add_up
export TERM=xterm PERF_PAGER='sed s/^/paged:/' SHELL=/bin/sh
red=$'\e\\[31m'

on_terminal() {
	run script --quiet --return --command "$(printf '%q ' "$PERF" "$@")" /dev/null
}

for command in 'report --stdio -s typeoff' 'annotate --stdio --data-type'; do
	read -ra words <<<"$command"
	on_terminal "${words[@]}"
	expect_match '^paged:.*quantity'
	expect_match "$red"
	NO_COLOR=1 on_terminal --no-pager "${words[@]}"
	expect_match quantity
	expect_no_match "paged:|$red"

	run "$PERF" "${words[@]}"
	expect_no_match "paged:|$red"
	run "$PERF" "${words[@]}" --stdio-color always
	expect_match "$red"
done

cat >.perfconfig <<'CONFIG'
[color]
	ui = never
[pager]
	report = false
[report]
	sort_order = typecln
[annotate]
	show_nr_samples = true
CONFIG
on_terminal report --stdio
expect_match 'struct order: cache-line 1'
expect_no_match "paged:|$red"
on_terminal --paginate report --stdio -s typeoff
expect_match '^paged:.*quantity'
run "$PERF" annotate --stdio --data-type
expect_match '^ Samples +offset'
