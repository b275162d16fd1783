#!/bin/bash
# The demo shows its slow field where recording is not possible
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

mkdir refusing
printf '#!/bin/sh\necho not permitted >&2\nexit 1\n' >refusing/perf
chmod +x refusing/perf
run env PATH="$PWD/refusing:$PATH" "$ROOT/scripts/demo" "$PERF" demo.data
expect_match 'GENERATED'
grep -m 1 -E '^ +[0-9.]+%' out >top
expect_match 'struct order \+0x40 \(quantity\)' top
expect_match "Annotate type: 'struct order'"
