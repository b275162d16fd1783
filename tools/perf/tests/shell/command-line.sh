#!/bin/bash
# Options, help, ~/.perfconfig and output that cannot be written
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

refuses() {
	local message=$1

	shift
	run_fails "$PERF" "$@"
	expect_match "$message" err
}

refuses "no option --bogus" test --bogus
refuses "no option -Z" test -Z
refuses "needs a value" test -j
refuses "cannot be given a value" test --sequential=1
refuses "not a number" test -j -1
refuses "not a number" test -j 99999999999999999999
refuses "no --no- form" test --no-jobs
refuses "with two dashes" test -verbose
refuses "unexpected argument .extra'" version extra
refuses "^Error: --dont-fork is an option of upstream perf" test --dont-fork
refuses "^Error: -F is an option of upstream perf" test -F
refuses "only --debug variable" --debug verbose=2 version

run "$PERF" version --build-options
expect_match '^perf version [0-9]+\.[0-9]+'
expect_match 'libbfd: \[ (on |OFF) \]  # HAVE_LIBBFD_SUPPORT'
mv out version
run "$PERF" -vv
expect_same version out

run "$PERF" test --help
expect_match '^    -j, --jobs <n> +tests at a time'
mv out help
run "$PERF" help test
expect_same help out

printf '[color]\nui = sometimes\nnonsense here\n' >.perfconfig
run "$PERF" version
expect_match '\.perfconfig:2: skipped.*always, never or auto' err
expect_match '\.perfconfig:3: skipped' err
run env PERF_CONFIG=/dev/null "$PERF" version
expect_no_match . err
rm .perfconfig

for arguments in version "test --help"; do
	run_fails sh -c "'$PERF' $arguments >/dev/full"
	expect_match 'No space left on device' err
done
