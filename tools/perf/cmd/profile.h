/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What report, annotate, diff and mem share: their common options, collecting with progress and
 * warnings, --explain, and the closing note on samples that stayed unknown.
 *
 *	struct profile_command command = { 0 };
 *
 *	profile_command__add_options(&command, context, &parser);
 *	... add the command's own options, and parse ...
 *	command.request.details = PROFILE_TYPES;
 *	profile = profile_command__collect(&command);
 *	if (!profile_command__explain(&command, profile, &status))
 *		... print ...
 *	profile_command__print_notes(&command, profile);
 */
#ifndef CMD_PROFILE_H
#define CMD_PROFILE_H

#include "cmd/context.h"
#include "lib/cli/progress.h"
#include "util/profile/inlined.h"
#include "util/view/source-files.h"

/* Of --max-stack: deeper than any kernel allows, and shallow enough to print by recursion. */
#define MAX_STACK_LIMIT 8192

/* For --inline and --no-inline, which set an `enum inline_choice`. */
option_setter option__set_inline;
void option__clear_inline(void *target);

#define OPT_INLINE(choice)                                                                         \
	OPT_CALLBACK(0, "inline", OPTION_TARGET(enum inline_choice, choice), NULL,                 \
		     "give inlined functions frames (default in unwound chains)",                  \
		     option__set_inline, .unset = option__clear_inline)

struct profile_command {
	struct profile_request request;
	struct string_list inputs;  /* from -i; none means perf.data */
	const char *explain;	    /* a symbol, SYMBOL+OFFSET or an address */
	const char *parent_pattern; /* a valid extended regular expression; NULL: the default */
	struct owner_rules configured_rules; /* those of the request before flags change them */
	enum inline_choice inlined;
	int verbose;
	bool quiet;
	bool full_source_path;
	bool short_names;
	bool keeps_long_names; /* --no-short-names: also in the TUI and the HTML page */
	bool explain_all;      /* perf --debug type-profile */
};

/*
 * Add the options that say where files are and which samples count: -f, -k, --kallsyms,
 * --symfs, --comms,
 * --dsos, --symbols, --pid, --tid, --cpu, --time, --skid-correction and --demangle. The filters'
 * letters differ from command to command, so they come from the parser's `letters`.
 */
void profile_request__add_options(struct profile_request *request,
				  const struct perf_context *context, struct option_parser *parser);

/* Add those, and -i, -v, -q, -j, --itrace, --explain and --short-names. `command` must start
 * zeroed. */
void profile_command__add_options(struct profile_command *command,
				  const struct perf_context *context, struct option_parser *parser);
/* Frees the list of inputs. A collected profile is the caller's to destroy. */
void profile_command__deinit(struct profile_command *command);

/* The paths of -i, or else the default one. Never empty. */
const struct string_list *profile_command__inputs(struct profile_command *command);

/* Prints the recordings' warnings. NULL, after printing why, on failure or with no samples. */
struct profile *profile_command__collect(struct profile_command *command);

/* Likewise, but the reason for a failure is left in `error`. */
struct profile *profile_command__try_collect(struct profile_command *command, struct error *error);

/* Warn of --own-code and --library-code if the request has no owners. Collecting does it. */
void profile_command__warn_of_unused_rules(const struct profile_command *command);

/* Destroy the profile. Returns `status`, or fails if a file was overwritten while it was shown. */
int profile_command__finish(struct profile *profile, int status);

/* Add what --inline and the key parent ask for. Collecting does it; a live snapshot needs it. */
void profile_command__add_callers(const struct profile_command *command, struct profile *profile);

/* If --explain was given, print that in place of the command's output and set the exit status. */
bool profile_command__explain(const struct profile_command *command, struct profile *profile,
			      int *status);

/* On stderr: why samples stayed unknown, and what to do. Nothing if types were not asked for. */
void profile_command__print_notes(const struct profile_command *command,
				  const struct profile *profile);

/* Warn if source that was shown has changed since it was compiled. */
void profile_command__warn_of_sources(const struct profile_command *command,
				      const struct source_files *files);

/* progress__init(), for a step of the command that may take long; with -q it shows nothing. */
void profile_command__start_progress(const struct profile_command *command,
				     struct progress *progress, const char *label);

#endif
