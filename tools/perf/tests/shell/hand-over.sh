#!/bin/bash
# Other commands go to the distribution's perf, never to ourselves in a loop
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

mkdir link copy wrapper system
ln -s "$PERF" link/perf
cp "$PERF" copy/perf
printf '#!/bin/sh\n"%s" --no-pager "$@"\nexit\n' "$PERF" >wrapper/perf
printf '#!/bin/sh\nprintf "[%%s]" "$@"\nexit 7\n' >system/perf
chmod +x wrapper/perf system/perf
ours=$PWD/link:$PWD/copy:$PWD/wrapper

status=0
PATH=$ours:$PWD/system "$PERF" stat -e 'a b' -- true >out || status=$?
expect_equal 7 $status
expect_equal '[--no-pager][stat][-e][a b][--][true]' "$(cat out)"

mkdir -p sys/bus/event_source/devices/ibs_op
export SYSFS_PATH=$PWD/sys
run_fails env PATH="$PWD/system" "$PERF" --buildid-dir cache mem -t load record true
expect_equal '[--buildid-dir][cache][mem][-t][load][record][true]' "$(cat out)"

run_fails env PATH="$ours" "$PERF" record true
expect_match "'record' is left to the distribution's perf.*linux-perf" err
