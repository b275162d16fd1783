# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Every shell test starts by sourcing this. It then runs in an empty folder of its own, away from
# the user's settings and caches, and fails at the first command that fails.
set -euo pipefail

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
unset DEBUGINFOD_URLS PERF_CONFIG PERF_PAGER PAGER NO_COLOR MAKEFLAGS MAKELEVEL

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
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
cd "$SCRATCH"

fail() {
	echo "${0##*/}:${BASH_LINENO[-2]}: $*" >&2
	exit 1
}

skip() {
	echo "$*"
	skipped=true
	exit $EXIT_SKIP
}

# require COMMAND...: skip unless all are installed.
require() {
	for command; do
		command -v "$command" >/dev/null || skip "$command is not installed"
	done
}

require_shared() {
	[ -d "$SHARED/recordings" ] || skip "there are no third-party recordings in ../shared"
}

require_upstream() {
	[ -x "${PERF_UPSTREAM:-}" ] || skip "PERF_UPSTREAM does not name an upstream perf"
}

# require_feature NAME: skip unless `perf version --build-options` has it on.
require_feature() {
	[[ $("$PERF" version --build-options) == *" $1: [ on"* ]] || skip "built without $1"
}

# record ARGUMENT...: `perf record`, or a skip where this user may not record.
record() {
	"$PERF" record -q -e cpu-clock:u -o probe.data true 2>/dev/null ||
		skip "perf record is not installed, or not permitted here"
	rm probe.data
	"$PERF" record -q "$@"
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
