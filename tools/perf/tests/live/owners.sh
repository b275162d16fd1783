#!/bin/bash
# Samples in a stripped libc's strcmp go to the member that points to the string
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

require gcc objcopy
cat >work.c <<'END'
#include <stdlib.h>
#include <string.h>

#define LENGTH (1 << 22)

struct record { char *name; };

__attribute__((noipa)) int compare(struct record *a, struct record *b)
{
	return strcmp(a->name, b->name) + 1;
}

int main(void)
{
	struct record a = { calloc(1, LENGTH) }, b = { calloc(1, LENGTH) };
	int sum = 0;

	memset(a.name, 'x', LENGTH - 1);
	memset(b.name, 'x', LENGTH - 1);
	for (int i = 0; i < 1500; i++)
		sum += compare(&a, &b);
	return sum != 1500;
}
END
gcc -O2 -g work.c -o work
# Without its build id and link, no debug file that is installed can be found for it.
objcopy -R .gnu_debuglink -R .note.gnu.build-id "$(gcc -print-file-name=libc.so.6)" libc.so.6
record -N -e cpu-clock:u --call-graph dwarf,1024 env LD_LIBRARY_PATH="$PWD" ./work
run "$PERF" report --stdio -q --no-children -g none --dsos libc.so.6 -s owner
grep -v -e 'no memory access' -e '^$' out | head -n 1 >top
expect_match ' record\.name' top
