#!/bin/bash
# Each compiler, optimisation level and kind of DWARF gives the same fields
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
require gcc clang ld.lld

while read -r -a command; do
	echo "${command[*]}"
	build_shop "${command[@]}"
	record_shop
	expect_fields
done <<EOF
gcc -g -O0
gcc -g -O1 -no-pie -fno-pie
gcc -g3 -O3 -ffunction-sections -Wl,--gc-sections
gcc -g -O2 -flto
gcc -gdwarf-2 -gstrict-dwarf -O2
gcc -gdwarf-3 -O1
gcc -gdwarf-4 -O2 -fdebug-types-section
gcc -gdwarf-5 -O2 -fdebug-types-section -gdwarf64
gcc -gdwarf-4 -O2 -gsplit-dwarf
gcc -gdwarf-5 -O2 -gsplit-dwarf -gz
clang -g -O0
clang -gdwarf-4 -O1
clang -g -O3 -flto -fuse-ld=lld -w
clang -gdwarf-5 -O2 -gsplit-dwarf
clang -x c++ -gdwarf-5 -O2 -fdebug-types-section
clang -x c++ -gdwarf-4 -O2 -fdebug-types-section -gsplit-dwarf
EOF

echo "units from two compilers, of which only one writes .debug_aranges"
gcc -g -O2 -c "$SHOP/main.c"
clang -g -O2 -c "$SHOP/stock.c"
gcc -o shop main.o stock.o
record_shop
expect_fields

echo "too little debug info"
for compiler in gcc clang; do
	build_shop $compiler -g1 -O2
	record_shop
	expect_refusal '-g1'
done
build_shop gcc -O2
record_shop
expect_refusal 'shop: no debug info; build it with -g'
expect_match by_member
