#!/bin/bash
# Branch traces: --itrace, --call-trace, --graph-function and the trace fields of perf script
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
# shellcheck source=lib/trace.sh
. "$TESTS/shell/lib/trace.sh"

build_traced etm
make_trace ete perf.data -- ./walk 2

script() {
	run "$PERF" script "$@"
}

script
expect_match '^ +walk +4242 \[000\] +1\.[0-9]{6}: +1 branches:u: +[0-9a-f]+ main\+0x[0-9a-f]+ \(.*/walk\) => +[0-9a-f]+ audit\+0x0 \(.*/walk\)$'

kinds() {
	script --itrace="$1" -F flags
	sed 's/^ *//; s/ *$//' out | sort -u | paste -sd,
}
expect_equal 'call,jcc,jmp,return,tr end  int,tr end  syscall,tr strt jmp' "$(kinds b)"
expect_equal 'call,tr end  int,tr end  syscall' "$(kinds c)"
expect_equal 'return,tr strt jmp' "$(kinds r)"

# The kind and indented name of each line, from the depth of the first.
show_calls() {
	script "$@" -F-comm,-tid,-cpu,-time,-dso
	sed -E 's/ +$//; s/ {16}( *[^ ]*)$/\1/' out
}
show_calls --call-ret-trace --graph-function tail_call,audit >calls
cat >expected <<-END
	  call                  tail_call
	  call                      fibonacci
	  call                          fibonacci
	  return                        fibonacci
	  call                          fibonacci
	  return                        fibonacci
	  return                    fibonacci
	  call                      fibonacci
	  return                    fibonacci
	  return                fibonacci
	  call                  audit
	  return                audit
END
expect_same expected calls

# After the longjmp, the call is one deeper than the instance of descend() that called setjmp.
show_calls --call-trace --graph-function descend >calls
expect_equal descend "$(head -n 1 calls)"
expect_match '^ {12}fibonacci$' calls
expect_no_match 'tail_call' calls
script --call-trace
expect_match $'^ +walk +4242 \\[000\\] +1\\.[0-9]{9}: \\(.*/walk *\\)\t {16}audit +$'

script --itrace=i1il2 -F ip,sym,symoff,brstacksym -S audit
expect_match ' audit\+0x0 *main\+0x[0-9a-f]+/audit\+0x0/[^ ]* [^ ]+/main\+[^ ]* $'
script --insn-trace -S tail_call
expect_match 'tail_call\+0x.* insn: 00 02 1f d6$'
script --insn-trace=disasm -F+insnlen -S tail_call
expect_match $'ilen: 4\t\tbr +x16$'
script --itrace=e
expect_match 'has no instruction trace errors' err

run "$PERF" report --stdio --itrace=i1il4 --branch-history -s sym -S audit -g folded,0
expect_match '% audit walk\.c:[0-9]+;main walk\.c:[0-9]+;'

refuses() {
	run_fails "$PERF" script "${@:2}"
	expect_match "$1" err
}
refuses 'the letters are i, b, c' --itrace=i1iK
refuses "upstream's 'w' is not supported" --itrace=w
refuses "after 'g' must be from 1 to 1024" --itrace=ig1025
refuses 'too large' --itrace=i99999999999999999999
refuses "they need 'i'" --itrace=bg
refuses 'need a trace with timestamps' --itrace=GZ
refuses 'no trace in perf.data enters nowhere' --graph-function nowhere
refuses 'has no samples' --no-itrace

"$ROOT/scripts/make-recording" plain.data walk main
script -i plain.data --itrace=i1i
expect_match 'plain.data: it has no trace to decode' err

mv walk elsewhere
script --itrace=be
expect_match '^ instruction trace error type 1 time 1\.[0-9]{9} cpu 0 pid 4242 tid 4242 ip 0x[0-9a-f]+ code 5: Failed to get instruction$'
expect_match 'the trace cannot be followed through walk: .*/walk' err
