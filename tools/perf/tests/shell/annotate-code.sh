#!/bin/bash
# annotate: the text and flags of annotated code
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require x86_64-linux-gnu-gcc python3

generate() { "$ROOT/scripts/make-recording" "$@"; }

x86_64-linux-gnu-gcc -nostdlib -static -Wl,-Ttext=0x401000,-Tdata=0x402000 \
	"$TESTS/fixtures/code/x86.s" -o program
generate perf.data program _start+5,count=3,period=10 _start+9,period=70 leaf+0,period=100

run "$PERF" annotate --stdio _start
cat >expected <<'EOF'
 Percent |	Source code & Disassembly of program for cycles:pp (4 samples, percent: local period)
-----------------------------------------------------------------------------------------------------
         : 0      0x401000 <_start>:
    0.00 :   401000:       testq   %rdi, %rdi
    0.00 :   401003:       je      0x401019 <_start+0x19>
   30.00 :   401005:       movq    8(%rdi), %rdi
   70.00 :   401009:       lock addl $1, (%rdi, %rsi, 4)
    0.00 :   40100e:       callq   0x40101a <leaf>
    0.00 :   401013:       jne     0x401005 <_start+0x5>
    0.00 :   401015:       callq   *%rax
    0.00 :   401017:       jmp     0x40101a <leaf>
    0.00 :   401019:       retq
EOF
expect_same expected out

run "$PERF" annotate --stdio2
expect_match "^Samples: 5  of event 'cycles:pp', .*Event count \(approx.\): 200, \[percent: local period\]$"
cat >expected <<EOF
_start() $PWD/program
Percent        testq %rdi,%rdi
             ↓ je    19
  30.00   5:   movq  8(%rdi),%rdi
  70.00        lock  addl  \$1,(%rdi, %rsi, 4)
             → callq leaf
             ↑ jne   5
             → callq *%rax
             → jmp   leaf
         19: ← retq
EOF
sed -n 2,11p out >actual
expect_same expected actual
expect_match 'incq .*\(%rip\) +# 0x402000 <counter>$'
expect_match '↓ (notrack +)?jmpq? +\*%rax$'

figure_of_load() {
	run "$PERF" annotate --stdio "$@" _start
	awk '/401005:/ { print $1 }' out
}
expect_equal 75.00 "$(figure_of_load --percent-type local-hits)"
expect_equal 15.00 "$(figure_of_load --percent-type global-period)"
expect_equal 60.00 "$(figure_of_load --percent-type global-hits)"
expect_equal 3 "$(figure_of_load -n)"
expect_equal 30 "$(figure_of_load --show-total-period)"

run "$PERF" annotate --stdio -M intel --asm-raw _start
expect_match '401005: +48 8b 7f 08 +mov +rdi, qword ptr \[rdi \+ 8\]$'
run "$PERF" annotate --stdio --stdio-color always _start
expect_match $'\e\\[31m +70.00\e'

printf '[annotate]\n\tuse_offset = false\n\tshow_nr_jumps = true\n\tdisassembler_style = intel\n' >config
PERF_CONFIG=config run "$PERF" annotate --stdio2 _start
expect_match ' 1 401005: +mov +rdi,qword'
expect_match '↑ jne +401005$'

# The limit chooses functions, not lines.
generate two.data program _start+5,count=9 leaf+0
run "$PERF" annotate --stdio -i two.data --percent-limit 20
expect_match '<_start>:'
expect_no_match '<leaf>:'
run_fails "$PERF" annotate --stdio -i two.data --percent-limit 95
expect_match 'lower --percent-limit' err

run "$PERF" annotate --stdio -n -i perf.data -i two.data _start
expect_match '^ +12 : +401005:'

# A group is shown side by side, and other events one after the other unless --group is given.
samples=('_start+5,count=3' '_start+9' '_start+9,event=1')
generate group.data program -e cycles:pp -e instructions:pp --group "${samples[@]}"
generate apart.data program -e cycles:pp -e instructions:pp "${samples[@]}"
run "$PERF" annotate --stdio -i group.data
expect_match 'for anon group \{ cycles:pp, instructions:pp \} \(4 samples'
expect_match '^ +25.00 +100.00 : +401009:'
run "$PERF" annotate --stdio -i apart.data
expect_equal 2 "$(grep -c 'Source code & Disassembly' out)"
run "$PERF" annotate --stdio2 -i apart.data --group
expect_match '^ +25.00 +100.00 +lock'

run_fails "$PERF" annotate --stdio -M masm
expect_match 'neither intel nor att' err
run_fails "$PERF" annotate --stdio --percent-type local
expect_match 'local-period' err
run_fails "$PERF" annotate --stdio --prefix-strip 1
expect_match 'needs --prefix' err
run_fails "$PERF" annotate --stdio absent
expect_match 'passes the filters' err

# Without a terminal, --tui says so and prints text.
run "$PERF" annotate --tui _start
expect_match 'needs a terminal' err
expect_match '<_start>:'

rm program
run_fails "$PERF" annotate --stdio
expect_match "$PWD/program" err
