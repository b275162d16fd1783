#!/bin/bash
# Recordings: upstream perf reads the same samples
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require cc zstd
require_upstream
run_python_tests recording.upstream
