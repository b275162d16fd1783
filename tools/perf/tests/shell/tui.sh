#!/bin/bash
# TUI: from types to fields to code and back, in tmux
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require tmux python3 x86_64-linux-gnu-gcc powerpc64le-linux-gnu-gcc
. "$TESTS/shell/lib/tmux.sh"

perf="'$PERF'"

x86_64-linux-gnu-gcc -O2 -g "$TESTS/fixtures/code/list.c" -o program
"$ROOT/scripts/make-recording" perf.data program -e cycles:pp -e faults walk,count=2,callers=main+9 \
	heavy+0,count=30,callers=walk+9:main+9 main+0,event=1

echo "types, fields, accesses, code, and back"
start "$perf annotate --data-type"
sees "of event 'cycles:pp'" '^>.* 0x28 +struct node' '\(no memory access\)'
press Enter
sees "Annotate type: 'struct node'" '^>.* 0x20 .*long int weight;' '^\+.* cold \{\.\.\.\};' 'hottest in heavy'
expect_no_match rarely_used
press / rarely Enter
sees '^>.*rarely_used;' 'No samples'
press Enter
sees 'No sampled code'
press e
sees '^>\+.* cold \{\.\.\.\};'
press L
sees '^Layout' 'cache ?line'
press q A
sees "Advice for 'struct node'" 'Reorder|No change'
press q H t t
sees '^> +32 +0x20 .*weight;'
press t Enter
sees "Accesses to 'struct node' hot.weight" '^>.* load +heavy\+0x0 +hot.weight +list.c:17' ' walk\+0x.* list.c:24'
press Down x
sees '^Evidence' 'struct node'
press q Enter
sees '^walk  /' '^>.*\*.*# data-type: struct node \+0x20 \(hot.weight\)' 'Follow the list'

echo "search, jumps and calls"
press / '↑' Enter
sees '^>.*└──j' '┌─→'
press Enter
sees '^>.*│ *[0-9a-f]+: '
press BSpace
sees '^>.*└──j'
press / callq Enter Enter
sees '^heavy  /' '^> *100.00 '
press Enter
sees "Annotate type: 'struct node'"
press q q
sees '^walk  /' '^>.*→ callq +heavy'
press / absent Enter
sees 'Not found: absent'
press s T P
sees 'Printed to walk.annotation'
expect_no_match 'Follow the list|data-type'
expect_match '→ callq +heavy' walk.annotation
press P
sees 'walk.annotation is there already'

echo "help and resizing"
press h
sees '^Help' 'Follow a jump or a call'
press q
terminal resize-window -x 30 -y 8
sees '^Samples.*…$' '^>.*callq'
terminal resize-window -x 2 -y 2
press PageDown Home
terminal resize-window -x 110 -y 40
sees 'percent: local period' '\(1/[0-9]+\)$'
press Left
sees '^Accesses to'
press Left Left Tab
sees "of event 'faults'"
quits q

echo "annotate"
start "$perf annotate"
sees '^heavy  /' '^> *100.00 '
press '>'
sees '^walk  /'
press '>'
sees '^main  /' "of event 'faults'"
quits q
start "$perf annotate walk"
sees '^walk  /'
press / callq Enter Enter
sees '^heavy  /' '^> *100.00 '
quits q q
start "$perf annotate absent"
sees 'absent' '^exit 1$'

echo "report"
start "cat perf.data | $perf report --no-children -s sym,dso -i -"
sees '^>[-+] +[0-9.]+% +\[\.\] (heavy|walk) '
press C / heavy Enter +
sees '^>- .* heavy' '% walk$' '% main$'
press Down Down a
sees '^walk  /'
press q Up Up m
sees '^>  Annotate heavy'
press Enter
sees '^heavy  /'
press q k
sees 'DSO: the kernel' '\(0/0\)'
press Enter a Escape
sees '\] heavy '
press L 101 Enter
sees 'not a percentage'
press i
sees '^Header information' 'cycles:pp'
quits q q
start "$perf report -S heavy"
sees "of event 'cycles:pp'"
press Tab
sees "^Samples: 0 +of event 'faults'"
quits q
start "$perf report -H -s type,typeoff"
sees '^>?- .*struct node' 'struct node \+0x20 \(hot.weight\)'
press / '(next)' Enter
sees 'Filter: \(next\)' 'struct node$' '^>.*\(next\)'
expect_no_match hot.weight
press / Enter
sees 'hot.weight'
press / '(next)' Enter f
sees '^>.*struct node\* next;'
press Enter
sees '^walk  /' '^>.*\(next\)'
press C-c
sees '^exit [0-9]+$'

echo "text, where it is asked for or the terminal can do no more"
for command in "$perf report --stdio" "TERM=dumb $perf report"; do
	start "PERF_PAGER=cat $command -s sym -g none"
	sees '^# Children' '^exit 0$'
done

echo "powerpc's indirect branches"
powerpc64le-linux-gnu-gcc -nostdlib -static "$TESTS/fixtures/code/powerpc.s" -o branches
"$ROOT/scripts/make-recording" perf.data branches _start+0
start "$perf annotate"
sees '^>.*↓ bctr'
press Enter
sees 'target is unknown'
press Down Down
sees '^>.*→ bctrl' 'h help'
press Enter
sees 'target is unknown'
quits q
