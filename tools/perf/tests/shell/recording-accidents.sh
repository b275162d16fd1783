#!/bin/bash
# Recordings: damaged files and changed binaries
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require cc strip zstd fakeroot
run_python_tests recording.accidents
