/* SPDX-License-Identifier: GPL-2.0-only */
/* What to make of a branch trace: the letters of --itrace. */
#ifndef UTIL_TRACE_OPTIONS_H
#define UTIL_TRACE_OPTIONS_H

#include "lib/error.h"
#include "util/limits.h"

/* The letters that choose events of Arm SPE. */
#define SPE_LETTERS "fmtaM"

enum period_unit {
	PERIOD_INSTRUCTIONS,
	PERIOD_TICKS,
	PERIOD_NANOSECONDS,
};

/* The numbers are upstream's, and are printed. */
enum trace_error_code {
	TRACE_ERROR_BAD_PACKET = 3,
	TRACE_ERROR_NO_CODE = 5,
	TRACE_ERROR_MISMATCH,
	TRACE_ERROR_OVERFLOW,
	TRACE_ERROR_LOST,
	TRACE_ERROR_ENDLESS_LOOP = 10,
};

struct trace_error {
	enum trace_error_code code;
	const char *message;
	u64 time; /* 0 if the trace has none */
	u64 ip;
	s32 cpu, pid, tid;
};

struct itrace_options {
	bool instructions;
	bool branches;	     /* all of them, unless one of the next two narrows them */
	bool calls, returns; /* each with the ends and beginnings of tracing that stand for them */
	u32 errors;	     /* BIT(enum trace_error_code) of each kind to report */

	u64 period; /* of instruction samples; 0: every instruction */
	enum period_unit period_unit;
	u64 nr_skipped; /* samples left out at the start */

	u32 nr_frames, nr_last_branches;
	bool callchain, last_branches;	       /* on synthesized instruction samples */
	bool add_callchain, add_last_branches; /* on recorded samples */

	bool is_given;	  /* by the user, so it is worth a warning if there is no trace */
	bool needs_depth; /* fill in each sample's `stack_depth` */
	char spe_letters[sizeof(SPE_LETTERS)]; /* those of them that were given */
	bool ignore_timestamps;
	bool timestamps_are_kernel_time;

	/* For recorded samples that have LBR entries. */
	bool stitch_lbr, branch_history;

	/* Optional. Called in order among the samples. */
	void (*report_error)(void *context, const struct trace_error *error);
	void *context;
};

enum itrace_defaults {
	ITRACE_FOR_PROFILE, /* instructions every 100 microseconds, branches and errors */
	ITRACE_FOR_SCRIPT,  /* calls and errors; `i` alone is every instruction */
};

/*
 * Set what --itrace has letters for. `text` may be NULL; if it asks for no kind of sample,
 * `defaults` apply. Gives 0, or -1 and an error that says what is accepted.
 */
int itrace_options__parse(struct itrace_options *options, const char *text,
			  enum itrace_defaults defaults, struct error *error);

/* Whether no sample is asked for, so that having none is no failure. */
static inline bool itrace_options__want_only_errors(const struct itrace_options *options)
{
	return options->errors && !options->instructions && !options->branches;
}

#endif
