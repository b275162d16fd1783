#!/bin/bash
# annotate --html writes one self-contained page, and spares the user's files
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

generate_fields
mv perf.data '<i>.data'
run "$PERF" annotate -i '<i>.data' --html page.html
expect_equal '' "$(cat out)"
expect_match '^Wrote page.html$' err
expect_match '<code>&#60;i&#62;.data</code>' page.html
expect_match '/\* &#60;b&#62;&#38;&#34;not markup&#34;' page.html
expect_match 'No change worth making' page.html
python3 "$FIXTURES/read_counts.py" html page.html >counts
expect_match '^next 40$' counts
expect_no_match '<i>|<script|<link|<img|https?:|url\(|@import' page.html
run "$PERF" annotate -i '<i>.data' --html -
expect_same page.html out

mv '<i>.data' perf.data
cp perf.data other.data
ln -s perf.data link.html
echo 'int main;' >main.c
sha256sum perf.data other.data fields main.c >sums
for precious in perf.data link.html other.data fields main.c; do
	run_fails "$PERF" annotate --html $precious
	expect_match 'will not be overwritten' err
done
sha256sum --check --quiet sums

cp page.html before.html
run_fails "$PERF" annotate --data-type=nothing --html page.html
expect_same before.html page.html
run_fails "$PERF" annotate --html missing/page.html
expect_match 'cannot write missing/page.html: No such file' err
run_fails "$PERF" annotate --html /dev/full
expect_match 'No space left' err
run_fails "$PERF" annotate --html - --json
