/* SPDX-License-Identifier: GPL-2.0-only */
/* The --comms, --dsos, --symbols, --pid, --tid, --cpu and --time filters. */
#ifndef UTIL_PROFILE_FILTER_H
#define UTIL_PROFILE_FILTER_H

#include "lib/arena.h"
#include "lib/error.h"
#include "lib/textbuf.h"
#include "lib/vec.h"

struct recording;
struct sample;
struct thread;

/* As the user typed them. NULL lets everything pass. */
struct profile_filters {
	const char *comms, *dsos, *symbols; /* names with commas, or file://PATH of one a line */
	const char *pids, *tids, *cpus;	    /* numbers and ranges: "0,2-5" */
	/* "START,STOP" in seconds, several with spaces; or "10%/2" and "0%-10%", with commas. */
	const char *time;	      /* colons may part it into one for each input */
	bool loads_only, stores_only; /* by the data source of a memory sample */
};

/* Append each filter that was given, as " --pid '12'". */
void profile_filters__describe(const struct profile_filters *typed, struct textbuf *text);
/* Fails if --time has colons, but not one part for each of so many inputs. */
int profile_filters__check_inputs(const struct profile_filters *typed, size_t nr_inputs,
				  struct error *error);
/* Whether a list of names, which may be NULL, is a single one. */
bool names__are_one(const char *names);

struct number_range {
	u64 first, last;
};

typedef VEC(const char *) name_list;
typedef VEC(struct number_range) range_list;

/* An empty list lets everything pass. */
struct sample_filter {
	name_list comms, dsos, symbols;
	range_list pids, tids, cpus, times;
	bool loads_only, stores_only;
	struct arena arena;
};

/*
 * Parse `typed` for a recording, which is number `input` of those given, from 0. -1 and `error`,
 * with nothing to free, for a malformed list or one that the recording has nothing to compare with.
 */
int sample_filter__init(struct sample_filter *filter, const struct profile_filters *typed,
			const struct recording *recording, size_t input, struct error *error);
/* Free its lists. */
void sample_filter__deinit(struct sample_filter *filter);

/* Whether it passes by CPU, time and operation. If not, it does not count towards 100%. */
bool sample_filter__covers(const struct sample_filter *filter, const struct sample *sample);
/* Whether it passes by pid, tid and comm. */
bool sample_filter__accepts_thread(const struct sample_filter *filter, const struct thread *thread);
/* Whether it passes by its file's name or path, and by its symbol, which may be NULL. */
bool sample_filter__accepts_code(const struct sample_filter *filter, const char *dso_name,
				 const char *dso_path, const char *symbol);

#endif
