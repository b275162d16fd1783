#!/bin/bash
# perf script: fields, filters and types
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require cc objdump
run_python_tests recording.fields
