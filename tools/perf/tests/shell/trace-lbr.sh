#!/bin/bash
# LBR: call-stack mode, --stitch-lbr and --branch-history
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

require gcc python3
gcc -O2 -o walk "$TESTS/fixtures/trace/walk.c"

python3 - <<'END'
from perfdata import Binary, Branch, Feature, Recording
from perfdata.events import BRANCH_CALL_STACK, BRANCH_HW_INDEX

REGISTERS, KERNEL = 4, 0xffffffff81000000

recording = Recording()
cycles = recording.add_event("cycles:pp", branch_sample_type=BRANCH_CALL_STACK | BRANCH_HW_INDEX)
recording.features[Feature.CPU_PMU_CAPS] = (recording.pack("I", 1) + recording.string("branches")
                                            + recording.string(str(REGISTERS)))
walk = recording.map(Binary("walk"))
recording.fork(4242, 4243)


def sample(calls, kept=REGISTERS, ip=walk.at("audit"), callers=(), tid=4242):
    """Call number N is from main+N. The ring holds the innermost few."""
    branches = [Branch(walk.at("main") + call, walk.at("descend")) for call in calls[::-1][:kept]]
    recording.sample(cycles, ip, tid=tid, callers=callers, branches=branches,
                     hw_index=(len(calls) - 1) % REGISTERS)


sample([1, 2, 3])
sample([1, 2, 3, 4, 5, 6])
sample([9, 9, 3, 4, 5, 6], tid=4243)
sample([1, 2, 3, 4, 5, 6, 7, 8])
sample([1, 2, 3, 4, 5, 6], kept=2)
sample([9, 9, 9, 9, 9, 6, 7, 8])
sample([1], ip=KERNEL, callers=[KERNEL + 8, walk.at("audit")])
recording.write("stacks.data")

recording = Recording()
cycles = recording.add_event("cycles:pp")
walk = recording.map(Binary("walk"))
for turns, missed in ((3, True), (5, False), (2, False), (1, False)):
    loop = Branch(walk.at("audit+9"), walk.at("audit+2"), missed, cycles=2 * turns)
    call = Branch(walk.at("descend+1"), walk.at("audit"), cycles=7)
    recording.sample(cycles, walk.at("audit+4"), callers=[walk.at("main+5")],
                     branches=[loop] * turns + [call])
recording.write("history.data")
END

chains() {
	run "$PERF" script -i stacks.data -F ip,sym,symoff "$@"
	sed -E 's/^\s*[0-9a-f]+ //; s/main\+0x//; s/\+0x0//' out | awk -v RS= '{ $1 = $1; print }' |
		paste -sd,
}
expect_equal 'audit 3 2 1,audit 6 5 4 3,audit 6 5 4 3,audit 8 7 6 5,audit 6 5,audit 8 7 6 9,[unknown] [unknown] audit 1' \
	"$(chains)"
# Another thread's calls, and a ring whose oldest call differs, lengthen nothing.
expect_equal 'audit 3 2 1,audit 6 5 4 3 2 1,audit 6 5 4 3,audit 8 7 6 5 4 3 2 1,audit 6 5 4 3 2 1,audit 8 7 6 9,[unknown] [unknown] audit 1' \
	"$(chains --stitch-lbr)"
run "$PERF" report -i stacks.data --stdio --stitch-lbr --no-children -s sym -g folded,0,count
expect_match '^1 audit(;main){8}$'

# The loop shows once, with its rate of prediction and its mean cycles.
run "$PERF" report -i history.data --stdio --branch-history -g folded,0,count
expect_match '^4 audit \+2 \(predicted:75\.0%\);audit \+9 \(cycles:5\);audit \+0;descend \+1 \(cycles:7\);main \+5$'

run "$PERF" script -i history.data --stitch-lbr
expect_match 'history.data: --stitch-lbr has nothing to stitch' err
"$ROOT/scripts/make-recording" plain.data walk main
run_fails "$PERF" report -i plain.data --stdio --branch-history
expect_match 'plain.data has no branch stacks' err

# A sample in memset takes its type from the caller, which the LBR names by its call instruction.
require_x86_host
gcc -O2 -g -fno-builtin -nostdlib -static -Wl,-e,clear -o clear -x c - <<'END'
struct page { long words[64]; };
void *memset(void *to, int byte, unsigned long size);
asm(".globl memset; .type memset, @function; memset: movb $0, (%rdi); ret; .size memset, . - memset");
long clear(struct page *page) { memset(page, 0, sizeof(*page)); return 1; }
END
python3 - <<'END'
from perfdata import Binary, Branch, Recording
from perfdata.events import BRANCH_CALL_STACK

recording = Recording()
cycles = recording.add_event("cycles:pp", branch_sample_type=BRANCH_CALL_STACK)
clear = recording.map(Binary("clear"))
text = next(each for each in clear.binary.loads if each.flags & 1)
call = next(at for at in clear.instructions("clear")
            if clear.binary.data[at - text.address + text.offset] == 0xe8)
recording.sample(cycles, clear.at("memset"), callers=[], branches=[Branch(call, clear.at("memset"))])
recording.write("memset.data")
END
run "$PERF" report -i memset.data --stdio -s type -g none
expect_match '100\.00% +struct page'
