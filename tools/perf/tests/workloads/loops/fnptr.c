// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct file.ops (+72); struct fops.read (+8) always hits */
#include "loop.h"

struct file;

struct fops {
	long (*open)(struct file *);
	long (*read)(struct file *);
};

struct file {
	char name[72];
	const struct fops *ops;
	char pad[48];
};

HOT long r1(struct file *f)
{
	return 1;
}

HOT long r2(struct file *f)
{
	return 2;
}
const struct fops o1 = { r2, r1 }, o2 = { r1, r2 };

HOT long hot_fnptr(struct file **v, long n)
{
	long s = 0;
	for (long i = 0; i < n; i++)
		s += v[i]->ops->read(v[i]);
	return s;
}

int main(void)
{
	struct file *a = big(N * sizeof *a);
	uint32_t *c = cycle(N);
	struct file **v = big(N * 8ul);
	for (unsigned i = 0; i < N; i++) {
		v[i] = &a[c[i]];
		a[i].ops = i & 1 ? &o1 : &o2;
	}
	RUN(hot_fnptr(v, N));
}
