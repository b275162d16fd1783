#!/bin/bash
# Branch traces: real Intel PT packets and LBR stacks
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require_shared
quipper=$SHARED/recordings/quipper

# One sample's newest branch, as upstream's brstack has it, is from ...3695 to ...310a in 10 cycles.
run "$PERF" report -i "$quipper/perf.data.branch-4.14" --stdio --branch-history
expect_match '^ +---0x78e42940310a$'
expect_match '^ +0x78e429403695 \(cycles:10\)$'

# The programs that this traced are not public, so only its packets, times and threads are checked.
# The time is the one that upstream perf works out from the TSC, TMA and MTC packets.
require_feature libipt
run "$PERF" script -i "$quipper/perf.data.intel_pt-4.14" --itrace=be --ns -F comm,tid,cpu,time,event,ip,addr
expect_match '^ +perf +3174 \[003\] +641\.256845844: +branches: +0 => ffffffffb960d302$'
expect_match '^ +echo +3174 \[000\] .* branches:'
expect_equal 15 "$(grep -c cycles: out)"
expect_match 'code 5: Failed to get instruction'
expect_no_match 'code [^5]:'
expect_match 'cannot be followed through ld-2.23.so' err
