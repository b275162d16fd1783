// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/profile.h"

#include <inttypes.h>
#include <string.h>

#include "cmd/explain.h"
#include "cmd/lacking.h"
#include "ui/guess-text.h"
#include "ui/stdio/text-filter.h"
#include "util/profile/collector.h"
#include "util/profile/parents.h"
#include "util/trace/trace.h"
#include "util/view/owners.h"
#include "util/view/unknowns.h"

/* The note stays short: the commonest cause, then a few more if they matter. -v lists all. */
#define MAX_CAUSES_SHOWN 4
#define MIN_CAUSE_PERCENT 1.0
#define SMALLEST_PERCENT_SHOWN 0.05
/* A template's name can fill a screen. --explain takes an address as well. */
#define MAX_SYMBOL_IN_NOTE 80

static int set_itrace(void *target, const char *text, struct error *error)
{
	struct profile_request *request = target;

	request->skip_aux = false;
	return itrace_options__parse(&request->itrace, text, ITRACE_FOR_PROFILE, error);
}

static void clear_itrace(void *target)
{
	((struct profile_request *)target)->skip_aux = true;
}

static int turn_skid_on(void *target, const char *text __maybe_unused,
			struct error *error __maybe_unused)
{
	*(enum skid_choice *)target = SKID_CHOICE_ON;
	return 0;
}

static void turn_skid_off(void *target)
{
	*(enum skid_choice *)target = SKID_CHOICE_OFF;
}

int option__set_inline(void *target, const char *text __maybe_unused,
		       struct error *error __maybe_unused)
{
	*(enum inline_choice *)target = INLINE_ALL;
	return 0;
}

void option__clear_inline(void *target)
{
	*(enum inline_choice *)target = INLINE_NONE;
}

static int set_short_names(void *target, const char *text __maybe_unused,
			   struct error *error __maybe_unused)
{
	struct profile_command *command = target;

	command->short_names = true;
	command->keeps_long_names = false;
	return 0;
}

static void clear_short_names(void *target)
{
	struct profile_command *command = target;

	command->short_names = false;
	command->keeps_long_names = true;
}

/* The list is read only when a kernel sample needs it, too late to tell of a wrong file. */
static int set_kallsyms(void *target, const char *text, struct error *error)
{
	*(const char **)target = text;
	return kallsyms__check(text, error);
}

void profile_request__add_options(struct profile_request *request,
				  const struct perf_context *context, struct option_parser *parser)
{
	struct profile_filters *filters = &request->filters;
	const struct cli_option options[] = {
		OPT_BOOL('f', "force", &request->force, "read a file that belongs to another user"),
		OPT_STRING('k', "vmlinux", &request->search.vmlinux, "file",
			   "the kernel that was recorded, with its debug info"),
		OPT_CALLBACK(0, "kallsyms", &request->search.kallsyms, "file",
			     "the recorded machine's /proc/kallsyms, for names without a vmlinux",
			     set_kallsyms),
		OPT_STRING(0, "btf", &request->search.btf, "file",
			   "the recorded kernel's types, if it has no debug info"),
		OPT_STRING(
			0, "symfs", &request->search.symfs, "directory[,flat]",
			"the root of a copy of the recorded machine's files; flat has no folders"),
		OPT_NEGATED(0, "demangle", &request->keep_mangled,
			    "spell functions as in source (default)"),
		OPT_ALWAYS_ON(0, "demangle-kernel",
			      "always on: the kernel's names are treated as others are"),
		OPT_ALWAYS_ON(0, "modules",
			      "always on: a module's symbols are read when it has samples"),
		OPT_STRING(0, "comms", &filters->comms, "comm[,comm...]",
			   "keep the samples of threads with these names"),
		OPT_STRING(0, "dsos", &filters->dsos, "dso[,dso...]",
			   "keep the samples in these programs and libraries"),
		OPT_STRING(0, "symbols", &filters->symbols, "symbol[,symbol...]",
			   "keep the samples in these functions"),
		OPT_STRING(0, "pid", &filters->pids, "pid[,pid...]",
			   "keep these processes' samples"),
		OPT_STRING(0, "tid", &filters->tids, "tid[,tid...]", "keep these threads' samples"),
		OPT_STRING(0, "cpu", &filters->cpus, "cpu", "keep these CPUs' samples: 0,2-5"),
		OPT_STRING(0, "time", &filters->time, "str",
			   "keep a part of the run: START,STOP in seconds, 10%/2 or 0%-10%"),
		OPT_STRING(
			0, "own-code", &request->owner_rules.own, "path[,path...]",
			"for owners and remedies: files with this in their path are the program's own"),
		OPT_STRING(
			0, "library-code", &request->owner_rules.library, "path[,path...]",
			"for owners and remedies: files with this in their path are a library's"),
		OPT_CALLBACK(
			0, "skid-correction", &request->skid_choice, NULL,
			"type the instruction before the sampled one (default: for imprecise events on x86)",
			turn_skid_on, .unset = turn_skid_off),
	};

	parser->why_lacking = lacking__why_option;
	request->search.buildid_dir = context->buildid_dir;
	request->owner_rules.own = config__string(&context->config, "owner.own-code", NULL);
	request->owner_rules.library = config__string(&context->config, "owner.library-code", NULL);
	option_parser__add(parser, options, ARRAY_SIZE(options));
}

