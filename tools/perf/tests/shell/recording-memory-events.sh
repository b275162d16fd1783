#!/bin/bash
# Recordings: PEBS, IBS and Arm SPE
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require cc
run_python_tests recording.memory
