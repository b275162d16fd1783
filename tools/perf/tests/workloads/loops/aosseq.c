// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct particle.mass (+72), sequential stride */
#include "loop.h"

struct particle {
	double pos[3], vel[3], acc[3];
	long mass;
	char tag[48];
};

HOT long hot_aosseq(struct particle *p, long n)
{
	long s = 0;
	for (long i = 0; i < n; i++)
		s += p[i].mass;
	return s;
}

int main(int c, char **v)
{
	struct particle *a = big(N * sizeof *a);
	RUN(hot_aosseq(a, N - c));
}
