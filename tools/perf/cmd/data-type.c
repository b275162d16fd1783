// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/data-type.h"

#include <string.h>

#include "cmd/no-types.h"
#include "ui/event-text.h"
#include "ui/export.h"
#include "ui/guess-text.h"
#include "ui/html/page.h"
#include "ui/json/data-type.h"
#include "ui/stdio/data-type.h"
#include "ui/stdio/text-filter.h"
#include "ui/tui/tui.h"
#include "util/view/events.h"

struct type_run {
	const struct profile_command *command;
	const struct type_options *options;
	const struct code_options *code;
	struct terminal *terminal;
	FILE *out;
	struct profile *profile;
	struct type_view *view; /* of all events */
	struct owner_view owners;
	struct advice *advice;
};

const char *type_options__output_flag(const struct type_options *options)
{
	const struct {
		bool is_given;
		const char *name;
	} flags[] = {
		{ options->layout, "layout" },
		{ options->advise, "advise" },
		{ options->json, "json" },
		{ options->html, "html" },
		{ options->type_stat, "type-stat" },
		{ options->insn_stat, "insn-stat" },
		{ options->show_memory, "show-memory" },
	};

	for (size_t index = 0; index < ARRAY_SIZE(flags); index++) {
		if (flags[index].is_given)
			return flags[index].name;
	}
	return NULL;
}

static struct type_view_options view_options(const struct type_run *run)
{
	const char *pattern = run->options->pattern;

	return (struct type_view_options){
		.nr_events = run->profile->events.len,
		.pattern = pattern && *pattern ? pattern : NULL,
		.percent_limit = run->code->percent_limit,
		.skip_empty = true,
		.unfolded = run->command->verbose,
	};
}

static struct type_printer printer_for(const struct type_run *run, struct type_view *view)
{
	return (struct type_printer){
		.out = run->out,
		.palette = terminal__palette(run->terminal),
		.view = view,
		.owners = view == run->view ? &run->owners : NULL,
		.show_samples = run->code->show_samples,
		.show_period = run->code->show_period,
		.show_memory = run->options->show_memory,
	};
}

/*
 * Upstream's titles do not say which of several events they count. Add a line that does, but not
 * where a script that parses upstream's text may be reading.
 */
static bool names_events(const struct type_run *run, const struct type_view *view)
{
	return view->nr_shown && view->events.len < run->view->events.len &&
	       (run->terminal->is_interactive || run->profile->inputs.len > 1);
}

/* As upstream: each event or group in turn, and each type once for each object. */
static void print_trees(const struct type_run *run)
{
	event_runs shown = profile__event_runs(run->profile, run->code->group);
	struct type_view_options options = view_options(run);

	/* --show-memory keeps all events together: loads and stores are often two. */
	if (run->options->show_memory) {
		shown.items[0] = (struct event_run){ 0, run->profile->events.len };
		shown.len = 1;
	}
	options.by_object = true;
	options.skip_empty = run->code->skip_empty;
	vec__for_each(events, &shown) {
		struct type_printer printer;

		options.first_event = events->first;
		options.nr_events = events->count;
		printer = printer_for(run, type_view__create(run->profile, &options));
		type_printer__print_trees(&printer, names_events(run, printer.view));
		type_view__destroy(printer.view);
	}
	vec__deinit(&shown);
}

/* The samples of the types that --data-type=NAME names, or else all. */
static struct sample_counts asked_for_total(const struct type_run *run)
{
	struct sample_counts total = { 0 };

	vec__for_each(viewed, &run->view->types) {
		struct access_counts sum = type_view__sum(run->view, &viewed->members[0].tally);

		if (viewed->is_shown || !run->view->options.pattern)
			sample_counts__add(&total, &sum.all);
	}
	return total;
}

/* That a program's time is not in memory is an answer, even if no sample has a type. */
static bool advises_without_types(const struct type_run *run)
{
	return run->options->advise && !run->view->options.pattern && !run->options->html &&
	       run->advice->remedies.is_not_in_memory;
}

/* A struct that has samples only behind its members still has a layout. */
static bool shows_any(const struct type_run *run)
{
	return run->view->nr_shown || advises_without_types(run) ||
	       (run->options->layout && !run->options->json && run->owners.untouched.len);
}

