#!/bin/bash
# TUI: a resize that comes between drawing and waiting for a key is not lost
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/tmux.sh"

cc -shared -fPIC -o resize-late.so "$TESTS/fixtures/tui/resize-late.c"
"$ROOT/scripts/make-recording" perf.data "$WORKLOADS/datatype" add_up
start "ASAN_OPTIONS=\$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=./resize-late.so \
	'$PERF' annotate --data-type=order"
sees '^.{29}…'
quits q q
