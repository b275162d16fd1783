// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/data-source.h"

/* Level numbers that came after Linux 6.1. */
enum {
	LEVEL_L2_BUFFER = 5,
	LEVEL_MEMORY_SIDE_CACHE = 6,
	LEVEL_L0 = 7, /* in front of L1, on Intel's Panther Cove */
	LEVEL_UNCACHED = 8
};

static union perf_mem_data_src fields_of(u64 data_src)
{
	return (union perf_mem_data_src){ .val = data_src };
}

/* The names of the bits that are set, joined by "or". */
static void add_bit_names(u64 bits, const char *const *names, size_t nr_names, struct textbuf *text)
{
	size_t start = text->len;

	for_each_bit(bit, bits) {
		if (bit < nr_names && names[bit])
			textbuf__printf(text, "%s%s", text->len > start ? " or " : "", names[bit]);
	}
	if (text->len == start)
		textbuf__add(text, "N/A");
}

static bool has_level_number(union perf_mem_data_src source)
{
	return source.mem_lvl_num && source.mem_lvl_num != PERF_MEM_LVLNUM_NA;
}

/* The old encoding's levels, without its N/A, hit and miss bits. */
static u64 old_levels(union perf_mem_data_src source)
{
	return source.mem_lvl & ~(PERF_MEM_LVL_NA | PERF_MEM_LVL_HIT | PERF_MEM_LVL_MISS);
}

static void add_numbered_level(union perf_mem_data_src source, struct textbuf *text)
{
	static const char *const levels[PERF_MEM_LVLNUM_NA] = {
		NULL,	"L1",	    "L2",  "L3",  "L4",	       "L2 MHB",  "Memory-side Cache",
		"L0",	"Uncached", "CXL", "I/O", "Any cache", "LFB/MAB", "RAM",
		"PMEM",
	};
	static const char *const hops[] = { "", "core, same node ", "node, same socket ",
					    "socket, same board ", "board " };

	textbuf__printf(text, "%s%s%s", source.mem_remote ? "Remote " : "",
			source.mem_hops < ARRAY_SIZE(hops) ? hops[source.mem_hops] : "",
			levels[source.mem_lvl_num]);
}

void data_source__add_level(u64 data_src, struct textbuf *text)
{
	static const char *const old_names[] = {
		NULL,
		NULL,
		NULL,
		"L1",
		"LFB/MAB",
		"L2",
		"L3",
		"Local RAM",
		"Remote RAM (1 hop)",
		"Remote RAM (2 hops)",
		"Remote Cache (1 hop)",
		"Remote Cache (2 hops)",
		"I/O",
		"Uncached",
	};
	union perf_mem_data_src source = fields_of(data_src);

	if (has_level_number(source))
		add_numbered_level(source, text);
	else
		add_bit_names(source.mem_lvl, old_names, ARRAY_SIZE(old_names), text);
	if (has_level_number(source) || old_levels(source))
		textbuf__add(text, source.mem_lvl & PERF_MEM_LVL_HIT  ? " hit" :
				   source.mem_lvl & PERF_MEM_LVL_MISS ? " miss" :
									" ");
}

void data_source__add_snoop(u64 data_src, struct textbuf *text)
{
	static const char *const names[] = { "N/A", "None", "Hit", "Miss", "HitM", "Fwd", "Peer" };
	union perf_mem_data_src source = fields_of(data_src);

	add_bit_names(source.mem_snoop | source.mem_snoopx * (PERF_MEM_SNOOP_HITM << 1), names,
		      ARRAY_SIZE(names), text);
}

void data_source__add_tlb(u64 data_src, struct textbuf *text)
{
	static const char *const names[] = { "N/A", NULL, NULL, "L1", "L2", "Walker", "Fault" };
	u64 tlb = fields_of(data_src).mem_dtlb;

	add_bit_names(tlb, names, ARRAY_SIZE(names), text);
	if (tlb & PERF_MEM_TLB_HIT)
		textbuf__add(text, " hit");
	if (tlb & PERF_MEM_TLB_MISS)
		textbuf__add(text, " miss");
}

void data_source__add_locked(u64 data_src, struct textbuf *text)
{
	textbuf__add(text, fields_of(data_src).mem_lock & PERF_MEM_LOCK_NA ? "N/A" :
			   data_source__is_locked(data_src)		   ? "Yes" :
									     "No");
}

