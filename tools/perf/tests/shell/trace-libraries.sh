#!/bin/bash
# Branch traces: a build without libipt or OpenCSD names the package, and one with them decodes
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require python3

# check FORMAT FEATURE: a recording with one ordinary sample, and an empty trace.
check() {
	python3 - "$1" "$PERF" <<-'END'
		import sys
		from perfdata import Binary
		from trace_maker.container import Setup, TraceRecording

		recording = TraceRecording(Setup(sys.argv[1]), Binary(sys.argv[2]))
		recording.sample(recording.add_event("cycles"), 0x1234)
		recording.write("perf.data")
	END
	if [[ $("$PERF" version --build-options) == *" $2: [ on"* ]]; then
		run "$PERF" script -F ip
		expect_match '^ +1234$'
	else
		run_fails "$PERF" script
		expect_match "perf.data has an? .* trace.*install $2-dev.*--no-itrace" err
	fi
	run "$PERF" script --no-itrace -F ip
	expect_match '^ +1234$'
}

check pt libipt
check etm libopencsd
