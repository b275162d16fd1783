#!/bin/bash
# perf test chooses, runs and counts tests, and runs workloads
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

suite=source/tools/perf/tests/shell
mkdir -p $suite
cp "$PERF" perf

add_test() {
	printf '#!/bin/bash\n# %s\n. "%s/shell/lib/common.sh"\n%s\n' "$2" "$TESTS" "$3" >"$suite/$1.sh"
	chmod +x "$suite/$1.sh"
}

add_test a 'This passes' 'echo chatter'
add_test a2 'This exits with 2 by accident' 'echo detail; grep x /absent'
add_test b 'This is skipped' 'SHARED=/absent require_shared'
add_test c 'This crashes where it should refuse' 'run_fails sh -c "kill -SEGV \$\$"'

run ./perf test list
expect_equal '  3: b: This is skipped' "$(sed -n 3p out)"

run_fails ./perf test
expect_match '^  1: a: This passes +: Ok$'
expect_match '^  2: .*: FAILED!$'
expect_match '^  3: .*: Skip$'
expect_match 'there is no \.\./shared'
expect_match '^  4: .*: FAILED!$'
expect_no_match 'chatter|detail'
expect_equal '1 passed, 2 failed, 1 skipped' "$(tail -n 1 out)"

run ./perf test a 3
expect_equal '1 passed, 0 failed, 1 skipped' "$(tail -n 1 out)"
run_fails ./perf test -v passes ACCIDENT
expect_match detail
expect_no_match chatter
run_fails ./perf test 5
expect_match "no test matches '5'" err

add_test a 'This lacks a tool' 'require no-such-program'
run_fails ./perf test a
expect_match 'no-such-program is not installed'

# The limit ends what the test started, too: the lock is free again.
add_test a 'This hangs' "flock '$PWD/lock' sleep 1000"
PERF_TEST_SECONDS=1 run_fails ./perf test a
expect_match ': FAILED!$'
flock --wait 60 lock true

mkdir source/tools/perf/tests/live
mv $suite/b.sh source/tools/perf/tests/live
run ./perf test --suite live list
expect_equal '  1: b: This is skipped' "$(cat out)"
run_fails ./perf test b:
run_fails ./perf test --suite dead
expect_match "no suite 'dead'" err

run "$PERF" test --list-workloads
expect_match '^datatype$'
run "$PERF" test -w datatype 0
run_fails "$PERF" test -w absent
expect_match 'list-workloads' err
