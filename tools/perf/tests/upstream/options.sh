#!/bin/bash
# Each option of upstream perf is ours too, or is refused with its reason
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require_upstream
for command in annotate diff mem report script test; do
	words=("$command")
	[ "$command" != mem ] || words+=(report)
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
expect_no_match . problems
