#!/bin/bash
# Recordings: every form, byte order and kind of event
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require cc zstd
run_python_tests recording.formats
