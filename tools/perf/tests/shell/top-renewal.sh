#!/bin/bash
# top starts afresh when stray call chains fill its memory, or a sampled file is overwritten
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
make_recording --form pipe last.data shop get_stock+0
python3 - <<'END'
import random

from perfdata import Binary, Recording

random.seed(1)
for name, count, depth in (("stray.data", 3000, 120), ("plain.data", 3, 1)):
    recording = Recording()
    event = recording.add_event("cycles:pp")
    load = recording.map(Binary("shop")).at("get_price")
    for _ in range(count):
        recording.sample(event, load, callers=[random.getrandbits(44) for _ in range(depth)])
        recording.finish_round()
    recording.write(name, form="pipe")
END

# The first recorder goes on until it is stopped, and the second ends by itself.
mkdir bin
cat >bin/perf <<'END'
#!/bin/sh
[ -e first.data ] || exec cat last.data
mv first.data taken.data
cat taken.data
exec sleep 120
END
chmod +x bin/perf
PATH=$PWD/bin:$PATH

mv stray.data first.data
run "$PERF" top -s type -g -E 1
expect_match 'struct order'
expect_match 'struct shelf'

overwrite_once_shown() {
	while read -r line && [[ $line != *'struct order'* ]]; do :; done
	cp built shop
	cat
}
cp shop built
mv plain.data first.data
"$PERF" top -s type -d 0.2 | overwrite_once_shown >out
expect_match 'struct shelf'
