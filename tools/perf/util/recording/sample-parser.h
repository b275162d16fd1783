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
	/* Room for the kernel's part, for a user's part that is added later, and for repairs. */
	u64 callchain[3 * RECORD_MAX_WORDS];
	struct branch_entry branches[RECORD_MAX_WORDS / BRANCH_ENTRY_WORDS];
	u64 user_regs[MAX_REGISTERS], interrupt_regs[MAX_REGISTERS];
	struct counter_value counters[RECORD_MAX_WORDS];
	size_t nr_counters;
};

/* The fields up to the period, which is all that most samples have. */
#define LEADING_FIELDS                                                                             \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |            \
	 PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |             \
	 PERF_SAMPLE_PERIOD)

/* The slow path of sample__parse(): `rest` starts at the first field after the period. */
bool sample__parse_later_fields(struct sample *sample, struct cursor rest,
				struct sample_arrays *arrays);

/*
 * Fill in `reader->sample`, but for its thread and place. It points into `arrays` and the record.
 * False if the record is too short.
 */
static __always_inline bool sample__parse(struct event_reader *reader, const struct record *record,
					  struct sample_arrays *arrays)
{
	u64 fields = reader->event.attr.sample_type;
	struct cursor body = record__body(record);
	struct sample *sample = &reader->sample;

	sample->cpumode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	sample->exact_ip = record->misc & PERF_RECORD_MISC_EXACT_IP;
	if (fields & PERF_SAMPLE_IDENTIFIER)
		sample->id = cursor__u64(&body);
	if (fields & PERF_SAMPLE_IP)
		sample->ip = cursor__u64(&body);
	if (fields & PERF_SAMPLE_TID) {
		sample->pid = (s32)cursor__u32(&body);
		sample->tid = (s32)cursor__u32(&body);
	}
	if (fields & PERF_SAMPLE_TIME)
		sample->time = cursor__u64(&body);
	if (fields & PERF_SAMPLE_ADDR)
		sample->addr = cursor__u64(&body);
	if (fields & PERF_SAMPLE_ID)
		sample->id = cursor__u64(&body);
	if (fields & PERF_SAMPLE_STREAM_ID)
		sample->stream_id = cursor__u64(&body);
	if (fields & PERF_SAMPLE_CPU) {
		sample->cpu = (s32)cursor__u32(&body);
		cursor__u32(&body);
	}
	if (fields & PERF_SAMPLE_PERIOD)
		sample->period = cursor__u64(&body);
	return fields & ~LEADING_FIELDS ? sample__parse_later_fields(sample, body, arrays) :
					  !body.overrun;
}

/* Split any other record of the kernel's into its body and its sample id. False likewise. */
bool sideband__parse(struct sideband *sideband, const struct event_table *events,
		     const struct record *record);

/* Copy `count` words in this host's byte order. Gives that count, or 0 if fewer are left. */
size_t words__read(u64 *words, struct cursor *bytes, u64 count);

#endif