void data_source__add_blocked(u64 data_src, struct textbuf *text)
{
	u64 blocked = fields_of(data_src).mem_blk;

	if (!blocked || blocked & PERF_MEM_BLK_NA)
		textbuf__add(text, " N/A");
	else
		textbuf__printf(text, "%s%s", blocked & PERF_MEM_BLK_DATA ? " Data" : "",
				blocked & PERF_MEM_BLK_ADDR ? " Addr" : "");
}

void data_source__add_all(u64 data_src, struct textbuf *text)
{
	static const char *const operations[] = { "N/A", "LOAD", "STORE", "PFETCH", "EXEC" };
	unsigned int operation = fields_of(data_src).mem_op;

	textbuf__printf(text, "|OP %s|LVL ",
			operation ? operations[__builtin_ctz(operation)] : "No");
	data_source__add_level(data_src, text);
	textbuf__add(text, "|SNP ");
	data_source__add_snoop(data_src, text);
	textbuf__add(text, "|TLB ");
	data_source__add_tlb(data_src, text);
	textbuf__add(text, "|LCK ");
	data_source__add_locked(data_src, text);
	textbuf__add(text, "|BLK ");
	data_source__add_blocked(data_src, text);
}

bool data_source__is_load(u64 data_src)
{
	return fields_of(data_src).mem_op & PERF_MEM_OP_LOAD;
}

bool data_source__is_store(u64 data_src)
{
	return fields_of(data_src).mem_op & PERF_MEM_OP_STORE;
}

bool data_source__is_locked(u64 data_src)
{
	return fields_of(data_src).mem_lock == PERF_MEM_LOCK_LOCKED;
}

static bool is_miss(union perf_mem_data_src source)
{
	return (source.mem_lvl & (PERF_MEM_LVL_HIT | PERF_MEM_LVL_MISS)) == PERF_MEM_LVL_MISS;
}

/* In the newer encoding, also for a kernel that gives only the old; 0 if there is none. L0 counts
 * as L1. */
static unsigned int level_number(union perf_mem_data_src source)
{
	static const u8 numbers[] = {
		0,
		0,
		0,
		PERF_MEM_LVLNUM_L1,
		PERF_MEM_LVLNUM_LFB,
		PERF_MEM_LVLNUM_L2,
		PERF_MEM_LVLNUM_L3,
		PERF_MEM_LVLNUM_RAM,
		PERF_MEM_LVLNUM_RAM,
		PERF_MEM_LVLNUM_RAM,
		PERF_MEM_LVLNUM_ANY_CACHE,
		PERF_MEM_LVLNUM_ANY_CACHE,
		PERF_MEM_LVLNUM_IO,
		LEVEL_UNCACHED,
	};

	if (has_level_number(source))
		return source.mem_lvl_num == LEVEL_L0 ? PERF_MEM_LVLNUM_L1 : source.mem_lvl_num;
	return old_levels(source) ? numbers[__builtin_ctzll(old_levels(source))] : 0;
}

bool data_source__is_hitm(u64 data_src)
{
	union perf_mem_data_src source = fields_of(data_src);

	return source.mem_snoop & PERF_MEM_SNOOP_HITM || source.mem_snoopx & PERF_MEM_SNOOPX_PEER;
}

static bool is_beyond_l2(u64 data_src)
{
	union perf_mem_data_src source = fields_of(data_src);

	if (source.mem_remote || data_source__is_hitm(data_src))
		return true;
	switch (level_number(source)) {
	case 0:
	case PERF_MEM_LVLNUM_L1:
	case PERF_MEM_LVLNUM_LFB:
		return false;
	case PERF_MEM_LVLNUM_L2:
		return is_miss(source);
	default: /* also L2's miss buffer, which holds lines that are on their way from further out
		  */
		return true;
	}
}

static enum service service_of(u64 data_src)
{
	union perf_mem_data_src source = fields_of(data_src);

	if (is_beyond_l2(data_src))
		return SERVICE_BEYOND_L2;
	switch (level_number(source)) {
	case PERF_MEM_LVLNUM_L1:
		return is_miss(source) ? SERVICE_MISSED_L1 : SERVICE_L1;
	case PERF_MEM_LVLNUM_LFB:
		return SERVICE_MISSED_L1;
	case PERF_MEM_LVLNUM_L2:
		return SERVICE_L2;
	default:
		return is_miss(source) ? SERVICE_MISSED_L1 : SERVICE_UNKNOWN;
	}
}

