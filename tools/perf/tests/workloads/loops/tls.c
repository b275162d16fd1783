// SPDX-License-Identifier: GPL-2.0-only
/* Slow: __thread struct tstats.ops (+8), lock add (no cache miss; time is the locked RMW) */
#include "loop.h"

struct tstats {
	long errs, ops, bytes;
};
__thread struct tstats ts;

HOT long hot_tls(long n)
{
	while (n--)
		__atomic_fetch_add(&ts.ops, 1, __ATOMIC_SEQ_CST);
	return 0;
}

int main(void)
{
	RUN(hot_tls(100000));
}
