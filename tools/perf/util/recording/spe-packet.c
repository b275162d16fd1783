// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/spe-packet.h"

#include <linux/perf_event.h>

/* A packet's first byte. The bits outside each mask give the payload's size, or an index. */
#define PADDING 0x00
#define END 0x01
#define TIMESTAMP 0x71
#define IS_EXTENDED(header) (((header)&0xf0) == 0x20)
#define HAS_PAYLOAD(header) ((header) >= 0x40)
#define IS_EVENTS(header) (((header)&0xcf) == 0x42)
#define IS_DATA_SOURCE(header) (((header)&0xcf) == 0x43)
#define IS_OPERATION(header) (((header)&0xfc) == 0x48)
#define IS_CONTEXT(header) (((header)&0xfc) == 0x64)
#define IS_COUNTER(header) (((header)&0xf8) == 0x98)
#define IS_ADDRESS(header) (((header)&0xf8) == 0xb0)
#define PAYLOAD_SIZE(header) (1U << ((header) >> 4 & 3))
#define INDEX(header) ((header)&7)
#define CLASS(header) ((header)&3)

/* The payload of a load's or store's operation packet. */
#define IS_STORE(payload) ((payload)&1)
#define IS_ATOMIC_OR_EXCLUSIVE(payload) (((payload)&0xe2) == 0x02 && (payload)&0x0c)

/* Of a branch's. Cores before FEAT_SPE_CRR leave the kind 0. */
#define IS_CONDITIONAL(payload) ((payload)&1)
#define BRANCH_KIND(payload) ((payload) >> 3 & 3)
#define BRANCH_CALL 1
#define BRANCH_RETURN 2

#define ADDRESS_BITS 56
#define EXCEPTION_LEVEL(payload) ((payload) >> 61 & 3)

enum {
	ADDRESS_PC,
	ADDRESS_BRANCH_TARGET,
	ADDRESS_DATA,
	ADDRESS_PHYSICAL
};
enum {
	COUNTER_TOTAL_LATENCY,
	COUNTER_ISSUE_LATENCY
};

static void apply_address(struct spe_operation *operation, unsigned int index, u64 payload)
{
	/* The top byte holds a tag or the exception level; bit 55 tells the kernel's half. */
	u64 address = sign_extend(payload, ADDRESS_BITS);

	if (index == ADDRESS_PC) {
		operation->pc = address;
		operation->has_pc = true;
		operation->in_kernel = EXCEPTION_LEVEL(payload);
	} else if (index == ADDRESS_BRANCH_TARGET || index == ADDRESS_DATA) {
		operation->address = address;
	} else if (index == ADDRESS_PHYSICAL) {
		operation->physical_address = payload & (BIT(ADDRESS_BITS) - 1);
	}
}

static void apply_operation_type(struct spe_operation *operation, unsigned int class, u64 payload)
{
	operation->class = class < NR_SPE_CLASSES ? class : SPE_OTHER;
	operation->is_store = class == SPE_MEMORY && IS_STORE(payload);
	operation->is_atomic = class == SPE_MEMORY && IS_ATOMIC_OR_EXCLUSIVE(payload);
	operation->is_conditional = class == SPE_BRANCH && IS_CONDITIONAL(payload);
	operation->is_call = class == SPE_BRANCH && BRANCH_KIND(payload) == BRANCH_CALL;
	operation->is_return = class == SPE_BRANCH && BRANCH_KIND(payload) == BRANCH_RETURN;
}

/* Any other packet is from a later architecture, and says how long it is. */
static void apply_packet(struct spe_operation *operation, u8 header, u64 payload)
{
	if (IS_ADDRESS(header)) {
		apply_address(operation, INDEX(header), payload);
	} else if (IS_COUNTER(header) && INDEX(header) == COUNTER_TOTAL_LATENCY) {
		operation->latency = payload;
	} else if (IS_COUNTER(header) && INDEX(header) == COUNTER_ISSUE_LATENCY) {
		operation->issue_latency = payload;
	} else if (IS_OPERATION(header)) {
		apply_operation_type(operation, CLASS(header), payload);
	} else if (IS_EVENTS(header)) {
		operation->events = payload;
	} else if (IS_DATA_SOURCE(header)) {
		operation->source = payload;
		operation->has_source = true;
	} else if (IS_CONTEXT(header)) {
		operation->context = payload;
		operation->has_context = true;
	} else if (header == TIMESTAMP) {
		operation->timestamp = payload;
	}
}

