#!/bin/bash
# With no build id to trust, a file answers only if it is the one that ran, wherever that now is
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
require gcc

# Both builds wait for their input to end before main(), so a test can keep a process alive.
cat >wait.c <<'END'
#include <unistd.h>
__attribute__((constructor)) static void wait_for_input(void)
{
	char byte = '\n';
	_exit(write(1, &byte, 1) + read(0, &byte, 1));
}
END
gcc -g -O2 -w -Dweight=height -o other "$SHOP"/{main,stock}.c wait.c
gcc -g -O2 -w -o ran "$SHOP"/{main,stock}.c wait.c

# record_here [NAME=VALUE]...: ./perf.data, as made on this host. The code that ran is ./ran's.
#   path, pid   of the mapping, which has the inode that ./shop has now
#   ago         how many seconds ago it was mapped
#   ids         the files whose build ids the header gives for that path
#   later       a file whose inode is mapped from the same path afterwards
#   generation  of the inode
record_here() {
	python3 - "$@" <<-END
		import os, sys, time
		from perfdata import Binary, Recording
		from perfdata.records import Feature, Misc, RecordType, padded

		given = dict(word.split("=", 1) for word in sys.argv[1:])
		path, pid = given.get("path", os.path.abspath("shop")), int(given.get("pid", 2**30))
		recording, base = Recording(os.uname().machine), 0x10000000
		event = recording.add_event("cycles:pp")
		recording.strings[Feature.HOSTNAME] = os.uname().nodename
		recording.strings[Feature.OSRELEASE] = os.uname().release
		recording.now = time.monotonic_ns() - int(given.get("ago", 0)) * 10**9

		def mmap(file, pid):
		    status = os.stat(file)
		    recording.record(RecordType.MMAP2, recording.pack(
		        "iiQQQIIQQII", pid, pid, base, 1 << 20, 0, os.major(status.st_dev),
		        os.minor(status.st_dev), status.st_ino, int(given.get("generation", 0)), 5, 2)
		        + padded(path), Misc.USER, pid=pid)

		# The generator keeps one id for each path, so a second is spelled with a NUL after it.
		for number, file in enumerate(given.get("ids", "").split()):
		    recording.build_ids[path + "\0" * number] = (Binary(file).build_id, Misc.USER)
		mmap("shop", pid)
		if "later" in given:
		    mmap(given["later"], pid + 1)
		for function in "${SHOP_FUNCTIONS[*]}".split():
		    for address in Binary("ran").instructions(function):
		        recording.sample(event, base + address, pid)
		recording.write("perf.data")
	END
}

fresh() {
	echo "$*"
	rm -rf shop .debug
	cp ran shop
}

# link_into_cache: as `perf record` does.
link_into_cache() {
	local folder

	folder=.debug/$PWD/shop/$(by_build_id shop | tr -d /)
	mkdir -p "$folder"
	ln shop "$folder/elf"
}

fresh "overwritten in place, and the recording has no date that shows it"
record_here
expect_fields
record_here ago=5
cp other shop
touch perf.data
expect_refusal 'shop: it was changed after it was mapped'
run "$PERF" report -i - --stdio -s typeoff < <(cat perf.data)
expect_no_match 'struct '
expect_match 'shop: it was changed after it was mapped' err
touch -d '1 day ago' shop
expect_refusal 'shop: it was changed after it was mapped'

fresh "a chmod looks like cp -p, and the message says so; a hard link is no change"
touch -d '1 day ago' shop
record_here ago=5
chmod 700 shop
expect_refusal 'perhaps only by chmod.*--symfs /'
expect_fields --symfs /
ln shop second-name
expect_fields
rm second-name

fresh "a link from the cache is no change, unless the file has changed since that was made"
touch -d '1 day ago' shop other
record_here ago=5
link_into_cache
expect_fields
cp -p other shop
expect_refusal 'shop: it was changed after it was mapped'

fresh "installed over a build that the cache links to, and linked again when its recording ends"
cp other shop
link_into_cache
cp ran shop
touch -d '1 day ago' shop
record_here ids=ran ago=5
link_into_cache
touch perf.data
expect_fields

fresh "the cache has the very inode"
record_here
link_into_cache
rm shop
cp other shop
expect_fields

fresh "replaced before the recorder read its build id"
record_here ids=other
cp other new
mv new shop
touch perf.data
install -D other ".debug/.build-id/$(by_build_id other)/elf"
expect_refusal 'shop: it is not the file that was mapped.*--buildid-mmap'

fresh "overwritten before the recorder read its build id"
record_here ids=other ago=5
cp other shop
touch perf.data
expect_refusal 'shop: it was changed after it was mapped.*--buildid-mmap'

fresh "the same build installed again, after the recording"
record_here ids=ran
touch -d '1 second ago' perf.data
cp ran new
mv new shop
expect_fields

fresh "two files ran from one path, and the header knows the later"
install -D other "root/$PWD/shop"
record_here ids=other later=other
expect_fields
expect_refusal 'it is not the file that was mapped' --symfs root

fresh "the header has two build ids for one path, as for two containers"
record_here ids='ran other'
install -D other ".debug/.build-id/$(by_build_id other)/elf"
expect_fields

fresh "perf inject --jit makes a file after the run, with a made-up generation"
ln shop jitted-7-1.so
record_here path="$PWD/jitted-7-1.so" generation=1 ago=5
expect_fields

fresh "--symfs with no folders"
objcopy --only-keep-debug shop shop.debug
strip shop
record_here ids=ran path=/usr/lib/shop
mkdir flat
mv shop shop.debug flat
expect_refusal 'no such file under flat' --symfs flat,hierarchy
expect_fields --symfs flat,flat
mv flat/shop .
mv flat/shop.debug flat/shop
record_here ids=ran
expect_fields --symfs flat,flat

fresh "a process that is still alive holds the file"
coproc alive { exec ./shop; }
# shellcheck disable=SC2154 # coproc sets it
pid=$alive_PID
cleanup() { kill "$pid"; }
read -r <&"${alive[0]}"
# As in a container, the recorded path is one that we do not have.
record_here pid="$pid" path=/shop
expect_fields
# A running program cannot be written to, so a new time or mode is no sign of a change.
record_here pid="$pid"
touch -d '1 hour' shop
chmod 700 shop
expect_fields
record_here pid="$pid" ago=60
expect_refusal 'shop: it was modified after'
touch shop
# The recorder read the host's file of that path.
record_here pid="$pid" path=/shop ids=other
install -D other ".debug/.build-id/$(by_build_id other)/elf"
expect_fields
record_here pid="$pid" path="$PWD/shop (deleted)"
cp other new
mv new shop
expect_fields
# The pid is now another program's.
record_here pid="$pid" path="$PWD/shop (deleted)"
expect_refusal 'shop \(deleted\): no such file'
