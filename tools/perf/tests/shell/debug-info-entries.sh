#!/bin/bash
# Entries and source files are read as libdw reads them, in every encoding
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require g++ clang++ powerpc64-linux-gnu-g++ dwz

agrees() {
	"$PROBES/entries" libdw "$1" >expected
	"$PROBES/entries" ours "$1" >walked
	expect_match '^2 .* -> ' expected
	expect_same expected walked
}

build() {
	"$@" -O2 -g -fPIC -shared -o library "$TESTS/fixtures/annotate/classes.cc"
	agrees library
	expect_match '^file [0-9]+ .*/classes.cc$' walked
}

build g++ -gdwarf-2
build g++ -gdwarf-4 -fdebug-types-section
build g++ -gdwarf-5 -gdwarf64
build g++ -flto
build clang++ -gdwarf-5
build clang++ -gdwarf-5 -gdwarf64 -gembed-source
build powerpc64-linux-gnu-g++
build g++
cp library twin
dwz -m "$PWD/common" library twin
agrees library
agrees common
g++ -O2 -g -gsplit-dwarf -c -o split.o "$TESTS/fixtures/annotate/classes.cc"
agrees split.dwo

# What no compiler here writes: codes out of order, DW_FORM_indirect, a DW_AT_sibling that is not
# four bytes long, and a unit that ends without its marks.
cat >odd.s <<'END'
	.section .debug_abbrev
	.uleb128 900, 0x11; .byte 1; .uleb128 0x03, 0x16, 0, 0
	.uleb128 2, 0x13; .byte 1; .uleb128 0x03, 0x08, 0x01, 0x12, 0, 0
	.uleb128 1, 0x0d; .byte 0; .uleb128 0x38, 0x16, 0x49, 0x15, 0x0b, 0x21, 7, 0, 0
	.byte 0
	.section .debug_info
unit:	.long end - 1f
1:	.short 5; .byte 1, 8; .long 0
	.uleb128 900, 0x08; .asciz "odd.c"
first:	.uleb128 2; .asciz "first"; .short second - unit
	.uleb128 1, 0x0a; .byte 2, 0x23, 8; .uleb128 first - unit
	.byte 0
second:	.uleb128 2; .asciz "second"; .short last - unit
	.uleb128 1, 0x05; .short 16; .uleb128 first - unit
	.byte 0
last:	.uleb128 1, 0x0b; .byte 0; .uleb128 second - unit
end:
END
g++ -c -o odd.o odd.s
agrees odd.o
expect_equal 6 "$(wc -l <walked)"