enum spe_status spe_operation__read(struct spe_operation *operation, struct cursor *buffer)
{
	bool is_begun = false, is_bad = false;

	*operation = (struct spe_operation){ 0 };
	buffer->big_endian = false;
	while (cursor__left(buffer)) {
		u8 header = cursor__u8(buffer), extension = 0;

		if (IS_EXTENDED(header)) {
			/* A two-byte header: the high bits of an index, or an alignment packet. */
			extension = CLASS(header);
			header = cursor__u8(buffer);
		}
		if (header == PADDING)
			continue;
		is_begun = true;
		if (HAS_PAYLOAD(header)) {
			u64 payload = cursor__uint(buffer, PAYLOAD_SIZE(header));

			if (!extension)
				apply_packet(operation, header, payload);
		} else if (header != END) {
			is_bad = true;
		}
		if (header == END || header == TIMESTAMP)
			return is_bad || buffer->overrun || !operation->has_pc ? SPE_BAD_RECORD :
										 SPE_OPERATION;
	}
	return is_begun ? SPE_BAD_RECORD : SPE_END;
}

#define HIT(level) (PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVL, level) | PERF_MEM_S(LVLNUM, level))
#define MISS(level) (PERF_MEM_S(LVL, MISS) | PERF_MEM_S(LVL, level) | PERF_MEM_S(LVLNUM, level))
#define NO_LEVEL (PERF_MEM_S(LVL, NA) | PERF_MEM_S(LVLNUM, NA))
#define FROM_PEER (PERF_MEM_S(SNOOP, NA) | PERF_MEM_S(SNOOPX, PEER))
#define FROM_WRITER (PERF_MEM_S(SNOOP, HITM) | PERF_MEM_S(SNOOPX, PEER))
#define REMOTE PERF_MEM_S(REMOTE, REMOTE)
#define FROM_L1 (HIT(L1) | PERF_MEM_S(SNOOP, NONE))
#define FROM_L2 (HIT(L2) | PERF_MEM_S(SNOOP, NONE))
#define FROM_SYSTEM_CACHE (HIT(L3) | PERF_MEM_S(SNOOP, HIT))
#define FROM_OTHER_CHIP (NO_LEVEL | REMOTE | FROM_PEER)
#define IN_RAM (PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVLNUM, RAM))
#define FROM_RAM (IN_RAM | PERF_MEM_S(LVL, LOC_RAM) | PERF_MEM_S(SNOOP, NONE))

/* The codes of the data source packet are each maker's own. Those that are 0 here are not known. */
#define NR_SOURCES 0x13

static const u64 arm_sources[NR_SOURCES] = {
	[0x0] = FROM_L1,
	[0x8] = FROM_L2,
	[0x9] = HIT(L2) | FROM_PEER, /* another core */
	[0xa] = HIT(L3) | FROM_PEER, /* this cluster */
	[0xb] = FROM_SYSTEM_CACHE,
	[0xc] = HIT(L3) | FROM_PEER, /* another cluster */
	[0xd] = FROM_OTHER_CHIP,
	[0xe] = FROM_RAM,
};

static const u64 ampere_sources[NR_SOURCES] = {
	[0x0] = HIT(L2) | FROM_PEER, /* another core */
	[0x3] = FROM_SYSTEM_CACHE,
	[0x5] = FROM_OTHER_CHIP,
	[0x7] = FROM_RAM,
	[0x8] = FROM_L1,
	[0x9] = FROM_L2,
};

