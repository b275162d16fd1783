#!/bin/bash
# --inline gives inlined functions frames, with the lines that addr2line gives
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

require g++ clang++ addr2line objdump

# after FUNCTION REGEX: the addresses of the first instruction that matches, and of the next.
after() {
	objdump -d --disassemble="$1" --no-show-raw-insn program | grep -A 1 -m 1 -E "$2" | cut -d: -f1 | xargs
}

for compiler in 'g++' 'g++ -gsplit-dwarf' 'g++ -gdwarf-4' 'clang++'; do
	echo "$compiler"
	read -ra words <<<"$compiler"
	"${words[@]}" -O1 -g -o program "$TESTS/fixtures/report/inlined.cc"
	read -r load _ < <(after outer '0x8\(%r')
	read -r _ back < <(after main 'call')
	make_recording perf.data program "0x$load,callers=0x$back"

	run "$PERF" report --inline -s typeoff -g folded,callee
	expect_rows <<'END'
100.00% struct Cell +0x8 (val)
100.00% shop::read (inlined);shop::sum (inlined);outer;wrapper (inlined);main
END
	run "$PERF" report --inline -s type -g folded,callee,srcline
	expect_match '^100.00% shop::read inlined.cc:12 \(inlined\);shop::sum inlined.cc:20 \(inlined\);outer inlined.cc:27;wrapper inlined.cc:32 \(inlined\);main inlined.cc:39$'
	run "$PERF" script --inline -F ip,sym,srcline
	expect_equal 'shop::read inlined.cc:12 (inlined) shop::sum inlined.cc:20 (inlined) outer inlined.cc:27 wrapper inlined.cc:32 (inlined) main inlined.cc:39' \
		"$(sed -E 's/^\t *[0-9a-f]+//' out | xargs)"
done
expect_equal '12 20 27' "$(addr2line -i -e program "$load" | sed -E 's/.*:([0-9]+).*/\1/' | xargs)"

echo "a sample stays its real function's own; inlined ones are among the callers"
run "$PERF" report --inline -s sym -g none
expect_match '100.00% +100.00% +\[.\] outer'
expect_match '100.00% +0.00% +\[.\] shop::sum \(inlined\)'
run "$PERF" report --inline -s parent -p wrap -g none --no-children
expect_rows <<<'100.00% wrapper (inlined)'
run "$PERF" script --inline --no-demangle
expect_match ' _ZN4shop4readEP4Celll\+0x[0-9a-f]+ \(inlined\)$'

echo "chains of frame pointers have none by default"
run "$PERF" script
expect_no_match inlined
run "$PERF" report
expect_no_match inlined
