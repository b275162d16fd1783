#!/bin/bash
# A row's address is the sampled one, even if an earlier sample returns there
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

cat >clear.s <<'END'
	.type memset, @function
memset:	movb %sil, (%rdi)
	ret
	.size memset, . - memset
	.globl clear
	.type clear, @function
clear:	call memset
	ret
	.size clear, . - clear
END
build clear clear.s -nostdlib -static-pie -Wl,-e,clear
# The caller is known from an LBR call stack in one process, and from a call chain in another.
wanted=$(python3 - <<'END'
from perfdata import Binary, Branch, Recording
from perfdata.events import BRANCH_CALL_STACK

recording = Recording()
lbr = recording.add_event("cycles:pp", branch_sample_type=BRANCH_CALL_STACK)
chains = recording.add_event("instructions:pp")
one = recording.map(Binary("clear"))
other = recording.map(Binary("clear"), pid=7, bias=0x7000000)
call = Branch(one.at("clear"), one.at("memset"))
recording.sample(lbr, call.target, callers=[], branches=[call])
recording.sample(chains, other.at("memset"), pid=7, callers=[other.at("clear+5")])
recording.sample(lbr, one.at("clear+5"), callers=[], branches=[])
recording.write("perf.data")
print(hex(one.at("clear+5")))
END
)
for keys in addr,symoff addr,symoff,type; do
	for graph in none graph; do
		run "$PERF" report --stdio --no-children -g $graph -s $keys
		expect_match "% +$wanted +\[\.\] clear\+0x5"
	done
done
