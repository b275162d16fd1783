# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Every shell test starts by sourcing this. It then runs in an empty folder of its own, away from
# the user's settings and caches, and fails at the first command that fails.
set -euo pipefail

# The test starts again under a time limit, which ends its children too. `timeout` leaves the
# terminal's process group, where Ctrl-C would miss it, so it is told when its parent ends.
if [ "${PERF_TEST_TIMER:-}" != $PPID ]; then
	PERF_TEST_TIMER=$$ exec setpriv --pdeathsig TERM \
		timeout --kill-after=10 "${PERF_TEST_SECONDS:-600}" bash "$0" "$@"
fi

TESTS=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
ROOT=$(realpath "$TESTS/../../..")
PERF=$(realpath "${PERF:-$ROOT/tools/perf/perf}")
WORKLOADS=$(dirname "$PERF")/workloads
PROBES=$(dirname "$PERF")/probes
SHARED=$(realpath -m "$ROOT/../shared")
SCRATCH=$(mktemp -d -t perf-test.XXXXXX)
export TESTS ROOT PERF WORKLOADS PROBES SHARED SCRATCH

readonly EXIT_SKIP=2 EXIT_SANITIZER=99 EXIT_USAGE=129
export ASAN_OPTIONS=exitcode=$EXIT_SANITIZER TSAN_OPTIONS=exitcode=$EXIT_SANITIZER
export UBSAN_OPTIONS=exitcode=$EXIT_SANITIZER:print_stacktrace=1

# Compilers keep their caches and toolchains; perf gets a home with no settings and no ~/.debug.
export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
export HOME=$SCRATCH DEBUGINFOD_CACHE_PATH=$SCRATCH/.debuginfod LC_ALL=C.UTF-8
export PYTHONPATH=$ROOT/scripts:$TESTS PYTHONDONTWRITEBYTECODE=1
unset PERF_TEST_TIMER DEBUGINFOD_URLS PERF_CONFIG PERF_PAGER PAGER NO_COLOR
# Programs such as rustc would look for make's job server, whose descriptors are closed here.
unset MAKEFLAGS MFLAGS MAKELEVEL

skipped=false

# A test that starts a server or the like defines cleanup() to stop it.
finish() {
	local status=$?

	if declare -F cleanup >/dev/null; then cleanup || true; fi
	rm -rf "$SCRATCH"
	# Many programs exit with 2 when they fail, and that must not pass for a skip.
	if ((status == EXIT_SKIP)) && ! $skipped; then status=1; fi
	exit "$status"
}
trap finish EXIT
trap 'echo "${0##*/}: out of time, or stopped, in: $BASH_COMMAND" >&2; exit 1' TERM
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
cd "$SCRATCH"

fail() {
	echo "${0##*/}:${BASH_LINENO[-2]}: $*" >&2
	exit 1
}

# require COMMAND...: fail unless all are installed.
require() {
	for command; do
		command -v "$command" >/dev/null ||
			fail "$command is not installed; scripts/packages.txt lists what the tests need"
	done
}

# require_shared: the only way to skip. Other people's recordings cannot be part of the checkout.
require_shared() {
	[ ! -d "$SHARED" ] || return 0
	echo "there is no ../shared, which holds third-party recordings"
	skipped=true
	exit $EXIT_SKIP
}

require_x86_host() {
	[ "$(uname -m)" = x86_64 ] || fail "this test needs an x86-64 machine"
}

# require_upstream: for tests/upstream.
require_upstream() {
	[ -x "${PERF_UPSTREAM:-}" ] ||
		fail "PERF_UPSTREAM does not name an upstream perf; make check-upstream builds one"
}

# require_feature NAME: fail unless `perf version --build-options` has it on.
require_feature() {
	[[ $("$PERF" version --build-options) == *" $1: [ on"* ]] || fail "perf is built without $1"
}

# record ARGUMENT...: `perf record`, for tests/live.
record() {
	"$PERF" record -q "$@" ||
		fail "perf record failed; it needs linux-perf, and kernel.perf_event_paranoid at 2 or less"
}

# run_python_tests MODULE: its unittest cases must all run, and pass.
run_python_tests() {
	python3 -m unittest "$1" 2>&1 | tee unittest.log
	expect_match '^Ran [1-9]' unittest.log
	expect_match '^OK$' unittest.log
}

# run COMMAND...: it must succeed. Its stdout is left in ./out, and its stderr in ./err.
run() {
	"$@" >out 2>err || fail "exit status $? from: $*"$'\n'"$(cat err)"
}

# run_fails COMMAND...: like run, but it must refuse: neither succeed nor crash.
run_fails() {
	local status=0

	"$@" >out 2>err || status=$?
	if ((status == 0 || (status >= EXIT_SANITIZER && status != EXIT_USAGE))); then
		fail "exit status $status from: $*"$'\n'"$(cat err)"
	fi
}

# expect_match REGEX [FILE]: an extended regular expression; the file defaults to ./out.
expect_match() {
	grep -Eq -e "$1" "${2:-out}" || fail "no /$1/ in ${2:-out}:"$'\n'"$(head -n 60 "${2:-out}")"
}

expect_no_match() {
	[ -e "${2:-out}" ] || fail "${2:-out} does not exist"
	! grep -E -e "$1" "${2:-out}" || fail "unexpected /$1/ in ${2:-out}"
}

# expect_equal EXPECTED ACTUAL
expect_equal() {
	[ "$1" = "$2" ] || fail "expected '$1', got '$2'"
}

# expect_same EXPECTED_FILE ACTUAL_FILE
expect_same() {
	diff -u "$1" "$2" || fail "$1 and $2 differ"
}
