#!/bin/bash
# top starts afresh when stray call chains or dead processes fill its memory, or a sampled file is overwritten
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
[ ! -p later ] || cat later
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

echo "programs that come and go, each with megabytes of symbols"
seq 100000 | sed 's/.*/f&: nop; .type f&, %function; .size f&, . - f&/' >fat.s
gcc -shared -nostdlib -o fat fat.s
python3 - <<'END'
import os

from perfdata import Binary, Recording

recording = Recording()
event = recording.add_event("cycles:pp")
recording.sample(event, recording.map(Binary("shop")).at("get_price"))
recording.finish_round()
recording.finish_round()
calm = recording.as_pipe()
fat = Binary("fat")
for pid in range(1, 31):
    os.link("fat", f"fat{pid}")
    image = recording.map(fat, pid, path=os.path.abspath(f"fat{pid}"), build_id="none")
    recording.sample(event, image.at("f1"), pid)
    recording.exit(pid)
recording.finish_round()
recording.finish_round()
with open("calm.data", "wb") as file:
    file.write(calm)
with open("churn.data", "wb") as file:
    file.write(recording.as_pipe()[len(calm):])
END
churn_once_settled() {
	for _ in {1..6}; do
		while read -r line && [[ $line != *'struct order'* ]]; do :; done
	done
	cat churn.data >later
	cat
}
mv calm.data first.data
mkfifo later
"$PERF" top -s type -d 0.05 | churn_once_settled >out
expect_match 'struct shelf'

echo "a target that has ended by the time of a renewal is no failure"
python3 - <<'END'
from perfdata import Recording

recording = Recording()
recording.add_event("cycles:pp")
recording.write("last.data", form="pipe")
END
rm later
mv taken.data first.data
"$PERF" top -s type -d 0.2 | overwrite_once_shown >out
