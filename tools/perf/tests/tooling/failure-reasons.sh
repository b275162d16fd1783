#!/bin/bash
# The manual lists every reason for an unknown type, every kind of evidence and every pseudo type
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

# expect_listed SOURCE REGEX PAGE: each name that REGEX finds in SOURCE has a row in PAGE.
expect_listed() {
	local name names

	mapfile -t names < <(tr -s '\n\t' ' ' <"$ROOT/tools/perf/util/$1" | grep -oP "$2" | grep -vx none)
	((${#names[@]} > 5)) || fail "too few names found in $1"
	for name in "${names[@]}"; do
		grep -qF "\`$name\`" "$ROOT/Documentation/$3" || fail "$3 lacks $name"
	done
}

expect_listed failure.c '\[FAILURE_\w+\] = \{ "\K\w+' guide/unknown-types.md
expect_listed access.c '\[EVIDENCE_\w+\] = \{ "\K\w+' guide/unknown-types.md
expect_listed types/registry.c 'PSEUDO\(PSEUDO_\w+, "\K[^"]+' guide/types.md
