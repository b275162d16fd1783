/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How a decoder of AUX data (Arm SPE, Intel PT, CoreSight) joins the reading of a recording.
 *
 * At the AUXTRACE_INFO record, the reader gathers all of the trace, and creates the decoder of that
 * type. Then, before it applies each record or delivers each sample, it calls advance() with that
 * record's time, so that the decoder sees the threads and maps that the trace saw.
 */
#ifndef UTIL_RECORDING_AUX_H
#define UTIL_RECORDING_AUX_H

#include "lib/cursor.h"
#include "util/recording/recording.h"

enum aux_type {
	AUX_INTEL_PT = 1,
	AUX_INTEL_BTS,
	AUX_CORESIGHT,
	AUX_ARM_SPE,
};

/* The data of one AUXTRACE record. */
struct aux_buffer {
	const u8 *bytes; /* mapped until the recording is closed; see recording__consumed() */
	u64 size;
	u64 offset; /* in the AUX area's stream, as AUX records count it */
	u64 reference;
	u32 queue;    /* which AUX area: one for each CPU, or for each thread */
	s32 tid, cpu; /* -1: any */
};

/* A record other than a sample. */
struct sideband {
	u32 type; /* PERF_RECORD_* */
	u16 misc;
	struct cursor body; /* what follows the 8-byte header, without the trailing sample id */
	/* From the sample id: NULL, 0 or -1 where it has none. */
	const struct event *event;
	u64 time;
	s32 pid, tid, cpu;
};

/* Which thread runs next on the record's CPU. False if the record does not say. */
bool sideband__next_thread(const struct sideband *record, s32 *pid, s32 *tid);

/*
 * The TIME_CONV record: from the hardware's counter to perf's clock. `mult` is 0 if it is absent.
 */
struct time_conversion {
	u64 shift, mult, zero;
	u64 cycles, mask; /* of a counter of under 64 bits; `mask` is 0 otherwise */
};

/* All of it lives as long as the decoder. */
struct aux_trace {
	struct cursor info; /* AUXTRACE_INFO's private words, after its type and padding */
	const struct aux_buffer *buffers; /* in file order */
	size_t nr_buffers;
	/* Every AUX and AUX_OUTPUT_HW_ID record, in file order. */
	const struct sideband *records;
	size_t nr_records;
	struct time_conversion clock;
	const struct recording_facts *facts;
	const char *spe_letters; /* as in struct read_options */
	const void *options;	 /* read_options.aux_options */
};

/* The functions that give an int give 0, or -1 to end the reading. */
struct aux_decoder {
	enum aux_type type;
	/* Gives the decoder's state, or NULL and an error, which ends the reading. */
	void *(*create)(struct recording *recording, const struct aux_trace *trace,
			struct error *error);
	void (*destroy)(void *state);
	/* Deliver all that happened before `time`. The last call is with UINT64_MAX. */
	int (*advance)(void *state, u64 time, struct error *error);
	/*
	 * Optional. Every record of the kernel's but samples (AUX, ITRACE_START, SWITCH, COMM,
	 * EXIT, MMAP...), in time order, before it changes any thread or map. A trace with no
	 * timestamps is decoded from here, at its thread's EXIT.
	 */
	int (*sideband)(void *state, const struct sideband *record, struct error *error);
	/* Optional. May add to a recorded sample, a call chain say, before it is delivered. */
	int (*amend)(void *state, struct sample *sample, struct error *error);
};

/* Fill in the clock from the body of a TIME_CONV record. False if that is too short. */
bool time_conversion__read(struct time_conversion *clock, struct cursor body);
/* A value of the hardware's counter, as nanoseconds on perf's clock. */
u64 time_conversion__to_time(const struct time_conversion *clock, u64 counter);

/*
 * Add an event for synthesized samples; it lives as long as the recording. `attr->sample_type` says
 * which members they fill in. With an empty `name`, it is named after its attributes.
 */
const struct event *recording__add_event(struct recording *recording, const char *name,
					 const struct perf_event_attr *attr);

/*
 * Hand a synthesized sample to the consumer. This sets its `place`, and its `thread` from `pid` and
 * `tid`. Gives -1 if the consumer wants no more: pass that on.
 */
int recording__deliver(struct recording *recording, struct sample *sample);

/* The thread that has this id now, made if it is new. `pid` may be -1 if it is not known. */
const struct thread *recording__thread(struct recording *recording, s32 pid, s32 tid);
/* The thread that ITRACE_START and SWITCH records last put on a CPU, or NULL. */
const struct thread *recording__thread_on_cpu(struct recording *recording, s32 cpu);

/* Say that so many more bytes of AUX data were read, so that their pages can be given back. */
void recording__consumed(struct recording *recording, size_t nr_bytes);

/* Add a warning; the recording's path is put before it. Equal ones are kept once. */
__printf(2, 3) void recording__warn(struct recording *recording, const char *format, ...);

#endif