void profile_command__add_options(struct profile_command *command,
				  const struct perf_context *context, struct option_parser *parser)
{
	struct profile_request *request = &command->request;
	const struct cli_option options[] = {
		OPT_STRINGS('i', "input", &command->inputs, "file",
			    "the recording (default: perf.data); give several to merge them"),
		OPT_COUNT('v', "verbose", &command->verbose,
			  "add addresses, whole paths and rare causes"),
		OPT_BOOL('q', "quiet", &command->quiet, "leave out headers, notes and warnings"),
		OPT_UINT('j', "jobs", &request->nr_threads, "n",
			 "threads that find data types (default: one for each CPU)"),
		OPT_CALLBACK(0, "itrace", request, "opts",
			     "samples to make from a branch trace; i1i counts every access",
			     set_itrace, .unset = clear_itrace, .value_is_optional = true),
		OPT_CALLBACK(0, "short-names", command, NULL,
			     "spell types as people do: std::string (default in the TUI and HTML)",
			     set_short_names, .unset = clear_short_names),
		OPT_STRING(0, "explain", &command->explain, "symbol[+offset]|address",
			   "say how each data type there was found, or why it was not"),
	};

	set_itrace(request, NULL, &(struct error){ 0 }); /* the defaults */
	command->inlined = INLINE_NONE;
	command->explain_all = context->debug_type_profile;
	profile_request__add_options(request, context, parser);
	command->configured_rules = request->owner_rules;
	option_parser__add(parser, options, ARRAY_SIZE(options));
}

void profile_command__deinit(struct profile_command *command)
{
	vec__deinit(&command->inputs);
}

const struct string_list *profile_command__inputs(struct profile_command *command)
{
	if (!command->inputs.len)
		vec__push(&command->inputs, recording__default_path());
	return &command->inputs;
}

void profile_command__start_progress(const struct profile_command *command,
				     struct progress *progress, const char *label)
{
	progress__init(progress, command->quiet ? NULL : label);
}

static void show_progress(void *context, const char *stage, size_t done, size_t total)
{
	struct progress *progress = context;

	progress->label = stage;
	progress__update(progress, done, total);
}

static bool is_visible(const struct profile_entry *entry)
{
	const struct profile_frame *frame = entry->details->chain;

	while (frame && frame->place->is_hidden)
		frame = frame->caller;
	return frame || !entry->code->is_hidden;
}

static int check_samples(const struct profile *profile, const struct profile_filters *filters,
			 struct error *error)
{
	struct textbuf typed __cleanup(textbuf__deinit) = { 0 };
	const char *input = profile->inputs.len == 1 ? profile->inputs.items[0] : "the input";
	u64 recorded = 0;

