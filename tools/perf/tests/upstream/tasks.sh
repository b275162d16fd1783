#!/bin/bash
# --tasks, --mmaps, --show-task-events and --show-mmap-events print upstream's text
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require_upstream

# same FILTER COMMAND...: both print the same lines that FILTER matches, and some.
same() {
	"$PERF_UPSTREAM" "${@:2}" 2>/dev/null | grep -E "$1" >theirs
	"$PERF" "${@:2}" 2>/dev/null | grep -E "$1" >ours
	diff -u theirs ours || fail "perf ${*:2} differs from upstream's"
}

record -N -d -e cpu-clock:u sh -c '/bin/true; /bin/true; exec /bin/true'
same PERF_RECORD script --show-task-events --show-mmap-events
same PERF_RECORD script --show-task-events -F comm,pid,tid,time --ns
same . report --tasks

echo "upstream marks private mappings as shared, and keeps those from before an exec"
record -N -e cpu-clock:u /bin/true
"$PERF_UPSTREAM" report --mmaps | grep -v vdso | sed -E 's/ (r..)s / \1p /' >theirs
"$PERF" report --mmaps | grep -v vdso >ours
expect_match libc ours
expect_same theirs ours
