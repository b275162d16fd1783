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
