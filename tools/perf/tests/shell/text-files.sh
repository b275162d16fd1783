#!/bin/bash
# Lists, JIT maps and the config mean the same however an editor saved them
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

python3 - <<'END'
from perfdata import Recording

recording = Recording()
event = recording.add_event("cycles:pp")
recording.mmap("//anon", 0x1000, 0x1000, 0x1000)
for address in (0x1010, 0x1110, 0x1110, 0x1210):
    recording.sample(event, address)
recording.write("perf.data")
END
mkdir -p root/tmp
map=root/tmp/perf-4242.map

# save_as COMMAND...: write all three files through that filter.
save_as() {
	printf '%s\n' '1000 100 alpha' '1100 100 naïve' '1200 100 gamma' | "$@" >$map
	printf '%s\n' alpha naïve | "$@" >list
	printf '%s\n' '[report]' 'sort_order = sym' | "$@" >.perfconfig
}

expect_same_result() {
	save_as "$@"
	run "$PERF" report --symfs root -S file://list
	expect_rows <<<$'50.00% [.] naïve\n25.00% [.] alpha'
	expect_no_match perfconfig err
}

expect_same_result cat
expect_same_result sed '1s/^/\xef\xbb\xbf/; s/$/\r/'
expect_same_result sed 's/^/\xef\xbb\xbf/'
expect_same_result tr '\n' '\r'
expect_same_result sed '1s/$/\r/'
expect_same_result head -c -1
expect_same_result sed 's/.*/\t&  \n \n/'
run "$PERF" report --symfs root -S file://<(echo gamma)
expect_rows <<<'25.00% [.] gamma'

# A CRLF is one line end.
printf '[report]\r\n\r\n= oops\r\n' >.perfconfig
run "$PERF" report --symfs root
expect_match 'perfconfig:3: skipped' err

# A NUL in one name does not hide the lines after it.
printf '1000 100 alpha\n1100 100 a\0b\n1200 100 gamma\n' >$map
run "$PERF" report --symfs root -s sym
expect_match ' gamma'

save_as iconv -f UTF-8 -t UTF-16
run_fails "$PERF" report -S file://list
expect_match 'list: .*UTF-16.*save it as UTF-8' err
run "$PERF" report --symfs root -s sym,type
expect_match 'perfconfig: .*save it as UTF-8' err
expect_match 'perf-4242.map: .*save it as UTF-8' err
run_fails "$PERF" report -S file:///dev/zero
expect_match 'not text' err
run_fails "$PERF" report -S file://root
expect_match 'root: .*Is a directory' err
