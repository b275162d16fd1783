/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a memory sample's `data_src` says: which operation it was, and where it was served. PEBS,
 * IBS and SPE fill in different bits for the same facts; this hides that.
 */
#ifndef UTIL_RECORDING_DATA_SOURCE_H
#define UTIL_RECORDING_DATA_SOURCE_H

#include "lib/textbuf.h"

/* Each appends upstream's words: the sort keys `mem`, `snoop`, `tlb`, `locked` and `blocked`. */
void data_source__add_level(u64 data_src, struct textbuf *text);   /* "L1 hit", "RAM hit" */
void data_source__add_snoop(u64 data_src, struct textbuf *text);   /* "None", "HitM" */
void data_source__add_tlb(u64 data_src, struct textbuf *text);	   /* "L1 or L2 hit" */
void data_source__add_locked(u64 data_src, struct textbuf *text);  /* "Yes", "No", "N/A" */
void data_source__add_blocked(u64 data_src, struct textbuf *text); /* " Data", " N/A" */
/* All of it, as `perf script` prints it: "|OP LOAD|LVL L1 hit|SNP None|...". */
void data_source__add_all(u64 data_src, struct textbuf *text);

bool data_source__is_load(u64 data_src);
bool data_source__is_store(u64 data_src);
bool data_source__is_locked(u64 data_src);
/* Whether it says anything of where the access was served. */
bool data_source__has_level(u64 data_src);
/* Served by L3, another core's cache or memory. */
bool data_source__is_beyond_l2(u64 data_src);
/* Served from a line that another core had modified; on Arm, which cannot tell, held. */
bool data_source__is_hitm(u64 data_src);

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

const struct breakdown_text *breakdown__text(enum breakdown breakdown);
unsigned int data_source__column(u64 data_src, enum breakdown breakdown);

#endif
