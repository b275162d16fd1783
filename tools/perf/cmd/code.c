// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/code.h"

#include <string.h>

#include "ui/guess-text.h"
#include "ui/stdio/code.h"
#include "ui/stdio/data-type.h"
#include "ui/tui/tui.h"
#include "util/view/events.h"

struct code_run {
	const struct code_options *options;
	const struct profile_command *command;
	struct terminal *terminal;
	const char *symbol; /* the only function to show, where the profile has the others too */
	struct code_reader reader;
	struct u64map failed_objects;
	VEC(char *) failures; /* the first of each object */
	size_t nr_sampled, nr_printed;
	bool ignored_syntax;
};

static unsigned int wanted_parts(const struct code_options *options)
{
	return (options->show_source ? CODE_VIEW_SOURCE : 0) |
	       (options->show_lines ? CODE_VIEW_LOCATIONS : 0) |
	       (options->show_types ? CODE_VIEW_TYPES : 0);
}

static void note_failure(struct code_run *run, const struct profile_place *place, const char *why)
{
	if (u64map__get(&run->failed_objects, (uintptr_t)place->object))
		return;
	u64map__set(&run->failed_objects, (uintptr_t)place->object, true);
	vec__push(&run->failures, xasprintf("no code to show for %s: %s", place->symbol_name, why));
}

static void print_stats(const struct code_options *options, struct profile *profile)
{
	const struct type_view_options all = { .nr_events = profile->events.len,
					       .skip_empty = true };
	struct type_stats stats;
	struct type_view *view;

	if (!options->type_stat && !options->insn_stat)
		return;
	view = type_view__create(profile, &all);
	type_stats__init(&stats, view);
	if (options->type_stat)
		type_stats__print_outcomes(&stats, stdout);
	if (options->insn_stat)
		type_stats__print_instructions(&stats, stdout);
	type_stats__deinit(&stats);
	type_view__destroy(view);
}

static void print_function(struct code_run *run, const struct code_profile *code,
			   const struct profile_place *place)
{
	struct error error;
	struct code_view *view = code_view__create(code, &run->reader, place->object, place->symbol,
						   wanted_parts(run->options), &error);

	if (!view) {
		note_failure(run, place, error.message);
		return;
	}
	if (!run->nr_printed++) {
		terminal__start_pager(run->terminal);
		print_stats(run->options, code->profile);
	}
	code_view__print(view, run->options, terminal__palette(run->terminal), stdout);
	run->ignored_syntax |= run->options->intel_syntax &&
			       !object__traits(place->object)->arch->has_intel_syntax;
	code_view__destroy(view);
}

static void print_events(struct code_run *run, struct profile *profile, u32 first, u32 count)
{
	struct code_profile code;

	code_profile__init(&code, profile, first, count, run->options->skip_empty);
	vec__for_each(function, &code.functions) {
		if (run->symbol && strcmp(run->symbol, function->place->symbol_name) != 0)
			continue;
		run->nr_sampled++;
		if (code_profile__overhead(&code, function) >= run->options->percent_limit &&
		    !ferror(stdout))
			print_function(run, &code, function->place);
	}
	code_profile__deinit(&code);
}

static void note_missing_source(const struct source_files *files)
{
	const struct source_file *first = NULL;
	size_t count = 0;

	vec__for_each(file, &files->files) {
		if ((*file)->problem && !count++)
			first = *file;
	}
	if (count)
		message__note(
			"Note: no source is shown for %zu file%s (%s: %s); "
			"say where it is with --prefix and --prefix-strip, or use --no-source.",
			count, count > 1 ? "s" : "", first->path, first->problem);
}

static void print_notes(const struct code_run *run)
{
	if (!run->options->skip_missing) {
		vec__for_each(failure, &run->failures)
			message__warning("%s", *failure);
	}
	note_missing_source(&run->reader.files);
	profile_command__warn_of_sources(run->command, &run->reader.files);
	if (run->ignored_syntax)
		message__warning("Intel syntax is for x86; other code is in its only syntax.");
}

static int explain_no_output(const struct code_run *run, const struct profile *profile)
{
	if (run->failures.len) {
		vec__for_each(failure, &run->failures)
			message__print("Error: ", "%s", *failure);
		return EXIT_FAILURE;
	}
	if (run->nr_sampled)
		return message__fail("No function has %g%% of the samples; lower --percent-limit.",
				     run->options->percent_limit);
	if (run->symbol)
		return message__fail(
			"No sample is in a function named '%s'; list them with `perf report -s sym`.",
			run->symbol);
	vec__for_each(entry, &profile->entries) {
		const char *why;

		if (entry->code->object && object__problem(entry->code->object, &why))
			return message__fail("No sample is in a known function. %s", why);
	}
	return message__fail(
		"No sample is in a known function; see where they are with `perf report -s dso`.");
}

static int print_profile(struct code_run *run, struct profile *profile)
{
	event_runs shown = profile__event_runs(profile, run->options->group);

	vec__for_each(events, &shown)
		print_events(run, profile, events->first, events->count);
	vec__deinit(&shown);
	if (!run->nr_printed)
		return explain_no_output(run, profile);
	if (!run->command->quiet && run->options->show_types)
		profile__print_guesses(profile, stdout);
	if (!run->command->quiet)
		print_notes(run);
	profile_command__print_notes(run->command, profile);
	return EXIT_SUCCESS;
}

static int show_profile(struct code_run *run, struct profile *profile)
{
	const struct tui_request request = { profile, run->options, run->terminal };
	int status =
		run->options->tui ? tui__annotate_code(&request, run->symbol) : TUI_NOTHING_TO_SHOW;

	return status == TUI_NOTHING_TO_SHOW ? print_profile(run, profile) : status;
}

/*
 * `perf annotate SYMBOL` would drop the samples of all other functions. But in the TUI the user can
 * follow a call, and the callee needs its samples: lift the filter, and return the name to open on.
 */
static const char *take_symbol_filter(struct profile_filters *filters)
{
	const char *symbol = filters->symbols;

	if (!names__are_one(symbol))
		return NULL;
	filters->symbols = NULL;
	return symbol;
}

int code_command__run(struct profile_command *command, const struct code_options *options,
		      struct terminal *terminal)
{
	struct code_run run = {
		.options = options,
		.command = command,
		.terminal = terminal,
		.reader = code_options__reader(options),
	};
	struct profile *profile;
	int status;

	if (options->tui)
		run.symbol = take_symbol_filter(&command->request.filters);
	if (options->show_types || options->tui || command->explain)
		command->request.details |= PROFILE_TYPES;
	profile = profile_command__collect(command);
	if (!profile)
		return EXIT_FAILURE;
	if (!profile_command__explain(command, profile, &status))
		status = show_profile(&run, profile);

	vec__for_each(failure, &run.failures)
		free(*failure);
	vec__deinit(&run.failures);
	u64map__deinit(&run.failed_objects);
	source_files__deinit(&run.reader.files);
	return profile_command__finish(profile, status);
}
