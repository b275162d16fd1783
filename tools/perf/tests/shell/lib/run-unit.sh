#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Runs one unit test program in the folder and environment that shell tests get.
. "$(dirname "$0")/common.sh"

[ -x "$1" ] || fail "$1 is not built: run make check"
"$1" | tee tap
expect_match '^# Totals: pass:[1-9].* skip:0 ' tap
