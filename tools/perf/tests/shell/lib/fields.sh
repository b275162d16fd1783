# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Asks what the functions of a small program touch. The program is ./p.
# shellcheck disable=SC2034
SOURCES=$TESTS/fixtures/debug-info

# sample FUNCTION...: makes ./perf.data, with a sample on each of their instructions.
sample() {
	"$ROOT/scripts/make-recording" perf.data p "$@"
}

# list_fields [OPTION...]: ./out has the `typeoff` of each sample in ./perf.data, and ./err the notes.
# shellcheck disable=SC2120
list_fields() {
	run "$PERF" report -i perf.data --stdio -v -s typeoff -F typeoff "$@"
	sed -i -E -e '/^(#|$)|\((no memory access|stack operation|global offset table)\)/d' -e 's/^ +| +$//g' out
}

# expect_touches FUNCTION FIELD...: it touches exactly these, as `typeoff` prints them.
expect_touches() {
	sample "$1"
	list_fields
	printf '%s\n' "${@:2}" | sort >expected
	sort out >actual
	diff -u expected actual || fail "$1 touches other fields: $(cat err)"
}

# expect_unknown FUNCTION REGEX: all that it touches is unknown, for this reason.
expect_unknown() {
	expect_touches "$1" '(unknown)'
	expect_match "$2" err
}

# expect_members FUNCTION 'PATH@OFFSET+SIZE ...': the direct members of the type that it touches.
expect_members() {
	sample "$1"
	run "$PERF" annotate -i perf.data --json
	expect_equal "$2" "$(python3 -c '
import json
type_, = [each for each in json.load(open("out"))["types"] if each["name"][0] != "("]
print(*["{path}@{offset}+{size}".format(**member) for member in type_["members"]])')"
}
