/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A perf.data recording, as a stream of samples. Nothing here knows of types.
 *
 *	recording = recording__open(path, &options, &error);
 *	recording__read(recording, &(struct read_options){ .sample = count, ... }, &error);
 *	... recording__warnings(recording) ...
 *	recording__close(recording);
 *
 * Use a recording from one thread. Its events, threads, maps, dsos, objects and strings live until
 * it is closed. Every string is printable, unless its comment says otherwise.
 */
#ifndef UTIL_RECORDING_RECORDING_H
#define UTIL_RECORDING_RECORDING_H

#include "util/recording/facts.h"
#include "util/recording/sample.h"

struct aux_decoder;
struct recording;
struct task_event;

struct recording_options {
	struct object_search search;
	bool force; /* read a file that belongs to neither this user nor root */
};

enum sample_order {
	/* Each sample sees the threads and maps of its own time. The fastest, for aggregating. */
	ORDER_SIDEBAND,
	ORDER_TIME, /* and the samples come in time order */
};

struct read_options {
	enum sample_order order;
	void *context;
	/* Gives 0 to go on, or -1 to stop. The sample holds only during the call. Optional. */
	int (*sample)(void *context, const struct sample *sample);
	/* Called now and then; `total` is 0 for a pipe. Optional. */
	void (*progress)(void *context, size_t done, size_t total);
	/*
	 * For a live view: called before each read of a pipe, with all that has come so far
	 * handled. It returns 0 once `fd` can be read, or -1 to stop. Optional.
	 */
	int (*wait)(void *context, int fd);
	/* Gets each record of task-events.h, in its place among the samples. Optional. */
	void (*task_event)(void *context, const struct task_event *event);

	/*
	 * Repair the first frames of call chains, and complete those of `perf record --call-graph
	 * dwarf` from the sampled stacks. Both read the sampled code.
	 */
	bool unwind;
	/*
	 * Samples that differ only in time, period, CPU and id may come as one, which has the first
	 * time and the sum of the periods. Its CPU and ids mean nothing.
	 */
	bool merges_samples;
	bool may_use_thread; /* one more, for that */

	bool skip_aux; /* --no-itrace */
	/* Those of --itrace that choose among Arm SPE's loads and stores; with none, all is kept.
	 */
	const char *spe_letters;
	/* Decoders beyond the built-in Arm SPE one, ending in NULL, and what to pass to them. */
	const struct aux_decoder *const *aux_decoders;
	const void *aux_options;
};

/* Record types at or above this are counted together, as unknown. */
#define NR_RECORD_TYPES 96

struct recording_counts {
	u64 records[NR_RECORD_TYPES]; /* by PERF_RECORD_* */
	u64 total_records, unknown_records;
	u64 samples;		   /* delivered, synthesized ones included */
	u64 lost_records;	   /* that did not fit in the kernel's buffer */
	u64 lost_samples;	   /* that the kernel or the hardware dropped */
	u64 broken_records;	   /* skipped, since they do not parse */
	u64 first_time, last_time; /* of the samples delivered; 0 if they have no time */
};

struct recording_warnings {
	const char *const *items; /* whole sentences: the file, what was lost, and any remedy */
	size_t len;
};

/*
 * Open a recording and read its header. `path` is a file, a directory from `perf record --threads`,
 * or "-" for standard input. Gives NULL and an error, or a recording for the caller to close.
 */
struct recording *recording__open(const char *path, const struct recording_options *options,
				  struct error *error);
/* Free the recording and all that came from it. It may be NULL. */
void recording__close(struct recording *recording);

/* The input when there is no -i: "-" if standard input is a pipe, otherwise "perf.data". */
const char *recording__default_path(void);

/*
 * Deliver every whole sample; once for each recording. Damage that leaves something to read is a
 * warning and no failure, unless the file changes meanwhile or a tracepoint's fields were asked for
 * and cannot be printed. If the callback stops the reading, gives -1 and leaves `error` alone.
 */
int recording__read(struct recording *recording, const struct read_options *options,
		    struct error *error);

/* Its name for messages: the path, or "standard input". */
const char *recording__path(const struct recording *recording);
/* What its header says. A pipe can add to this while it is read. */
const struct recording_facts *recording__facts(const struct recording *recording);
/* What has been read so far. */
const struct recording_counts *recording__counts(const struct recording *recording);
/* Complete after recording__read(). Print each once, on stderr. */
struct recording_warnings recording__warnings(const struct recording *recording);

/*
 * How many events it has. Reading can add some (those synthesized from AUX data), before their
 * first samples.
 */
size_t recording__nr_events(const struct recording *recording);
/* The event with this `event->index`, which must be below that number. */
const struct event *recording__event(const struct recording *recording, size_t index);

/* How many files and regions have been mapped so far. */
size_t recording__nr_dsos(const struct recording *recording);
/* The one with this `dso->index`, which must be below that number. */
struct dso *recording__dso(const struct recording *recording, size_t index);

/* Returns -1, with the error set, if a file of one of its objects was overwritten while in use. */
int recording__check_files(const struct recording *recording, struct error *error);

#endif
