#!/bin/bash
# Every view marks the samples whose type is a guess, and no others
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

require jq go tmux
build program "$FIXTURES/guesses.c"
generate program kind_of+0,count=50 size_of+0,count=30 untyped+0,count=20
CLOSING='^# The data type is a guess for 30 of 100 samples \(30.0%\)'

echo "upstream's text has one closing line"
for view in 'report -s type' 'annotate --data-type' 'annotate --code-with-type' 'annotate --layout'; do
	read -ra words <<<"$view"
	run "$PERF" "${words[@]}"
	expect_equal 1 "$(grep -Ec "$CLOSING" out)"
	run "$PERF" "${words[@]}" -q
	expect_no_match "$CLOSING"
done
run "$PERF" diff -s type perf.data perf.data
expect_match 'a guess for 60 of 200 samples'
for view in 'report -s sym' 'report -s type -S kind_of' 'annotate --data-type=base' annotate; do
	read -ra words <<<"$view"
	run "$PERF" "${words[@]}"
	expect_no_match '^#.* guess|\[guess'
done

echo "marks"
annotate --layout
expect_match 'size; /\* guessed \*/'
expect_match 'kind;$'
annotate --code-with-type
expect_match 'data-type: struct file \+0x100 \(size\) \[guess\]'
expect_match 'data-type: struct base \+0 \(kind\)$'
run "$PERF" script -F ip,typeoff
expect_equal 30 "$(grep -c '(size) \[guess\]$' out)"
expect_equal 30 "$(grep -c guess out)"
run "$PERF" annotate --html -
expect_match '<code>size</code> <span class="guessed">guessed'
expect_match '<code>kind</code><td'
expect_match 'For 30 of them the type is a guess'

echo "JSON and pprof"
run "$PERF" report --json -s typeoff
expect_equal '[["kind",0],["size",30],[null,0]]' "$(jq -c '[.rows[] | [.field, .counts[0].guessed]]' out)"
expect_equal 30 "$(jq '.events[0].guessed' out)"
annotate --json
expect_equal '[0,30]' "$(jq -c '[.types[].counts[0].guessed_period]' out)"
run "$PERF" diff --json -s type perf.data perf.data
expect_equal 60 "$(jq '[.comparisons[].rows[].counts[].guessed] | add' out)"
run "$PERF" report --pprof profile.pb.gz
run go tool pprof -top -tagfocus=guess=. profile.pb.gz
expect_match 'accounting for 30, 30.00% of 100 total'

echo "the TUI"
cleanup() { tmux -S "$SCRATCH/tmux" kill-server; }
# sees REGEX: wait for the newest window to show it, and leave the screen in ./out.
sees() {
	for _ in {1..300}; do
		tmux -S "$SCRATCH/tmux" capture-pane -p >out
		if grep -Eq -e "$1" out; then return; fi
		sleep 0.1
	done
	expect_match "$1"
}
tmux -S "$SCRATCH/tmux" new-session -d -x 120 -y 30 "$PERF" report -s sym,dso,type
sees 'struct file \[guessed\]$'
expect_match 'struct base$'
tmux -S "$SCRATCH/tmux" new-window "$PERF" report -s dso,type -H
sees 'program \[30% guessed\]$'
tmux -S "$SCRATCH/tmux" new-window "$PERF" annotate --data-type
sees '0x[0-9a-f]+ +struct file \[guessed\]$'
tmux -S "$SCRATCH/tmux" send-keys Down Enter
sees 'size; \[guessed\]$'
tmux -S "$SCRATCH/tmux" send-keys Enter
sees '\(size\) \[guess\]'
