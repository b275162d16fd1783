#!/bin/bash
# A vector is aligned as its architecture's compiler aligns it
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"

for size in 32 128; do
	cat <<-END
		struct wide$size {
			long first$size;
			char before;
			int middle __attribute__((vector_size($size)));
			char after, cold[300];
			long last;
		};
		long walk$size(struct wide$size **all, int count)
		{
			long total = 0;
			for (int i = 0; i < count; i++)
				total += all[i]->first$size ^ all[i]->last;
			return total;
		}
	END
done >vectors.c
echo 'int main(void) { return 0; }' >>vectors.c

# A member that is aligned to a cache line stays where it is, so only arm64 can mend both structs.
for each in x86_64:1 aarch64:2 powerpc64le:1; do
	compiler=${each%:*}-linux-gnu-gcc
	require "$compiler"
	"$compiler" -O2 -g -o program vectors.c
	generate program walk32,count=20 walk128,count=20
	annotate --data-type='wide*' --advise --json
	expect_no_match '"declaration": null'
	expect_equal "${each#*:}" "$(python3 "$FIXTURES/check_advice.py" vectors.c out "$compiler")"
done
