# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For tests that compare our text with that of upstream perf.
require_upstream

# same_text ARGUMENT...: both print the same, which is left in ./ours. The closing tip is each
# tool's own.
same_text() {
	"$PERF_UPSTREAM" "$@" 2>/dev/null | grep -v '^# (' >theirs
	"$PERF" "$@" | grep -v '^# (' >ours
	diff -u theirs ours || fail "perf $* differs from upstream's"
}
