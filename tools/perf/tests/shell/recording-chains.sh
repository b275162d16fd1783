#!/bin/bash
# Recordings: call chains at every instruction of a run, against its true stacks
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require {x86_64,aarch64,powerpc64le}-linux-gnu-gcc qemu-{x86_64,aarch64,ppc64le}
run_python_tests recording.chains
