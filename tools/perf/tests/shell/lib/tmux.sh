# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A terminal of the test's own, to run the TUI in.
require tmux

readonly POLL_SECONDS=0.05 PATIENCE_SECONDS=${PERF_TEST_PATIENCE:-60}

terminal() { tmux -u -f /dev/null -S "$SCRATCH/tmux" "$@"; }
cleanup() { terminal kill-server 2>/dev/null; }
press() { terminal send-keys "$@"; }

# The selected row is the one in reverse video; it gets a ">" in front.
capture() {
	terminal capture-pane -p -e | sed -E $'s/^(\e\\[[0-9;]*m)*\e\\[(0;)?7m/>/; s/\e\\[[0-9;]*m//g' >out
}

# sees REGEX...: wait until the screen, left in ./out, has them all.
sees() {
	local pattern deadline=$((SECONDS + PATIENCE_SECONDS))

	capture
	for pattern; do
		until grep -Eq -e "$pattern" out; do
			((SECONDS < deadline)) || expect_match "$pattern"
			sleep $POLL_SECONDS
			capture
		done
	done
}

# start COMMAND_LINE: the shell stays afterwards, to show the exit status.
start() {
	terminal respawn-pane -k "cd '$PWD'; trap : INT; $1; echo \"exit \$?\"; exec cat"
}

quits() {
	press "$@"
	sees '^exit 0$'
}

terminal new-session -d -x 110 -y 40 cat
terminal set-option -g default-shell /bin/sh