	vec__for_each(entry, &profile->entries) {
		if (is_visible(entry))
			return 0;
	}
	vec__for_each(recording, &profile->recordings)
		recorded += recording__counts(*recording)->samples;
	profile_filters__describe(filters, &typed);
	if (recorded)
		error__format(
			error,
			"none of the %" PRIu64
			" samples of %s passes the filters%s; `perf report -s comm,pid,dso,sym` lists what is there",
			recorded, input, textbuf__text(&typed));
	else
		error__format(error, "%s has no samples; %s", input,
			      trace__remedy_for_no_samples(profile->recordings.items[0]));
	return -1;
}

void profile_command__add_callers(const struct profile_command *command, struct profile *profile)
{
	regex_t pattern;

	profile__add_inlined_frames(profile, command->inlined, command->request.keep_mangled);
	if (!(profile->details & PROFILE_PARENT) ||
	    regcomp(&pattern, command->parent_pattern ?: DEFAULT_PARENT_PATTERN,
		    REG_EXTENDED | REG_NOSUB))
		return;
	profile__find_parents(profile, &pattern);
	regfree(&pattern);
}

void profile_command__warn_of_unused_rules(const struct profile_command *command)
{
	const struct profile_request *request = &command->request;

	if (!(request->details & PROFILE_OWNERS) && !command->quiet &&
	    (request->owner_rules.own != command->configured_rules.own ||
	     request->owner_rules.library != command->configured_rules.library))
		message__warning(
			"--own-code and --library-code only change owners, which this output does not show; add -s owner or --layout");
}

struct profile *profile_command__try_collect(struct profile_command *command, struct error *error)
{
	struct profile_request *request = &command->request;
	struct progress progress;
	struct profile *profile;

	request->inputs = profile_command__inputs(command)->items;
	request->nr_inputs = command->inputs.len;
	if (profile_filters__check_inputs(&request->filters, request->nr_inputs, error))
		return NULL;
	if (command->explain || command->explain_all)
		request->details |= PROFILE_TYPES | PROFILE_OWNERS | PROFILE_OWNER_PATHS;
	profile_command__warn_of_unused_rules(command);
	request->progress = show_progress;
	request->progress_context = &progress;
	profile_command__start_progress(command, &progress, "Reading samples");
	profile = profile__collect(request, error);
	request->progress = NULL;
	request->progress_context = NULL;
	progress__deinit(&progress);
	if (!profile)
		return NULL;

	for (size_t i = 0; !command->quiet && i < profile->warnings.len; i++)
		message__warning("%s", profile->warnings.items[i]);
	if (profile__check_files(profile, error) ||
	    check_samples(profile, &request->filters, error)) {
		profile__destroy(profile);
		return NULL;
	}
	profile->shows_source_folders = command->full_source_path;
	profile_command__start_progress(command, &progress, "Finding callers");
	profile_command__add_callers(command, profile);
	progress__deinit(&progress);
	if (command->explain_all)
		explain__print_all(profile, stderr);
	return profile;
}

struct profile *profile_command__collect(struct profile_command *command)
{
	struct error error;
	struct profile *profile = profile_command__try_collect(command, &error);

	if (!profile)
		message__print("Error: ", "%s", error.message);
	return profile;
}

int profile_command__finish(struct profile *profile, int status)
{
	struct error error;

	/* A view goes on reading the files, for code, lines and layouts. */
	if (status == EXIT_SUCCESS && profile__check_files(profile, &error))
		status = message__fail("%s", error.message);
	profile__destroy(profile);
	return status;
}

bool profile_command__explain(const struct profile_command *command, struct profile *profile,
			      int *status)
{
	struct text_filter filter __cleanup(text_filter__end) = { .short_names =
									  command->short_names };

	if (!command->explain)
		return false;
	*status = EXIT_SUCCESS;
	if (!explain__print(profile, command->explain, text_filter__begin(&filter, stdout)))
		*status = message__fail(
			"--explain %s: no sampled object has such code; `perf report -s symoff` lists what was sampled",
			command->explain);
	return true;
}

