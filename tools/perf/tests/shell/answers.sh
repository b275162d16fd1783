#!/bin/bash
# Lines of source get their own answers, on each architecture, compiler and optimisation level
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require python3 gcc

python3 -m answers -v

# The harness must notice both an access that is missing and a field that is not expected.
cat >untrue.c <<'EOF'
#include "cases.h"
long untrue(struct item *p) { return p->weight; } /* expect: load struct item.key */
EOF
run_fails python3 -m answers --on 'gcc O2' untrue.c
expect_match 'untrue: WRONG struct item.weight; unmet: load struct item.key'
