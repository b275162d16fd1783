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
 *
 * The functions here that give an int give 0, or -1 when the reading must end: with an error in
 * `recording->error`, or with none if the consumer asked to stop.
 */
#ifndef UTIL_RECORDING_SESSION_H
#define UTIL_RECORDING_SESSION_H

#include "lib/printable.h"
#include "util/recording/chain-repair.h"
#include "util/recording/machine.h"
#include "util/recording/order.h"
#include "util/recording/sample-parser.h"
#include "util/recording/source.h"
#include "util/recording/tally.h"
#include "util/recording/tracepoint.h"
#include "util/recording/user-stack.h"

struct aux_session {
	const struct aux_decoder *built_in; /* used when the caller brings none of the type */
	const struct aux_decoder *decoder;  /* NULL if none is at work */
	void *state;
	struct aux_trace trace;
	VEC(struct aux_buffer) buffers;
	VEC(struct sideband) records;
	bool was_announced;
};

/* What went wrong on the way, to be told once at the end. */
struct read_problems {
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
	struct read_problems problems;
	struct event_table events;
	struct machine machine;
	struct tracepoints tracepoints;

	struct storage storage;
	VEC(struct source) sources;
	int owned_pipe; /* or -1 */

	/* While reading. */
	const struct read_options *options;
	struct error *error;
	const struct arch *arch; /* of the machine; NULL if it is not known, or has no decoder */
	struct run_queue samples, sideband;
	struct sample_tally tally;
	u64 position;		     /* bytes read so far */
	u64 latest_time, round_time; /* seen so far, and by the end of the last round */
	struct sample_arrays *arrays;
	struct u64map counter_values;  /* for leader sampling: each last value, inverted */
	struct u64map deferred_chains; /* the waiting CALLCHAIN_DEFERRED records, by cookie */
	struct unwinder unwinder;
	struct chain_repairer repairer;
	struct aux_session aux;
};

/* A printable copy of a name from the recording, which lives as long as the recording. */
static inline const char *recording__keep_name(struct recording *recording, const char *text)
{
	return printable(&recording->arena, arena__strdup(&recording->arena, text));
}

/* Open the path, add a source for each of its files, and read the header. Gives 0 or -1. */
int recording__open_input(struct recording *recording, const char *path, bool force,
			  struct error *error);

/* Read one optional section of the header. False if it is damaged. An unknown one is skipped. */
bool recording__read_feature(struct recording *recording, u64 feature, struct cursor section);
/* Note the path and build id in a record, of the header or of a pipe. False if it is damaged. */
bool recording__read_build_id(struct recording *recording, const struct record *record);
/* Give the events what the features say of them. It may be called again. */
void recording__describe_events(struct recording *recording);

/*
 * How many bytes from `at` on are no record; 0 if one starts there. At least a record's header must
 * lie before `end`.
 */
size_t recording__measure_damage(const struct recording *recording, const u8 *at, const u8 *end);

/* Read a pipe's leading records, which stand for a file's header. */
int recording__scan_preamble(struct recording *recording, struct source *source);
/* Read a source to its end, queueing its records and delivering those whose turn has come. */
int recording__scan(struct recording *recording, struct source *source);

/* Act on a record of perf's own. `source` has been moved past the record and its payload. */
int recording__apply_tool_record(struct recording *recording, struct source *source,
				 const struct record *record, struct cursor payload);

/* Deliver what is queued, up to and including `time`. */
int recording__flush(struct recording *recording, u64 time);
/* Deliver the samples that have been summed. */
int recording__flush_tally(struct recording *recording);
/* Deliver the earliest of what is queued, until half of the runs are left. */
int recording__flush_half(struct recording *recording);
/* Deliver a sample now, past the queues: for one that has no time. */
int recording__deliver_sample_record(struct recording *recording, struct event_reader *reader,
				     const struct record *record);
/* Tell the AUX decoder of a record, count any loss that it reports, and apply it to the machine. */
int recording__deliver_sideband(struct recording *recording, const struct sideband *record);
/*
 * Note a CALLCHAIN_DEFERRED record that is about to be queued, so that the samples before it can
 * take its frames.
 */
void recording__expect_deferred_chain(struct recording *recording, const struct record *record);

/* At the AUXTRACE_INFO record, whose body is `info`: gather the trace and create its decoder. */
int recording__start_aux(struct recording *recording, struct source *source, struct cursor info);
/* Destroy the decoder, if any. It may be called again. */
void aux_session__deinit(struct aux_session *aux);

/* Add a warning for each kind of loss. Call it once, when all has been read. */
void recording__warn_of_losses(struct recording *recording);

#endif
