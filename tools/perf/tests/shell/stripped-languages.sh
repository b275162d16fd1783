#!/bin/bash
# A stripped Go program keeps its functions' names, and each remedy has its own language's flags
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"
require go rustc gcc

cat >tally.go <<'END'
package main

type Tally struct{ sum int }

//go:noinline
func (t *Tally) Add(n int) { t.sum += n }

func main() { (&Tally{}).Add(1) }
END

# sample_stripped FUNCTION: strip ./program, and report one sample in that function.
sample_stripped() {
	cp program whole
	strip program
	make_recording --path "$PWD/program" perf.data whole "$1+0"
	run "$PERF" report -s symoff,type
}

for mode in exe pie; do
	go build -buildmode=$mode -o program tally.go
	sample_stripped 'main.(*Tally).Add'
	expect_rows <<<'100.00% [.] main.(*Tally).Add+0x0 (unknown)'
	expect_match 'program: no debug info; .* -ldflags' err
	expect_no_match ' -g' err
done

echo 'fn main() {}' | rustc -o program -
sample_stripped main
expect_match 'program: no debug info; set .debug = true' err

build_shop program
sample_stripped main
expect_match 'program: no debug info; build it with -g' err
