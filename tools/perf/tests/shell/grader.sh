#!/bin/bash
# scripts/accuracy tells a right field from a wrong one
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require python3 gcc pahole

cat >pair.c <<'EOF'
struct pair { long first, gap, second; };
__attribute__((noipa)) long second(struct pair *p) { return p->second; }
int main(void) { static struct pair p; return second(&p); }
EOF
gcc -O2 -g -dP "-B$ROOT/scripts/measure/assembler/" -o pair pair.c
python3 -m measure.extract pair

run "$ROOT/scripts/accuracy" --perf "$PERF" ./pair
expect_match ' 1 accesses +right 100.00%'

cat >misleading-perf <<EOF
#!/bin/sh
"$PERF" "\$@" | sed 's/struct pair +0x10/struct pair +0x8/'
EOF
chmod +x misleading-perf
run "$ROOT/scripts/accuracy" --perf misleading-perf --show wrong ./pair
expect_match 'second.*struct pair \+0x8'
expect_match 'wrong 100.00%'

run_fails "$ROOT/scripts/accuracy" nonsense
expect_match 'there is no row nonsense' err
