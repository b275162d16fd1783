#!/bin/bash
# CoreSight: true stacks and exact counts, through exceptions, context switches and gaps
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=lib/trace.sh
. "$TESTS/shell/lib/trace.sh"

build_traced etm
check_whole_run etm
check_scenarios
