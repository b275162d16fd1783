#!/bin/bash
# annotate --data-type prints each type's member tree, and obeys its flags
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

generate_fields
annotate --data-type
sed "s|$PWD/||; s/\t/<tab>/" out >actual
cat >expected <<'EOF'
Annotate type: 'struct node' in fields (100 samples):
============================================================================
 Percent     offset       size  field
  100.00          0       0x80  struct node<tab> {
   40.00          0        0x8      struct node*<tab>next;
    0.00        0x8        0x1      unsigned int<tab>kind:3;
    0.00        0x8        0x1      unsigned int<tab>level:7;
    0.00        0xa        0xa      char[]<tab>name;
    4.00       0x18        0x8      union <tab> {
    0.00       0x18        0x8          long int<tab>whole; /* also touched by 4.00% */
    0.00       0x18        0x8          long int<tab>other; /* also touched by 4.00% */
                                    };
   20.00       0x20        0xc      struct <tab>place {
    0.00       0x20        0x4          int<tab>depth;
   20.00       0x24        0x8          point<tab>at {
    0.00       0x24        0x4              int<tab>x;
   20.00       0x28        0x4              int<tab>y;
                                        };
                                    };
   10.00       0x2c       0x18      point[]<tab>corners {
    0.00       0x2c        0x4          int<tab>x;
   10.00       0x30        0x4          int<tab>y;
                                    };
    0.00       0x48        0x8      (function_type)*<tab>visit;
    0.00       0x50        0x8      long int<tab>cold1;
    0.00       0x58        0x8      long int<tab>cold2;
    0.00       0x60        0x8      long int<tab>cold3;
    6.00       0x68        0x8      long int<tab>first;
    0.00       0x70        0x8      long int<tab>second; /* also touched by 6.00% */
   20.00       0x78        0x4      int<tab>count;
                                };

Annotate type: 'struct leaf' in fields (50 samples):
============================================================================
 Percent     offset       size  field
  100.00          0        0x8  struct leaf<tab> {
  100.00          0        0x8      long int<tab>value;
                                };

EOF
expect_same expected actual
expect_match '20 of 200 samples' err
annotate --data-type -q
expect_equal '' "$(cat err)"

shown() {
	annotate "$@"
	sed -n "s/^Annotate type: '\([^']*\)'.*(\(.*\) samples.*/\1 \2/p" out | paste -sd,
}
for name in node 'struct node' node_t 'no*'; do
	expect_equal 'struct node 100' "$(shown --data-type="$name")"
done
expect_equal 'struct node 20' "$(shown --data-type -s get_y)"
expect_equal 'struct leaf 50' "$(shown --data-type get_value)"
expect_equal 'struct node 200,struct leaf 100' "$(shown --data-type -i perf.data -i perf.data)"
expect_equal 'struct leaf 50' "$(shown --data-type=leaf --percent-limit 30)"
expect_equal 'struct node 100' "$(shown --data-type --percent-limit 30)"
expect_match 'next;'
expect_no_match 'count;|cold1'

annotate --data-type -n
expect_match '^ +40 +0 +0x8 .*next;'
annotate --data-type --show-total-period
expect_match '^      Period     offset'
run_fails "$PERF" annotate --data-type -n --show-total-period
run_fails "$PERF" annotate --data-type --asm-raw
expect_match 'asm-raw is for annotated code' err

printf '[annotate]\n\tshow_nr_samples = true\n' >.perfconfig
annotate --data-type
expect_match '^ Samples '
annotate --data-type --show-total-period
expect_match '^ +Period '
rm .perfconfig

annotate --data-type --stdio-color always
expect_match $'\e''\[31m +40.00'

annotate --data-type --type-stat --insn-stat
expect_match '^total 10, ok 8 \(80.0%\), bad 2 \(20.0%\)$'
expect_match '^         1 : no_mem_ops$'
expect_match '^ +75.00% ok +variable '
expect_match '^ +15.00% bad no_mem_ops '
expect_match '^  mov +: +6 +1$'

# With nothing to show, it says why and fails.
run_fails "$PERF" annotate --data-type=laef
expect_equal '25.00% struct leaf' "$(sed -n 2p err | xargs)"
run_fails "$PERF" annotate --data-type --percent-limit 90
expect_match "the hottest, 'struct node', has 50.00%" err
run_fails "$PERF" annotate --data-type -s twice
expect_match 'no memory access' err
build bare "$FIXTURES/fields.c" -g0
generate bare get_next+0
run_fails "$PERF" annotate --data-type --json
expect_match 'bare.*debug info' err
expect_equal '' "$(cat out)"

# Events are shown in turn, or side by side.
generate fields -e cycles:pp -e faults -e instructions:pp get_next+0,count=3 get_y+0,event=2
expect_equal 'struct node 3,struct node 1' "$(shown --data-type)"
expect_equal 'struct node 4' "$(shown --data-type --group)"
expect_match '^  100.00    0.00    0.00 .*next;'
annotate --data-type --group --skip-empty
expect_match '^ event\[1\] = instructions:pp$'
expect_match '^  100.00    0.00          0 .*next;'

generate fields --memory pebs get_next+0,count=6,mem=load-l1,weight=10 \
	get_next+0,count=3,mem=load-ram,weight=300 get_next+0,mem=load-hitm,weight=140 \
	set_count+0,count=2,mem=store-l1 add_count+0,mem=load-l1-locked,weight=20
annotate --data-type --show-memory
expect_match 'Loads  Stores Atomics Latency     >L2    HITM     offset'
expect_match ' 10 +0 +0 +110 +40.0% +1 +0 +0x8 .*next;'
expect_match ' 0 +2 +1 +20 +0.0% +0 +0x78 .*count;'

generate fields -e cpu-clock get_next
annotate --data-type
expect_match '^# These figures are time'
