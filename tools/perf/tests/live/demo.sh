#!/bin/bash
# The demo finds its slow field in timer samples
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

# Only on x86 is it known where timer samples land.
require_x86_host
run "$ROOT/scripts/demo" "$PERF" demo.data
expect_no_match GENERATED
grep -m 1 -E '^ +[0-9.]+%' out >top
expect_match 'struct order \+0x40 \(quantity\)' top
