#!/bin/bash
# The build names a missing library and its package
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require make
run_fails make -C "$ROOT" O="$PWD/build" CPPFLAGS='-nostdinc -I.'
expect_match 'Missing <Zydis/Zydis.h>, from the Debian package libzydis-dev'
expect_match 'Install libdw-dev .*make deps' err
expect_no_match 'libipt|opencsd' err
[ ! -e build ] || fail 'it went on to build'
