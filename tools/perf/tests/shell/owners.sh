#!/bin/bash
# Owners across calls, and in every view
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require python3 tmux x86_64-linux-gnu-gcc x86_64-linux-gnu-objdump
. "$TESTS/shell/lib/tmux.sh"

x86_64-linux-gnu-gcc -O2 -g -fno-builtin "$TESTS/fixtures/owners/shop.c" -o program

# after FUNCTION: the return address of its call.
after() {
	x86_64-linux-gnu-objdump -d --disassemble="$1" program |
		awk 'found { print "0x" substr($1, 1, length($1) - 1); exit } /\tcall/ { found = 1 }'
}

# at LABEL
at() {
	echo "0x$(nm program | awk -v label="$1" '$3 == label { print $1 }')"
}

generate() {
	"$ROOT/scripts/make-recording" perf.data program "$@"
}

report() {
	run "$PERF" report --stdio --no-children -g none -n "$@"
}

first=$(at in_first)

echo "the chain gives the caller's pointer, also past a tail call and through two frames"
generate "$first,count=60,callers=$(after of_prices)" "$first,count=30,callers=$(after of_taxes)" \
	"$first,count=10,callers=$(after passes_on):$(after of_log)"
report -s owner,path
expect_match ' 60 +shop\.prices +shop->prices\[\]'
expect_match ' 30 +shop\.taxes +shop->taxes\[\]'
expect_match ' 10 +buffer\.words +shop->log\.words\[\]'
cp out one-thread
report -s owner,path -j 3
expect_same one-thread out

echo "a flag or a setting makes a folder a library's, and the other flag takes it back"
report -s owner --library-code owners/library/
expect_match ' 10 +shop\.log *$'
printf '[owner]\nlibrary-code = nowhere,owners/library/\n' >config
PERF_CONFIG=config report -s owner
expect_match ' 10 +shop\.log *$'
PERF_CONFIG=config report -s owner --own-code buffer.h
expect_match ' 10 +buffer\.words'
report -s type --own-code buffer.h
expect_match 'only change owners' err

echo "the default text ends with a hint, and only where owners are not shown"
expect_match '^Hint: .*-s owner' err
report -s owner
expect_no_match Hint err

echo "--layout, also of a struct with no samples of its own"
run "$PERF" annotate --stdio --data-type --layout
expect_match '^ +60\.00 +60\.00 +shop\.prices: long int 60\.00%'
run "$PERF" annotate --stdio --data-type=shop --layout
expect_match 'behind it: 30 samples, 30\.00% of the profile, in long int'
grep -A1 ' prices;' out | grep -q 'behind it: 60 samples' || fail "not under its member"

echo "JSON, HTML, pprof, script, diff and --explain"
run "$PERF" annotate --data-type --json
python3 - <<'END'
import json
top = json.load(open("out"))["owners"][0]
assert (top["name"], top["type"], top["member"]) == ("shop.prices", "struct shop", "prices"), top
assert top["behind"][0]["samples"] == 60 and top["types"][0]["name"] == "long int", top
END
run "$PERF" report -s owner --json
expect_match '"member": *"taxes"'
run "$PERF" annotate --data-type --html page.html
expect_match '<code>shop\.prices</code>.*60\.00%.*<a href="#type1"><code>long int' page.html
run "$PERF" report --pprof profile.pb.gz
gzip -dcf profile.pb.gz | grep -qa 'shop\.taxes' || fail "pprof has no owner"
run "$PERF" script -G -F owner,path
expect_equal 30 "$(grep -c 'shop\.taxes  shop->taxes\[\]' out)"
run "$PERF" report --stdio --explain "$first"
expect_match 'owner: buffer\.words, as shop->log\.words\[\]'
expect_match '^    passed at 0x[0-9a-f]+ in passes_on'
expect_match '^    through a pointer that is loaded at 0x[0-9a-f]+ in of_log'
mv perf.data before.data
generate "$first,count=10,callers=$(after of_prices)" "$first,count=90,callers=$(after of_taxes)"
run "$PERF" diff -s owner before.data perf.data
expect_match '30\.00% .* \+60\.00% .* shop\.taxes'

echo "the TUI opens on owners, and leads to what is behind them"
start "'$PERF' annotate --data-type"
sees '^>\+.*90\.00.* shop\.taxes'
press Enter
sees '^>.*behind it: long int'
press x
sees '^Evidence' 'owner: shop\.taxes'
press q o
sees 'Data Type' '^>.*long int'
press o
sees 'Owner' 'shop\.prices'
press q

echo "with no chain, or a short one, the note says what to record"
generate "$first,count=5"
report -s owner
expect_match ' 5 +\(unknown\)'
expect_match 'no call chain was recorded.*--call-graph' err
generate "$first,count=5,callers=$(after passes_on)"
report -s owner
expect_match ' 5 +values \(passes_on\)'

echo "a chain by frame pointers may have skipped the caller, so an indirect call is not trusted"
generate "$first,count=5,callers=$(after indirectly)"
report -s owner
expect_no_match 'shop\.prices'
generate -e cpu-clock "first+0,count=5,callers=$(after indirectly)"
report -s typeoff
expect_match ' 5 +\(unknown\)'

echo "each pointer of a comparison has its own type and owner"
generate "$(at in_left),count=7,callers=$(after compares)" "$(at in_right),count=3,callers=$(after compares)"
report -s owner
expect_match ' 7 +customer\.key'
expect_match ' 3 +customer\.name'

echo "asking for owners changes no field"
cat >arms.c <<'END'
struct item { long key; };
struct value { union { struct item *item; long integer; } u; };
struct item *left(void), *right(void);
void pick(struct value *to, long first) { to->u.item = first ? left() : right(); }
END
x86_64-linux-gnu-gcc -Os -g -fPIC -shared arms.c -o arms.so
"$ROOT/scripts/make-recording" perf.data arms.so all
for keys in symoff,typeoff symoff,typeoff,owner; do
	run "$PERF" report --stdio -q -s $keys -F $keys -t @
	cut -d @ -f 1,2 out | sed 's/ *$//' | sort >$keys.txt
done
expect_match 'u\.item' symoff,typeoff.txt
expect_same symoff,typeoff.txt symoff,typeoff,owner.txt
