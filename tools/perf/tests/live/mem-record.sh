#!/bin/bash
# With no memory events, perf mem record gives timer samples whose addresses are the true ones
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require_x86_host
require cc
cat >program.c <<'END'
struct item { long id, weight, unused[6]; } items[1 << 18];

int main(void)
{
	unsigned int x = 1;

	for (int i = 0; i < 1 << 18; i++)
		items[i].id = i;
	for (int i = 0; i < 5000000; i++)
		x = x * 1664525 + 1013904223 + items[x >> 14].weight;
	return x == 1;
}
END
cc -O2 -g -no-pie -o program program.c
SYSFS_PATH=$PWD/no-pmu
mkdir "$SYSFS_PATH"
ln -s /sys/devices "$SYSFS_PATH"
export SYSFS_PATH
run "$PERF" mem record -q -N -U ./program
expect_match 'timer samples with registers' err

start=$((16#$(nm program | awk '$3 == "items" { print $1 }')))
run "$PERF" script -F addr,typeoff
count=0
while read -r address _; do
	offset=$((16#$address - start))
	((offset >= 0 && offset < 64 << 18 && offset % 64 == 8)) || fail "a wrong address: $address"
	count=$((count + 1))
done < <(grep '(weight)' out | grep -v '^ *0 ')
((count > 20)) || fail "only $count samples have an address"
