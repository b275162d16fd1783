#!/bin/bash
# Recordings: time order, processes, maps and memory use
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require cc zstd /usr/bin/time
run_python_tests recording.processes
