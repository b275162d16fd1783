#!/bin/bash
# TUI: the remedies come first, and `r` shows them again
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require tmux
. "$TESTS/shell/lib/annotate.sh"
. "$TESTS/shell/lib/remedies.sh"
. "$TESTS/shell/lib/tmux.sh"

build program "$SOURCES/programs.c" -pthread
advise 'hot_pointers:state:500:heap + 128 * pick(1 << 20)'
start "'$PERF' annotate --data-type"
sees "1\. Prefetch 'struct task'" '__builtin_prefetch'
press q
sees '^>.*struct task'
press r
sees "1\. Prefetch 'struct task'"
quits q q