enum service event__service(const struct event *event, u64 data_src)
{
	enum service service = service_of(data_src);

	/* IBS tells of every access whether it hit L1, but who served a miss only of loads. */
	if (service == SERVICE_UNKNOWN && event->uses_ibs &&
	    (data_source__is_load(data_src) || data_source__is_store(data_src)))
		return SERVICE_MISSED_L1;
	return service;
}

/* IBS times only a load that misses, so there a weight of 0 is a hit. */
bool sample__has_latency(const struct sample *sample)
{
	return sample->weight ||
	       (data_source__is_load(sample->data_src) && sample->event->uses_ibs &&
		event__has(sample->event, PERF_SAMPLE_WEIGHT_TYPE));
}

const struct breakdown_text *breakdown__text(enum breakdown breakdown)
{
	static const struct breakdown_text texts[NR_BREAKDOWNS] = {
		[BREAKDOWN_OP] = { "Mem Op",
				   { "Load", "Store", "Ld+St", "Pfetch", "Exec", "Other" } },
		[BREAKDOWN_CACHE] = { "Cache",
				      { "L1", "L2", "L3", "L4", "L1-buf", "L2-buf", "Other" } },
		[BREAKDOWN_MEMORY] = { "Memory",
				       { "RAM", "MSC", "Uncach", "CXL", "IO", "PMEM", "Other" } },
		[BREAKDOWN_SNOOP] = { "Snoop", { "Hit", "HitM", "Miss", "Other" } },
		[BREAKDOWN_DTLB] = { "D-TLB", { "L1-Hit", "L2-Hit", "L?-Hit", "Miss", "Other" } },
	};

	return &texts[breakdown];
}

/* What falls in each column: these lists follow the names above, and end at "Other". */
static const u8 column_values[NR_BREAKDOWNS][BREAKDOWN_MAX_COLUMNS] = {
	[BREAKDOWN_OP] = { PERF_MEM_OP_LOAD, PERF_MEM_OP_STORE,
			   PERF_MEM_OP_LOAD | PERF_MEM_OP_STORE, PERF_MEM_OP_PFETCH,
			   PERF_MEM_OP_EXEC },
	[BREAKDOWN_CACHE] = { PERF_MEM_LVLNUM_L1, PERF_MEM_LVLNUM_L2, PERF_MEM_LVLNUM_L3,
			      PERF_MEM_LVLNUM_L4, PERF_MEM_LVLNUM_LFB, LEVEL_L2_BUFFER },
	[BREAKDOWN_MEMORY] = { PERF_MEM_LVLNUM_RAM, LEVEL_MEMORY_SIDE_CACHE, LEVEL_UNCACHED,
			       PERF_MEM_LVLNUM_CXL, PERF_MEM_LVLNUM_IO, PERF_MEM_LVLNUM_PMEM },
	[BREAKDOWN_SNOOP] = { PERF_MEM_SNOOP_HIT, PERF_MEM_SNOOP_HITM, PERF_MEM_SNOOP_MISS },
	[BREAKDOWN_DTLB] = { PERF_MEM_TLB_HIT | PERF_MEM_TLB_L1, PERF_MEM_TLB_HIT | PERF_MEM_TLB_L2,
			     PERF_MEM_TLB_HIT | PERF_MEM_TLB_L1 | PERF_MEM_TLB_L2,
			     PERF_MEM_TLB_MISS },
};

static unsigned int breakdown_value(union perf_mem_data_src source, enum breakdown breakdown)
{
	switch (breakdown) {
	case BREAKDOWN_OP:
		return source.mem_op & PERF_MEM_OP_PFETCH ? PERF_MEM_OP_PFETCH :
		       source.mem_op & PERF_MEM_OP_EXEC	  ? PERF_MEM_OP_EXEC :
							    source.mem_op;
	case BREAKDOWN_SNOOP:
		return source.mem_snoop;
	case BREAKDOWN_DTLB:
		return source.mem_dtlb & PERF_MEM_TLB_MISS ? PERF_MEM_TLB_MISS : source.mem_dtlb;
	default:
		/* A level that was missed did not serve the access. */
		return is_miss(source) ? 0 : level_number(source);
	}
}

unsigned int data_source__column(u64 data_src, enum breakdown breakdown)
{
	unsigned int value = breakdown_value(fields_of(data_src), breakdown), column = 0;

	while (column_values[breakdown][column] && column_values[breakdown][column] != value)
		column++;
	return column;
}
