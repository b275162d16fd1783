#!/bin/bash
# Work that takes over a second shows its progress, on a terminal only
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/tmux.sh"

"$ROOT/scripts/make-recording" --form pipe perf.data "$WORKLOADS/datatype" add_up

# The reader waits for the rest of a pipe, and so cannot say how far it is, until ./go appears.
slowly='{ head -c -8 perf.data; until [ -e go ]; do sleep 0.05; done; tail -c 8 perf.data; }'
start "$slowly | '$PERF' report -i - --stdio -s typeoff >report.txt"
sees '^Reading samples: [0-9]+ s$'
touch go
sees '^exit 0$'
expect_no_match 'Reading samples'
expect_match 'struct order \+0x40 \(quantity\)' report.txt

{ head -c -8 perf.data && sleep 1.3 && tail -c 8 perf.data; } | run "$PERF" report -i - --stdio
expect_no_match . err
