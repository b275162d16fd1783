#!/bin/bash
# Recordings: upstream perf reads the same samples
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require cc zstd
require_upstream
python3 -m unittest recording.upstream
