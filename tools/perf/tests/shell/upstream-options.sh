#!/bin/bash
# Each option of upstream perf is ours too, or gets a message that we lack it
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require_upstream
for command in annotate diff mem report script test; do
	for option in $("$PERF_UPSTREAM" "$command" -h 2>&1 |
		grep -oP '^ {4}(\K-\w(?=,)|    \K--[\w-]+)|(?<=^ {4}-\w, )--[\w-]+'); do
		# The mistake that follows keeps the command from running.
		"$PERF" "$command" "$option" --mistake --mistake >out 2>err || true
		grep -E "(unknown|ambiguous) (option|switch)" err | grep -v mistake |
			sed "s/^/$command: /" || true
	done
done >problems
expect_no_match . problems
