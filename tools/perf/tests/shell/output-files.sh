#!/bin/bash
# --html and --pprof write whole, private files, and replace only their own
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

umask 022
cp "$TESTS/fixtures/report/shop.c" .
gcc -O2 -g -fcf-protection=none -o shop shop.c
make_recording perf.data shop get_price+0,count=6 get_stock+0
cp perf.data other.data

html() { "$PERF" annotate --html "$@"; }
pprof() { "$PERF" report --pprof "$@"; }

# spares FILE: writing there is refused, and changes nothing.
spares() {
	cp "$1" kept
	run_fails "$write" "$1"
	expect_match "^Error: $1 is .* will not be overwritten" err
	cmp kept "$1"
	rm -f kept
}

# gets_mode MODE [OPTION...]
gets_mode() {
	rm -f results/new
	run "$write" results/new "${@:2}"
	expect_equal "$1" "$(stat -c %a results/new)"
}

mkdir results
mkdir -m 700 private
run html html.out
run pprof pprof.out
python3 "$TESTS/fixtures/annotate/read_counts.py" pprof pprof.out >counts
expect_match '^price 6$' counts
# What other tools write starts as ours does: a doctype, and the gzip header of Go's pprof.
printf '<!DOCTYPE html>\n<html lang="en">\n<h1>Mine</h1>\n' >own.html
printf '\37\213\10\0\0\0\0\0\0\377\3\0\0\0\0\0\0\0\0\0' >own.pb.gz

for write in html pprof; do
	echo "$write: other files"
	ours=$write.out
	{ cat "$ours" && echo "my notes"; } >edited
	head -c 80 "$ours" >truncated
	ln -sf own.html to-own
	for file in own.html own.pb.gz edited truncated to-own perf.data; do spares $file; done
	if [ $write = html ]; then spares pprof.out; else spares html.out; fi
	install -m 444 "$ours" protected
	spares protected
	ln -sf nowhere dangling
	run_fails "$write" dangling
	[ ! -e nowhere ] || fail "wrote through a link to nothing"
	run_fails "$write" results
	expect_match 'cannot write results: Is a directory' err

	echo "$write: its own, through a link; an empty file"
	cp "$ours" results/earlier
	ln -sf results/earlier link
	run "$write" link --symbols get_price
	[ -L link ] || fail "the link was replaced"
	! cmp -s "$ours" results/earlier || fail "the earlier output was not replaced"
	: >empty
	run "$write" empty
	cmp "$ours" empty

	echo "$write: a failed write"
	cp results/earlier before
	(ulimit -f 0 && ! "$write" results/earlier && ! "$write" results/first) 2>&1 | cat >err
	expect_equal 2 "$(grep -c 'cannot write results/.*: File too large' err)"
	cmp before results/earlier
	expect_equal earlier "$(ls -A results)"

	echo "$write: pipes and descriptors"
	"$write" /dev/stdout | cmp - "$ours"
	echo first >log
	"$write" /dev/stdout >>log
	cmp log <(echo first && cat "$ours")
	"$write" /dev/fd/3 3>&1 >/dev/null | cmp - "$ours"
	"$write" /dev/null
	[ -c /dev/null ] || fail "/dev/null was replaced"

	echo "$write: readers"
	chmod 644 perf.data other.data
	gets_mode 644
	(umask 077 && gets_mode 600)
	gets_mode 600 -i - <perf.data
	install -m 644 perf.data private/
	gets_mode 600 -i private/perf.data
	for modes in 600:600 640:640 604:600 400:600; do
		chmod "${modes%:*}" other.data
		gets_mode "${modes#*:}" -i perf.data -i other.data
	done
	chmod 644 results/earlier
	run "$write" results/earlier -i other.data
	expect_equal 600 "$(stat -c %a results/earlier)"
	run "$write" results/earlier
	expect_equal 600 "$(stat -c %a results/earlier)"
	rm results/*
done

echo "the page quotes source too"
chmod 600 shop.c
write=html gets_mode 600
gzip --test <pprof.out
