#!/bin/bash
# top follows a running process, and leaves no recorder behind
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require tmux pgrep
record -e cpu-clock:u true
gcc -O2 -g -o phases "$TESTS/fixtures/report/phases.c"
./phases &
target=$!
cleanup() {
	kill "$target" 2>/dev/null
	tmux -S "$SCRATCH/tmux" kill-server 2>/dev/null
}
TOP=("$PERF" top -e cpu-clock:u -p "$target" -d 0.1 -s typeoff)

# soon COMMAND...: wait until it holds.
soon() {
	for _ in {1..600}; do
		if "$@"; then return; fi
		sleep 0.1
	done
	fail "never: $*"$'\n'"$(tail -n 30 out)"
}
has_recorder() { pgrep -f -- "record -o - .*--pid $target\\b" >/dev/null; }
has_no_recorder() { ! has_recorder; }
shows() {
	tmux -S "$SCRATCH/tmux" capture-pane -p >out
	grep -Eq -e "$1" out
}
press() { tmux -S "$SCRATCH/tmux" send-keys "$@"; }

for signal in TERM KILL HUP; do
	echo "SIG$signal"
	: >out # the background job may empty it too late, and the last output would pass for its own
	"${TOP[@]}" --stdio >out &
	soon grep -q 'struct early +0x8 (first)' out
	has_recorder
	kill -$signal $!
	wait $! || true
	soon has_no_recorder
done

echo "a reader that goes away"
{ "${TOP[@]}" || true; } | head -n 1 >/dev/null
soon has_no_recorder

echo "the TUI"
tmux -S "$SCRATCH/tmux" new-session -d -x 100 -y 20 "${TOP[*]}; echo status \$?; read -r line"
soon shows 'struct early \+0x8 \(first\)'
press f
soon shows "Annotate type: 'struct early'"
press q p
soon shows 'Paused; p resumes'
press p
soon shows 'p pause'
press q
soon shows '^status 0'
has_no_recorder

echo "older samples fade, and the target's end is the end"
: >out
"${TOP[@]}" -E 1 >out &
soon grep -q 'struct early' out
kill -USR1 "$target"
soon grep -Eq '(9[5-9]|100)\...%  struct late \+0x10 \(second\)' out
kill -USR2 "$target"
wait $!
expect_equal 1 "$(grep -o '^# Samples\|%  ' out | uniq -c | awk '$2 == "%" { print $1 }' | sort -u)"

echo "failures"
run_fails "$PERF" top -s type -e no-such-event -p $$
expect_match '^Error: perf record failed' err
expect_match no-such-event err
