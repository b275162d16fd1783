# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the tests of remedies, on ./program. SAMPLES are as fixtures/remedies/record.py takes them.
SOURCES=$TESTS/fixtures/remedies

advise() {
	python3 "$SOURCES/record.py" "$PERF" program "$@"
	annotate --advise --json
}

# expect_remedy 'KIND TYPE FIELD' SAMPLES...: that is the only remedy.
expect_remedy() {
	advise "${@:2}"
	expect_equal "$1" "$(query "*(f'{each[\"kind\"]} {each[\"type\"]} {each[\"fields\"][0]}'
		for each in doc['remedies'])")"
}

# expect_code REGEX: in the first remedy's code, which is left in ./code.
expect_code() {
	query "doc['remedies'][0]['code']" >code
	expect_match "$1" code
}

# expect_reason 'REASON...' SAMPLES...: there is no remedy, for these reasons.
expect_reason() {
	advise "${@:2}"
	expect_equal "[] $1" "$(query "doc['remedies'], *(each['reason'] for each in doc['no_remedy'])")"
}

# scattered SIZE: an expression for a random one of a million objects.
scattered() {
	echo "heap + $1 * pick(1 << 20)"
}

# start_editing SOURCE COMPILER...: build ./program from a copy of the fixture.
start_editing() {
	edited=$1 compiler=("${@:2}")
	cp "$SOURCES/$edited" .
	cp "$edited" edits
	"${compiler[@]}"
	./program >result 2>&1
}

# expect_edit FUNCTION 'TYPE FIELD' REGEX SAMPLES...: keep that prefetch for the function's EDIT.
expect_edit() {
	expect_remedy "prefetch $2" "${@:4}"
	expect_code "$3"
	sed '/^$/,$d' code >statements
	sed -i "/EDIT $1\\b/r statements" edits
	if [[ $edited == *.go ]]; then
		grep '^func' code >declaration
		sed -n '/^TEXT/,$p' code >assembly
	fi
}

# Build ./program with all those edits. It must print what it did.
expect_same_result() {
	mv edits "$edited"
	if [[ $edited == *.go ]]; then
		cat declaration >>"$edited"
		mv assembly prefetch_amd64.s
	fi
	"${compiler[@]}"
	expect_equal "$(cat result)" "$(./program 2>&1)"
}
