/* SPDX-License-Identifier: GPL-2.0-only */
/* How the address of an access changes from one iteration of its loop to the next. */
#ifndef UTIL_MOTION_H
#define UTIL_MOTION_H

#include "lib/base.h"

/* From the simplest on. An address that is a sum moves like the later of its two parts. */
enum motion_kind {
	MOTION_UNKNOWN,	 /* it is in no loop, or the code is too involved to tell */
	MOTION_FIXED,	 /* it stays where it is */
	MOTION_RELOADED, /* it is read again from a fixed place, which a callee may have changed */
	MOTION_STEPS,	 /* a[i], *p++ */
	MOTION_COMPUTED, /* by other arithmetic, or by a call: a[hash % n], a[(low + high) / 2] */
	MOTION_INDIRECT, /* by a value that is read from a moving address: a[b[i]], all[i]->x */
	MOTION_CHASE,	 /* that value also gives the next address: p = p->next, i = next[i] */
};

struct motion {
	/* The address is value `base` plus `displacement`. Within a function, bases compare. */
	u32 base;
	s32 displacement;
	s32 stride; /* MOTION_STEPS: bytes in one iteration; 0 if that is no constant */
	u8 kind;
};

#endif
