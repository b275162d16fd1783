/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The packets of Arm's Statistical Profiling Extension. The hardware follows one operation in so
 * many through the pipeline, and writes what became of it as a record of packets.
 */
#ifndef UTIL_RECORDING_SPE_PACKET_H
#define UTIL_RECORDING_SPE_PACKET_H

#include "lib/cursor.h"

enum spe_class {
	SPE_OTHER,
	SPE_MEMORY,
	SPE_BRANCH,
	NR_SPE_CLASSES,
};

/* Bits of the events packet. */
enum spe_event {
	SPE_L1_ACCESS = 1 << 2,
	SPE_L1_REFILL = 1 << 3,
	SPE_TLB_ACCESS = 1 << 4,
	SPE_TLB_WALK = 1 << 5,
	SPE_LLC_ACCESS = 1 << 8,
	SPE_LLC_MISS = 1 << 9,
	SPE_REMOTE_ACCESS = 1 << 10,
	SPE_L2_ACCESS = 1 << 19,
	SPE_L2_MISS = 1 << 20,
	SPE_CACHE_MODIFIED = 1 << 21, /* in whichever cache served it, this core's own too */
	SPE_RECENTLY_FETCHED = 1 << 22,
	SPE_SNOOPED = 1 << 23,
};

struct spe_operation {
	u64 pc;
	u64 address; /* of the data, without its tag; or a branch's target */
	u64 physical_address;
	u64 timestamp; /* the counter's value; 0 if there is none */
	u64 events;
	u64 source; /* its meaning depends on the core */
	u32 context;
	u16 latency, issue_latency;
	u8 class;
	bool has_pc, has_source, has_context;
	bool in_kernel, is_store, is_atomic;
	bool is_conditional, is_call, is_return;
};

enum spe_status {
	SPE_END,
	SPE_OPERATION,
	SPE_BAD_RECORD, /* it was skipped */
};

/* Read the next record of a buffer, which is little-endian on any machine. */
enum spe_status spe_operation__read(struct spe_operation *operation, struct cursor *buffer);

/* As a sample's data_src. `midr` identifies the core that ran it, or is 0. */
u64 spe_operation__data_source(const struct spe_operation *operation, u64 midr);

#endif
