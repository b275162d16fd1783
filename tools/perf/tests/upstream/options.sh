#!/bin/bash
# Each option, key and field of upstream perf is ours too, or is refused with its reason
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require_upstream
for command in annotate diff mem report script test top; do
	words=("$command")
	[ "$command" != mem ] || words+=(report)
	[ "$command" != top ] || words+=(-s type)
	mapfile -t options < <("$PERF_UPSTREAM" "$command" -h 2>&1 |
		grep -oP '^ {4}(\K-\w(?=,)|    \K--[\w-]+)|(?<=^ {4}-\w, )--[\w-]+')
	((${#options[@]} > 5)) || fail "upstream's $command lists too few options"
	for option in "${options[@]}"; do
		# The mistake that follows keeps the command from running. It may be taken for a value.
		run_fails "$PERF" "${words[@]}" "$option" --mistake --mistake
		head -n 1 err >message
		grep -Eq -e 'mistake|left out here: |only its --no- form' message ||
			{ [ "$command" = test ] && grep -q 'upstream perf' message; } ||
			echo "$command $option: $(cat message)"
	done
done >problems

# Likewise each sort key of report, and each field of script.
names() { "$PERF_UPSTREAM" "$1" -h 2>&1 | tr '\n\t' '  ' | grep -oP "$2" | tr , ' '; }
read -ra keys < <(names report 'sort by key\(s\):\K[\w ]+')
read -ra fields < <(names script 'Fields: \K[\w,-]+')
((${#keys[@]} > 50 && ${#fields[@]} > 30)) || fail "upstream lists too few keys or fields"
for line in "${keys[@]/#/report -s }" "${fields[@]/#/script -F +}"; do
	read -r command option name <<<"$line"
	run_fails "$PERF" "$command" "$option" "$name" -i absent </dev/null
	grep -Eq 'absent: cannot open|left out here: ' err || echo "$line: $(head -n 1 err)"
done >>problems
expect_no_match . problems
