#!/bin/bash
# report --tasks and --mmaps, and the records of threads and mappings in script
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

python3 - <<'END'
from perfdata import Recording

recording = Recording()
event = recording.add_event("cycles:pp")
recording.comm("shell", 10, is_exec=True)
recording.mmap("/bin/shell", 0x1000, 0x5000, pid=10, inode=7)
recording.mmap("/dev/shm/\033[31m", 0x2000, 0x1000, pid=10, executable=False, shared=True)
recording.fork(30, parent=10)
recording.fork(20, parent=10)
recording.comm("tool", 20, is_exec=True)
recording.mmap("/bin/tool", 0x8000, 0x1000, pid=20, build_id=bytes([0xab] * 20))
recording.fork(20, tid=21)
recording.sample(event, 0x8010, pid=20, tid=21)
recording.exit(20, 21)
recording.write("perf.data")
END

run "$PERF" report --tasks
expect_same - out <<'END'
#      pid      tid     ppid  comm
         0        0       -1 |swapper
        10       10       -1 | shell
        20       20       10 |  tool
        20       21       20 |   tool
        30       30       10 |  shell
END

echo "a later mapping splits an earlier one; fork keeps them, and exec drops them"
run "$PERF" report --mmaps
expect_rows <<'END'
0 0 -1 |swapper
10 10 -1 | shell
1000-2000 r-xp 00000000 7 /bin/shell
2000-3000 rw-s 00000000 0 /dev/shm/\x1b[31m
3000-6000 r-xp 00002000 7 /bin/shell
20 20 10 | tool
8000-9000 r-xp 00000000 abababababababababababababababababababab /bin/tool
20 21 20 | tool
30 30 10 | shell
1000-2000 r-xp 00000000 7 /bin/shell
2000-3000 rw-s 00000000 0 /dev/shm/\x1b[31m
3000-6000 r-xp 00002000 7 /bin/shell
END
run_fails "$PERF" report --tasks --pid 10
expect_match 'cannot be used with --tasks' err

run "$PERF" script -F comm,tid,ip --show-task-events --show-mmap-events --pid 20
expect_rows <<'END'
shell 10 PERF_RECORD_FORK(20:20):(10:10)
tool 20 PERF_RECORD_COMM exec: tool:20/20
tool 20 PERF_RECORD_MMAP2 20/20: [0x8000(0x1000) @ 0 <abababababababababababababababababababab>]: r-xp /bin/tool
tool 20 PERF_RECORD_FORK(20:21):(20:20)
tool 21 8010
tool 21 PERF_RECORD_EXIT(20:21):(20:21)
END
run "$PERF" script --show-mmap-events
expect_equal 3 "$(grep -c PERF_RECORD out)"
expect_match 'shm/\\x1b'

echo "a pipe, whose samples pass through the reader of LBR call stacks"
build_shop shop
make_recording --form pipe piped.data shop get_price+0
run "$PERF" script --show-task-events -i - <piped.data
expect_match 'PERF_RECORD_COMM exec: shop:'