static void print_text(struct type_run *run, const struct type_stats *stats)
{
	struct text_filter filter __cleanup(text_filter__end) = { .short_names =
									  run->code->short_names };
	struct type_printer printer;

	terminal__start_pager(run->terminal);
	run->out = text_filter__begin(&filter, stdout);
	printer = printer_for(run, run->view);
	if (run->options->type_stat)
		type_stats__print_outcomes(stats, run->out);
	if (run->options->insn_stat)
		type_stats__print_instructions(stats, run->out);
	if (!shows_any(run))
		return;
	if (!run->command->quiet)
		events__print_notes(run->profile, 0, run->profile->events.len, run->out);
	if (run->options->layout || run->options->advise)
		type_printer__print_findings(&printer, run->options->layout,
					     run->options->advise ? run->advice : NULL);
	else
		print_trees(run);
	if (!run->command->quiet)
		guesses__print_line(asked_for_total(run), run->out);
}

static void print(struct type_run *run)
{
	const struct type_options *options = run->options;
	struct type_stats stats __cleanup(type_stats__deinit) = { 0 };
	bool has_stats = options->type_stat || options->insn_stat;

	if (has_stats)
		type_stats__init(&stats, run->view);
	if (!options->json)
		print_text(run, &stats);
	else if (shows_any(run) || has_stats)
		type_view__print_json(run->view, options->advise ? run->advice : NULL,
				      has_stats ? &stats : NULL, run->code->short_names, stdout);
}

static int write_page(const struct type_run *run)
{
	struct source_files sources __cleanup(source_files__deinit) = {
		.prefix = run->code->prefix,
		.prefix_strip = run->code->prefix_strip,
	};
	struct html html __cleanup(html__deinit) = { .short_names =
							     !run->command->keeps_long_names };
	struct progress progress;
	struct error error;

	profile_command__start_progress(run->command, &progress, "Writing the page");
	html_page__write(run->view, run->advice, &sources, &html);
	progress__deinit(&progress);
	if (export__write(run->options->html, &html.text, run->profile, &sources, &error))
		return message__fail("%s", error.message);
	profile_command__warn_of_sources(run->command, &sources);
	if (!run->command->quiet && strcmp(run->options->html, "-") != 0)
		message__note("Wrote %s", run->options->html);
	return EXIT_SUCCESS;
}

/* Whether stdout gets text. With --html it does only if another output was asked for too. */
static bool prints(const struct type_options *options)
{
	struct type_options without_page = *options;

	without_page.html = NULL;
	return !options->html || type_options__output_flag(&without_page) ||
	       (options->stdio && strcmp(options->html, "-") != 0);
}

static int show(struct type_run *run)
{
	struct type_view_options options = view_options(run);
	int status = EXIT_SUCCESS;
	struct progress progress;

	profile_command__start_progress(run->command, &progress, "Summing up types");
	run->view = type_view__create(run->profile, &options);
	owner_view__init(&run->owners, run->view);
	if (run->options->advise || run->options->html)
		run->advice = advice__create(run->view);
	progress__deinit(&progress);
	if (run->options->html && run->view->nr_shown)
		status = write_page(run);
	if (run->code->tui && run->view->nr_shown)
		status = tui__annotate_types(
			&(struct tui_request){ run->profile, run->code, run->terminal },
			options.pattern);
	else if (!status && prints(run->options))
		print(run);
	if (!shows_any(run))
		status = type_view__explain_empty(run->view);
	if (run->options->show_memory && !type_view__has_memory_events(run->view) &&
	    !run->command->quiet)
		message__note(
			"Note: latency, cache levels and HITM need a recording from `perf mem record`.");
	profile_command__print_notes(run->command, run->profile);
	advice__destroy(run->advice);
	owner_view__deinit(&run->owners);
	type_view__destroy(run->view);
	return status;
}

int type_command__run(struct profile_command *command, const struct type_options *options,
		      const struct code_options *code, struct terminal *terminal)
{
	struct type_run run = { command, options, code, terminal, .profile = NULL };
	int status;

	if (options->html && !strcmp(options->html, "-") && prints(options))
		return message__usage(
			"--html - takes standard output, so nothing else can be printed; name a file");
	command->request.details |= PROFILE_TYPES;
	if (options->layout || options->json)
		command->request.details |= PROFILE_ADDRESS_LOG | PROFILE_THREAD;
	if (options->advise || options->html)
		command->request.details |= SHARING_DETAILS;
	if (options->layout || options->json || options->html || code->tui)
		command->request.details |= PROFILE_OWNERS;
	if (code->tui)
		command->request.details |= TUI_DETAILS;
	run.profile = profile_command__collect(command);
	if (!run.profile && options->pattern && !*options->pattern &&
	    names__are_one(command->request.filters.symbols))
		message__note(
			"Note: '%s' was taken as a function. For a type, write --data-type='%s'.",
			command->request.filters.symbols, command->request.filters.symbols);
	if (!run.profile)
		return EXIT_FAILURE;
	if (!profile_command__explain(command, run.profile, &status))
		status = show(&run);
	return profile_command__finish(run.profile, status);
}