static void print_reason(const struct failure_text *text, const struct profile_place *code,
			 double percent)
{
	if (code->symbol && strlen(code->symbol_name) > MAX_SYMBOL_IN_NOTE)
		message__note("  %5.1f%%  %s, as at %#" PRIx64 " in %s; %s", percent, text->cause,
			      code->address, code->dso_name, text->remedy);
	else if (code->symbol)
		message__note("  %5.1f%%  %s, as at %s+%#" PRIx64 "; %s", percent, text->cause,
			      code->symbol_name, code->address - code->symbol->address,
			      text->remedy);
	else
		message__note("  %5.1f%%  %s, as in %s; %s", percent, text->cause, code->dso_name,
			      text->remedy);
}

static void print_cause(const struct unknown_cause *cause, double percent)
{
	if (cause->detail)
		message__note("  %5.1f%%  %s", percent, cause->detail);
	else
		print_reason(failure__text(cause->failure), cause->busiest->code, percent);
}

static void print_unknown_types(const struct profile_command *command,
				const struct profile *profile)
{
	struct unknowns unknowns __cleanup(unknowns__deinit) = { 0 };
	u64 left;

	unknowns__init(&unknowns, profile);
	left = unknowns.samples;
	if (!left)
		return;
	message__note("Note: %" PRIu64 " of %" PRIu64 " samples (%.1f%%) have %s:", left,
		      unknowns.all_samples, percent_of(left, unknowns.all_samples),
		      profile->details & PROFILE_TYPES ? "an unknown data type" : "no symbol");
	for (size_t i = 0; i < unknowns.causes.len; i++) {
		const struct unknown_cause *cause = &unknowns.causes.items[i];
		double percent = percent_of(cause->samples, unknowns.all_samples);

		if (i && !command->verbose &&
		    (i == MAX_CAUSES_SHOWN || percent < MIN_CAUSE_PERCENT))
			break;
		print_cause(cause, percent);
		left -= cause->samples;
	}
	if (percent_of(left, unknowns.all_samples) >= SMALLEST_PERCENT_SHOWN)
		message__note("  %5.1f%%  other causes, which -v lists",
			      percent_of(left, unknowns.all_samples));
}

static void print_unknown_owners(const struct profile_command *command,
				 const struct profile *profile)
{
	struct ownerless reasons[NR_FAILURES + NR_OWNER_FAILURES];
	u64 all = profile__total(profile).samples, total;
	size_t count = profile__find_ownerless(
		profile, reasons, command->verbose ? ARRAY_SIZE(reasons) : MAX_CAUSES_SHOWN,
		&total);

	if (count)
		message__note("Note: %" PRIu64 " of %" PRIu64
			      " samples (%.1f%%) have an unknown owner:",
			      total, all, percent_of(total, all));
	for (size_t i = 0; i < count; i++)
		print_reason(reasons[i].failure, reasons[i].busiest->code,
			     percent_of(reasons[i].samples, all));
}

void profile_command__print_notes(const struct profile_command *command,
				  const struct profile *profile)
{
	if (command->quiet || command->explain)
		return;
	print_unknown_types(command, profile);
	if (profile->details & PROFILE_OWNERS)
		print_unknown_owners(command, profile);
	else if (profile__wants_owners(profile))
		message__note(
			"Hint: most samples are in scalars or a library's types; `perf report -s owner` says whose data they are.");
}

void profile_command__warn_of_sources(const struct profile_command *command,
				      const struct source_files *files)
{
	const struct source_file *first = NULL;
	size_t count = 0;

	vec__for_each(file, &files->files) {
		if ((*file)->is_newer && !count++)
			first = *file;
	}
	if (count && !command->quiet)
		message__warning("%s%s " SOURCE_FILE_NEWER
				 "; restore it, or build and record again.",
				 first->path, count > 1 ? ", among others," : "");
}
