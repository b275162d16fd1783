#!/bin/bash
# A binary or debug file that is overwritten while it is in use gives an error, and no signal
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/shop.sh"
require gcc objcopy dwp

# script_while COMMAND...: run it when `perf script` has typed the samples of its first function,
# and waits for room in its pipe. The other unit's debug info is still unread.
script_while() {
	"$ROOT/scripts/make-recording" perf.data shop "${SHOP_FUNCTIONS[0]},count=20000" \
		"${SHOP_FUNCTIONS[@]}"
	"$PERF" script -F ip,sym,typeoff | {
		read -r
		"$@"
		cat
	}
}

# expect_error FILE COMMAND...
expect_error() {
	echo "${*:2}"
	run_fails script_while "${@:2}"
	expect_match "/$1 was cut short or overwritten while" err
}

gcc -g -O2 -w -Dweight=height -o other "$SHOP"/{main,stock}.c
build_shop gcc -g -O2
cp shop built
expect_error shop truncate -s 0 shop
cp built shop
expect_error shop cp other shop

echo "a new file of that name, or a new mode, leaves the mapped one as it is"
cp built shop
run script_while chmod 700 shop
mv out wanted
run script_while mv other shop
expect_same wanted out

cp built shop
objcopy --only-keep-debug shop shop.debug
objcopy --strip-debug --add-gnu-debuglink=shop.debug shop
expect_error shop.debug truncate -s 0 shop.debug

build_shop gcc -g -gdwarf-4 -O2 -gsplit-dwarf
dwp -o shop.dwp ./*.dwo
rm ./*.dwo
expect_error shop.dwp truncate -s 0 shop.dwp
