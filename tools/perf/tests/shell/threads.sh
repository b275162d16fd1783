#!/bin/bash
# The answers for every instruction of a library do not depend on the number of threads
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_base_library lib.so
"$ROOT/scripts/make-recording" perf.data lib.so all
for jobs in 1 2 5; do
	run "$PERF" report --stdio -s symoff,typeoff,srcline -j $jobs
	cat out err >$jobs.txt
done
expect_match 'struct option_parser \+0 \(usage\)' 1.txt
expect_same 1.txt 2.txt
expect_same 1.txt 5.txt
