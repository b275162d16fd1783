/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The data addresses of a profile, in bounded memory. Sharing and footprints are read from them.
 *
 * Each entry keeps a uniform random sample of its own addresses: a reservoir. All reservoirs have
 * one size limit, which is halved whenever together they hold too many. So only the busiest entries
 * lose any, and a rare instruction or a rare HITM keeps all of its own among millions of samples.
 */
#ifndef UTIL_PROFILE_ADDRESS_LOG_H
#define UTIL_PROFILE_ADDRESS_LOG_H

#include "lib/strpool.h"

struct sample;

enum memory_kind {
	MEMORY_UNKNOWN, /* in no mapping that was recorded */
	MEMORY_HEAP,	/* and other private memory with no file */
	MEMORY_STACK,
	MEMORY_GLOBAL,
	MEMORY_MAPPING, /* of a file, or shared between processes */
	NR_MEMORY_KINDS,
};

/* The kernel's memory, as a `space` below. */
#define KERNEL_SPACE UINT64_MAX

/* What is the same for many addresses of one process: a variable, a mapping, its heap. */
struct memory_region {
	/*
	 * Within one recording, two addresses are the same byte if they have the same `space` and
	 * the same `address + bias`. The space is a process, the kernel or a shared file.
	 */
	u64 space, bias;
	const char *variable; /* interned; NULL unless it is a global variable that has a symbol */
	enum memory_kind kind;
};

struct address_sample {
	u64 address;
	u64 physical; /* 0 if not recorded */
	u64 time;     /* 0 if not recorded */
	u32 region;   /* index in the log's `regions` */
	s32 cpu;      /* -1 if not recorded */
};

struct address_reservoir {
	struct address_sample *items; /* in no order; never empty */
	size_t len, capacity;
	u64 nr_seen; /* the entry's samples that had an address */
};

/* A zeroed one is empty. */
struct address_log {
	VEC(struct memory_region) regions;
	struct u64map region_ids; /* a region's hash -> its index + 1 */
	VEC(struct address_reservoir *) reservoirs;
	size_t nr_kept;
	unsigned int nr_halvings;
	u64 random_state;
	struct strpool names;
};

/*
 * Offer the data address of a sample, which is not 0, to its entry's reservoir. That is made on the
 * first call, and belongs to the log. The same samples always give the same result.
 */
void address_log__add(struct address_log *log, struct address_reservoir **own,
		      const struct sample *sample, u64 address);

/* Free its reservoirs, regions and names. */
void address_log__deinit(struct address_log *log);

#endif
