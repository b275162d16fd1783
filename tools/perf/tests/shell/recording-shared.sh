#!/bin/bash
# Recordings: files from real hardware have their listed samples
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require_shared

checked=0
while IFS=$'\t' read -r file samples object object_samples _; do
	run "$PERF" script -f -i "$SHARED/recordings/$file" -G --no-itrace -F tid,ip,dso
	expect_equal "$file: $samples" "$file: $(wc -l <out)"
	expect_no_match 'damaged|cut short|malformed|unknown kind' err
	if [ "$object" != - ]; then
		expect_equal "$file: $object_samples" "$file: $(grep -cF "/$object)" out)"
	fi
	checked=$((checked + 1))
done < <(grep -v '^#' "$SHARED/recordings/MANIFEST.tsv")
((checked > 0)) || fail "the manifest lists no recording"

run "$PERF" script -f -i "$SHARED/recordings/linuxtracepoints/perf.data"
expect_match 'sched:sched_switch: prev_comm=perf prev_pid=2384 prev_prio=120 prev_state=D ==> '
