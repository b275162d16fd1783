#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Runs one unit test program in the folder and environment that shell tests get.
. "$(dirname "$0")/common.sh"

[ -x "$1" ] || skip "not built: run make check"
"$1" | tee tap
if grep -q '^# Totals: pass:0 fail:0' tap; then
	skip "$(grep -m 1 -o 'SKIP.*' tap)"
fi
