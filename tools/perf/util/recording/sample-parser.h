/* SPDX-License-Identifier: GPL-2.0-only */
/* From the bytes of a record to a `struct sample` or a `struct sideband`. */
#ifndef UTIL_RECORDING_SAMPLE_PARSER_H
#define UTIL_RECORDING_SAMPLE_PARSER_H

#include "util/recording/aux.h"
#include "util/recording/event-table.h"

#define RECORD_MAX_WORDS (RECORD_MAX_SIZE / sizeof(u64))
#define BRANCH_ENTRY_WORDS 3
#define MAX_REGISTERS 64

/* One counter's value, from PERF_SAMPLE_READ. */
struct counter_value {
	u64 value, id;
};

/* Where the arrays of the latest sample are kept. No record can overfill them. */
struct sample_arrays {
	u64 callchain[2 *
		      RECORD_MAX_WORDS]; /* the kernel's part and a user's that is added later */
	struct branch_entry branches[RECORD_MAX_WORDS / BRANCH_ENTRY_WORDS];
	u64 user_regs[MAX_REGISTERS], interrupt_regs[MAX_REGISTERS];
	struct counter_value counters[RECORD_MAX_WORDS];
	size_t nr_counters;
};

/* Fill in `reader->sample`, but for its thread and place. False if the record is too short. */
bool sample__parse(struct event_reader *reader, const struct record *record,
		   struct sample_arrays *arrays);

/* Split any other record of the kernel's into its body and its sample id. False likewise. */
bool sideband__parse(struct sideband *sideband, const struct event_table *events,
		     const struct record *record);

/* Read `count` words, or as many as there are, and give how many that was. */
size_t words__read(u64 *words, struct cursor *bytes, u64 count);

#endif
