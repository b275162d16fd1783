// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct particle.mass (+72), random index gather; idx[] is sequential */
#include "loop.h"

struct particle {
	double pos[3], vel[3], acc[3];
	long mass;
	char tag[48];
};

HOT long hot_aos(struct particle *p, uint32_t *idx, long n)
{
	long s = 0;
	for (long i = 0; i < n; i++)
		s += p[idx[i]].mass;
	return s;
}

int main(void)
{
	struct particle *a = big(N * sizeof *a);
	uint32_t *c = cycle(N);
	RUN(hot_aos(a, c, N));
}
