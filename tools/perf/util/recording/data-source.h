/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a memory sample's `data_src` says: which operation it was, and where it was served. PEBS,
 * IBS and SPE fill in different bits for the same facts; this hides that.
 */
#ifndef UTIL_RECORDING_DATA_SOURCE_H
#define UTIL_RECORDING_DATA_SOURCE_H

#include "lib/textbuf.h"
#include "util/recording/sample.h"

/* Append upstream's words for the sort key `mem`: "L1 hit", "RAM hit". */
void data_source__add_level(u64 data_src, struct textbuf *text);
/* Likewise for `snoop`: "None", "HitM". */
void data_source__add_snoop(u64 data_src, struct textbuf *text);
/* Likewise for `tlb`: "L1 or L2 hit". */
void data_source__add_tlb(u64 data_src, struct textbuf *text);
/* Likewise for `locked`: "Yes", "No", "N/A". */
void data_source__add_locked(u64 data_src, struct textbuf *text);
/* Likewise for `blocked`: " Data", " N/A". */
void data_source__add_blocked(u64 data_src, struct textbuf *text);
/* All of it, as `perf script` prints it: "|OP LOAD|LVL L1 hit|SNP None|...". */
void data_source__add_all(u64 data_src, struct textbuf *text);

/* Whether the operation read memory. False if the sample does not say. */
bool data_source__is_load(u64 data_src);
/* Whether it wrote memory. False likewise. */
bool data_source__is_store(u64 data_src);
/* Whether it was atomic. False likewise. */
bool data_source__is_locked(u64 data_src);
/* Served from a line that another core had modified; on Arm, which cannot tell, held. */
bool data_source__is_hitm(u64 data_src);

/* Where an access was served, as far as its sample tells. */
enum service {
	SERVICE_UNKNOWN, /* it tells nothing: no data source, or a store on most Arm cores */
	SERVICE_L1,
	SERVICE_L2,
	/*
	 * It missed L1, and may have been served by anything from L2 to another chip: a load that
	 * waited for a line that was already on its way (LFB, MAB), or a store whose sample says
	 * only that it missed.
	 */
	SERVICE_MISSED_L1,
	SERVICE_BEYOND_L2, /* L3, memory or another core; or it missed L2 */
};

/* It needs the event, since "no level" means a miss under IBS, and nothing under the others. */
enum service event__service(const struct event *event, u64 data_src);

/* Whether its weight belongs in a mean latency. A weight of 0 mostly means "not measured". */
bool sample__has_latency(const struct sample *sample);

/* The output fields `op`, `cache`, `memory`, `snoop` and `dtlb`: each sample is in one column. */
enum breakdown {
	BREAKDOWN_OP,
	BREAKDOWN_CACHE,
	BREAKDOWN_MEMORY,
	BREAKDOWN_SNOOP,
	BREAKDOWN_DTLB,
	NR_BREAKDOWNS,
};

#define BREAKDOWN_MAX_COLUMNS 8

struct breakdown_text {
	const char *title;			    /* "Mem Op" */
	const char *columns[BREAKDOWN_MAX_COLUMNS]; /* "Load", "Store", ...; then NULL */
};

/* The headings of a breakdown, which are static. */
const struct breakdown_text *breakdown__text(enum breakdown breakdown);
/* The index, among those headings, of the column that a sample counts in. */
unsigned int data_source__column(u64 data_src, enum breakdown breakdown);

#endif
