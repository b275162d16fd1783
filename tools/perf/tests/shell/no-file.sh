#!/bin/bash
# Every view takes samples and callers in code that no file has: BPF, a JIT's, a bare kernel's
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
mkdir -p root/tmp
echo '7f0000001000 100 memcpy' >root/tmp/perf-4242.map
printf 'ffffffff81000000 T %s\n' _text memcpy >kallsyms
python3 - <<'END'
import os

from perfdata import Binary, Recording, RecordType, data_source
from perfdata.records import Misc, padded

BPF, KERNEL, JIT, NOWHERE = 0xffffffffc0000000, 0xffffffff81000000, 0x7f0000001000, 0x5000
os.makedirs("root" + os.getcwd())
os.link("shop", "root" + os.path.abspath("shop"))
recording = Recording()
events = recording.add_event("cpu-clock"), recording.add_event("cpu/mem-loads/pp")
load = recording.map(Binary("shop")).at("get_price")
recording.mmap("[kernel.kallsyms]_text", KERNEL, 4096, KERNEL, -1, time=0)
recording.mmap("//anon", JIT, 4096, JIT)
recording.record(RecordType.KSYMBOL, recording.pack("QIHH", BPF, 64, 1, 0) + padded("bpf_prog_1_filter"),
                 Misc.KERNEL)
places = BPF, KERNEL, JIT, NOWHERE, load
for ip in places:
    for other in places:
        callers = [other + 4] if other < 2**63 or ip >= 2**63 else []
        recording.sample(events[0], ip, callers=callers, regs=dict.fromkeys((*range(9), *range(16, 24)), other))
        recording.sample(events[1], ip, callers=callers, addr=other, weight=9, data_src=data_source("load-ram"))
recording.write("perf.data")
END

while read -r -a words; do
	run "$PERF" "${words[@]}" --symfs root --kallsyms kallsyms </dev/null
	[ -s out ] || fail "no output from ${words[*]}"
done <<'END'
report -s srcline,srcfile,symoff,owner,path,evidence --inline -g folded,srcline
report -s typeoff --children --json -g graph
report --pprof -
report --explain get_price
mem report -s symbol_daddr,dso_daddr,dcacheline,typeoff
mem report -D -T
annotate --code-with-type --insn-stat -l
annotate --layout --advise --type-stat --insn-stat
annotate --json --advise
annotate --html -
script -F +addr,+srcline,+insn,+insnlen,+disasm,+typeoff,+owner,+path --inline
diff -s sym,typeoff perf.data perf.data
END
run "$PERF" --debug type-profile report -s sym,type -g none
expect_match '20.00% +\[k\] bpf_prog_1_filter +\(unknown\)'
expect_match 'bpf_prog_1_filter: the kernel made this code' err
