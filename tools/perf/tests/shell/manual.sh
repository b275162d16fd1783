#!/bin/bash
# Each command's man page has all of its options, and each link to the manual leads to a page or heading
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

# expect_documented PAGE [COMMAND...]
expect_documented() {
	local page=$ROOT/Documentation/man/$1.md

	[ -f "$page" ] || fail "$page is missing"
	run "$PERF" "${@:2}" --list-opts
	for option in $(<out); do
		grep -Eq -e "--(no-)?${option#--}([^a-z-]|$)" "$page" || echo "$1 lacks $option"
	done
}

expect_documented perf-datatype >problems
expect_match --no-pager
run "$PERF" --list-cmds
expect_match '\<report\>'
for command in $(<out); do
	case $command in
	help | version) expect_documented perf-datatype "$command" ;;
	*) expect_documented "perf-datatype-$command" "$command" ;;
	esac
	[ "$command" = help ] || expect_match '^--[a-z]'
done >>problems

"$TESTS/manual-links.py" "$ROOT" >>problems
expect_no_match . problems
