#!/bin/bash
# What upstream has and we leave out is refused with its reason, and listed in the manual
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

refuses() {
	run_fails "$PERF" "${@:2}"
	expect_match "$1" err
}
refuses '^Error: -D is an option of upstream perf that is left out here: records are not dumped' report -D
refuses 'left out here: code, lines and stacks' annotate --objdump x
refuses "'cgroup' is a key .*: control groups" report -s sym,+cgroup
refuses "'cycles' is left out here" diff -c cycles
refuses 'give --branch-history' report -g branch
refuses "'cycles' is a key .*: rows are samples" diff -s cycles
refuses "'metric' is a field .*: no scripts" script -F +metric

echo "an option that the output could only ignore"
refuses 'mem-mode cannot be used with --stats' report --stats --mem-mode
refuses 'show-nr-samples cannot be used with --pprof' report --pprof out.pb.gz -n
refuses 'pid cannot be used with --header-only' script --header-only --pid 1
refuses 'needs --layout' annotate --data-type --cache-line-size 32

build_shop shop
make_recording perf.data shop get_price+0
run "$PERF" report -m --demangle-kernel
expect_match get_price
run "$PERF" script --own-code src
expect_match 'only change owners' err

python3 - "$ROOT" <<'END'
import re, sys

table = open(sys.argv[1] + "/tools/perf/cmd/lacking.c").read().split("groups[] =")[1].split("};")[0]
page = open(sys.argv[1] + "/Documentation/reference/differences.md").read()
names = {name for text in table.split('"')[1::2] if text.endswith(" ") for name in text.split()}
rows = [line.split("|") for line in page.split("## Left out")[1].splitlines() if line[:1] == "|"]
listed = {name for row in rows for name in re.findall("`(.+?)`", " ".join(row[1:4]))}
assert len(names) > 50 and names == listed, names ^ listed
END