static const u64 hisilicon_sources[NR_SOURCES] = {
	[0x0] = HIT(L2) | FROM_PEER,
	[0x1] = HIT(L2) | FROM_WRITER,
	[0x2] = FROM_SYSTEM_CACHE,
	[0x3] = HIT(L3) | PERF_MEM_S(SNOOP, HITM),
	[0x4] = HIT(L3) | FROM_PEER,
	[0x5] = HIT(L3) | FROM_WRITER,
	[0x6] = PERF_MEM_S(LVLNUM, ANY_CACHE) | REMOTE | FROM_PEER,
	[0x7] = PERF_MEM_S(LVLNUM, ANY_CACHE) | REMOTE | FROM_WRITER,
	[0x8] = FROM_RAM,
	[0x9] = IN_RAM | PERF_MEM_S(LVL, REM_RAM1) | REMOTE | PERF_MEM_S(SNOOP, NA),
	[0xd] = HIT(IO) | PERF_MEM_S(SNOOP, NONE),
	[0x10] = FROM_L2,
	[0x11] = HIT(L2) | PERF_MEM_S(SNOOP, HITM),
	[0x12] = FROM_L1,
};

/* The codes of a core, by the implementer and part number in its MIDR; NULL if they are unknown. */
static const u64 *sources_of_core(u64 midr)
{
	const unsigned int implementer_arm = 0x41;

	if ((u8)(midr >> 24) == implementer_arm)
		return arm_sources;
	switch (midr & 0xff00fff0) {
	case 0x6d00d490: /* Microsoft's Cobalt 100, which is a Neoverse N2 */
	case 0x4e000100: /* NVIDIA's Olympus */
		return arm_sources;
	case 0xc000ac40: /* AmpereOne AC04 */
		return ampere_sources;
	case 0x4800d060: /* HiSilicon's HIP12 */
		return hisilicon_sources;
	default:
		return NULL;
	}
}

static u64 level_from_events(u64 events)
{
	u64 snoop = !(events & SPE_SNOOPED)	? PERF_MEM_S(SNOOP, NA) :
		    events & SPE_CACHE_MODIFIED ? PERF_MEM_S(SNOOP, HITM) :
						  PERF_MEM_S(SNOOP, HIT);

	if (events & SPE_REMOTE_ACCESS)
		snoop |= REMOTE;
	if (events & (SPE_LLC_ACCESS | SPE_LLC_MISS))
		return snoop | (events & SPE_LLC_MISS ? MISS(L3) : HIT(L3));
	if (events & SPE_L2_MISS)
		return snoop | MISS(L2);
	/* It waited, in L1 or L2, for a line that another access had asked for. */
	if (events & SPE_RECENTLY_FETCHED)
		return snoop | HIT(LFB);
	if (events & SPE_L2_ACCESS)
		return snoop | HIT(L2);
	if (events & (SPE_L1_ACCESS | SPE_L1_REFILL))
		return snoop | (events & SPE_L1_REFILL ? MISS(L1) : HIT(L1));
	return snoop | NO_LEVEL;
}

u64 spe_operation__data_source(const struct spe_operation *operation, u64 midr)
{
	const u64 *sources = sources_of_core(midr);
	u64 data_src = 0;

	/* These cores tell who served a load. A store is finished before its line arrives. */
	if (sources && operation->is_store)
		data_src = NO_LEVEL | PERF_MEM_S(SNOOP, NA);
	else if (sources && operation->has_source && operation->source < NR_SOURCES)
		data_src = sources[operation->source];
	data_src = data_src ?: level_from_events(operation->events);
	data_src |= operation->is_store ? PERF_MEM_S(OP, STORE) : PERF_MEM_S(OP, LOAD);
	if (operation->events & (SPE_TLB_ACCESS | SPE_TLB_WALK))
		data_src |= PERF_MEM_S(TLB, WK) |
			    (operation->events & SPE_TLB_WALK ? PERF_MEM_S(TLB, MISS) :
								PERF_MEM_S(TLB, HIT));
	return data_src | (operation->is_atomic ? PERF_MEM_S(LOCK, LOCKED) : 0);
}
