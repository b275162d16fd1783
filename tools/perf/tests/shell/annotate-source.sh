#!/bin/bash
# annotate: source, arrows and data types in the code of each architecture
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
targets=(x86_64 aarch64 powerpc64le powerpc64)
require python3 "${targets[@]/%/-linux-gnu-gcc}"

mkdir src
cp "$TESTS/fixtures/code/list.c" src
for target in "${targets[@]}"; do
	echo "$target"
	"$target-linux-gnu-gcc" -O2 -g "$PWD/src/list.c" -o program
	"$ROOT/scripts/make-recording" perf.data program walk

	run "$PERF" annotate --stdio -l --code-with-type
	expect_match '^ +: 22 +/\* Follow the list to its end\. \*/$'
	expect_match '^ +: 24 +if \(node->hot.weight > 100\)$'
	expect_match '^ +[0-9.]+ list.c:23$'
	expect_match $'\t\t# data-type: struct node \\+0x20 \\(hot.weight\\) // list.c:24$'
	expect_match $'\t\t# data-type: struct node \\+0 \\(next\\)'
	expect_match ' 0x[0-9a-f]+ <heavy(\+0x8)?>'

	run "$PERF" annotate --stdio2 --no-source
	expect_no_match 'Follow the list|data-type'
	expect_match '→ [a-z]+ +heavy(\+0x8)?$'
	expect_match '← '
	# Each jump names a label that is there.
	labels=$(sed -nE 's/.*[↑↓] .*[ ,]([0-9a-f]+)$/\1/p' out)
	[ -n "$labels" ] || fail "no jumps"
	for label in $labels; do expect_match " $label: "; done
done

# A timer's sample stays where it landed, and the access before it is given the figure.
x86_64-linux-gnu-gcc -O2 -g "$PWD/src/list.c" -o late
"$ROOT/scripts/make-recording" late.data late -e cpu-clock heavy+4
run "$PERF" annotate --stdio --code-with-type -i late.data
expect_match '^ +0.00 .*\(hot.weight\) \[after skid correction: 100.00\]$'
expect_match '^ +100.00 .*<total>.* \[after skid correction: 0.00\]$'

run "$PERF" annotate --stdio -l -P
expect_match "Disassembly of $PWD/program for"
expect_match "// $PWD/src/list.c:24$"

# The source has moved, and has control characters now.
mkdir moved
sed $'s/Follow/\e[2JFollow/' src/list.c >moved/list.c
rm src/list.c
mkfifo src/list.c
run "$PERF" annotate --stdio
expect_no_match Follow
expect_match "src/list.c: .*regular file" err
expect_match '--prefix' err
run "$PERF" annotate --stdio --prefix moved --prefix-strip 99
expect_match '\\x1b\[2JFollow'
expect_no_match 'no source' err

powerpc64le-linux-gnu-gcc -nostdlib -static "$TESTS/fixtures/code/powerpc.s" -o branches
"$ROOT/scripts/make-recording" perf.data branches _start+0
run "$PERF" annotate --stdio2
expect_match '↓ bctr$'
expect_match '↓ b[a-z]*tar'
expect_match '→ bctrl$'
expect_equal 3 "$(grep -c '← ' out)"
expect_match '↓ b(nl|ge) +28$'
expect_match '↑ bne-? +cr7,0$'
expect_match '^ +bpermd '
expect_match '→ bl +leaf$'
# That leaves no arrow for bcdadd.
expect_equal 9 "$(grep -c '[↑↓→←]' out)"
