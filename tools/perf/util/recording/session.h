/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The inside of a `struct recording`, shared by the stages that read it:
 *
 *	input.c		what the path is; the header; a source for each file
 *	features.c	the optional sections of the header
 *	scan.c		sources -> records, past any damage; into the queues of order.h
 *	resync.c	telling records from damage
 *	tool-records.c	the records that perf itself adds, which take effect at once
 *	deliver.c	the queues -> the machine, the AUX decoder and the consumer
 *	aux.c		finding and driving the decoder of AUX data
 *	warnings.c	what was lost, told once
 *	recording.c	the public face
 */
#ifndef UTIL_RECORDING_SESSION_H
#define UTIL_RECORDING_SESSION_H

#include "util/recording/machine.h"
#include "util/recording/order.h"
#include "util/recording/sample-parser.h"
#include "util/recording/source.h"
#include "util/recording/tracepoint.h"
#include "util/recording/user-stack.h"

struct aux_session {
	const struct aux_decoder *decoder; /* NULL if none is at work */
	void *state;
	struct aux_trace trace;
	VEC(struct aux_buffer) buffers;
	VEC(struct sideband) fragments;
	bool was_announced;
};

/* What went wrong on the way, to be told once at the end. */
struct mishaps {
	u64 orphan_samples; /* of no known event */
	u64 late_records;   /* that came after samples that they should have come before */
	u64 truncated_aux;
	u64 counted_lost; /* the totals that perf reads from the counters at the end */
	bool lost_features;
	bool is_unfinished; /* perf never came back to complete the header */
};

struct recording {
	const char *path;
	struct arena arena;
	struct recording_facts facts;
	struct recording_counts counts;
	struct strpool warnings;
	struct mishaps mishaps;
	struct event_table events;
	struct machine machine;
	struct tracepoints tracepoints;

	struct storage storage;
	VEC(struct source) sources;
	int owned_pipe; /* or -1 */

	/* While reading. */
	const struct read_options *options;
	struct error *error;
	struct run_queue samples, sideband;
	u64 position;		     /* bytes read so far */
	u64 latest_time, round_time; /* seen so far, and by the end of the last round */
	struct sample_arrays *arrays;
	struct u64map counter_values;  /* for leader sampling: each last value, inverted */
	struct u64map deferred_chains; /* the waiting CALLCHAIN_DEFERRED records, by cookie */
	struct unwinder unwinder;
	struct aux_session aux;
};

/* A printable copy of a name from the recording. */
const char *recording__keep_name(struct recording *recording, const char *text);

int recording__open_input(struct recording *recording, const char *path, bool force,
			  struct error *error);

/* False if it is damaged. Unknown features are skipped. */
bool recording__read_feature(struct recording *recording, u64 feature, struct cursor section);
bool recording__read_build_id(struct recording *recording, const struct record *record);
/* Give the events what the features say of them. It may be called again. */
void recording__describe_events(struct recording *recording);

/*
 * How many bytes from `at` on, of at least a header's worth, are no record; 0 if one starts there.
 */
size_t recording__measure_damage(const struct recording *recording, const u8 *at, const u8 *end);

/* Read a pipe's leading records, which stand for a file's header. */
int recording__scan_preamble(struct recording *recording, struct source *source);
int recording__scan(struct recording *recording, struct source *source);

/* `source` has been moved past the record and its payload. */
int recording__apply_tool_record(struct recording *recording, struct source *source,
				 const struct record *record, struct cursor payload);

/* Deliver what is queued, up to and including `time`. */
int recording__flush(struct recording *recording, u64 time);
/* Deliver the earliest of what is queued, until half of the runs are left. */
int recording__flush_half(struct recording *recording);
int recording__deliver_sample_record(struct recording *recording, struct event_reader *reader,
				     const struct record *record);
int recording__deliver_sideband(struct recording *recording, const struct sideband *record);
void recording__expect_deferred_chain(struct recording *recording, const struct record *record);

int recording__start_aux(struct recording *recording, struct source *source, struct cursor info);
void aux_session__deinit(struct aux_session *aux);

/* When all has been read. */
void recording__warn_of_losses(struct recording *recording);

#endif
