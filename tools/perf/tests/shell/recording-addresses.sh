#!/bin/bash
# Recordings: data addresses from the registers of timer samples, against a stepped run
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require clang ld.lld {x86_64,aarch64,powerpc64le}-linux-gnu-gcc qemu-{x86_64,aarch64,ppc64le}
run_python_tests recording.addresses
