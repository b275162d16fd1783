#!/bin/bash
# top is ours only with a key of data types, and tells its recorder what to record
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

build_shop shop
make_recording --form pipe piped.data shop get_price+0,count=3 get_stock+0
mkdir bin
cat >bin/perf <<'END'
#!/bin/sh
echo "$*" >arguments
[ "$1" = record ] || exit 0
exec cat piped.data
END
chmod +x bin/perf
PATH=$PWD/bin:$PATH

for words in '' '-s comm,sym' '-e type' '--comms type -K'; do
	read -ra words <<<"$words"
	run "$PERF" top "${words[@]}"
	expect_equal "top${words[*]:+ ${words[*]}}" "$(<arguments)"
done

run "$PERF" top -s typeoff -n
expect_equal 'record -o - --no-buffering --all-cpus --freq=1000' "$(<arguments)"
expect_rows <<'END'
75.00% 3 struct order +0x80 (price)
25.00% 1 struct shelf +0x8 (stock)
END
run "$PERF" top --sort=sym,type -p 7 -e cycles -c 100 -g -E 1
expect_equal 'record -o - --pid 7 --event cycles --count 100 --no-buffering -g' "$(<arguments)"
expect_rows <<<'75.00% [.] get_price struct order'

run "$PERF" top -s owner -E 1
expect_rows <<<'75.00% order.price'

run_fails "$PERF" top -s type -d 0
expect_match 'not a number of seconds' err
run_fails "$PERF" top -s type --children
expect_match 'add -g' err
printf '#!/bin/sh\necho no permission >&2\nexit 1\n' >bin/perf
run_fails "$PERF" top -s type
expect_match '^no permission' err
