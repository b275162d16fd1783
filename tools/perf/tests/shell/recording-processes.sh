#!/bin/bash
# Recordings: time order, processes, maps and memory use
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require cc zstd
[ -x /usr/bin/time ] || skip "GNU time is not installed"
python3 -m unittest recording.processes
