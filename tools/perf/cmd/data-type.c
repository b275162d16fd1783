// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/data-type.h"

#include <string.h>

#include "ui/event-text.h"
#include "ui/html/page.h"
#include "ui/json/data-type.h"
#include "ui/no-types.h"
#include "cmd/output-file.h"
#include "ui/stdio/data-type.h"
#include "ui/tui/tui.h"

#define SMALLEST_LINE_SIZE 16
#define LARGEST_LINE_SIZE 1024

struct type_run {
	const struct profile_command *command;
	const struct type_options *options;
	const struct code_options *code;
	struct terminal *terminal;
	struct profile *profile;
	struct type_view *view; /* of all events */
	struct advice *advice;
};

static int set_line_size(void *target, const char *text, struct error *error)
{
	unsigned int *size = target;

	if (option__set_uint(size, text, error) || *size < SMALLEST_LINE_SIZE ||
	    *size > LARGEST_LINE_SIZE || (*size & (*size - 1)))
		return error__set(error, "a power of two from %d to %d", SMALLEST_LINE_SIZE,
				  LARGEST_LINE_SIZE);
	return 0;
}

void type_options__add(struct type_options *options, struct profile_command *command,
		       struct option_parser *parser)
{
	const struct cli_option table[] = {
		OPT_OPTIONAL_STRING(
			0, "data-type", &options->pattern, "name",
			"show the data types that were accessed; the name may be a tag, a typedef or a glob"),
		OPT_BOOL(0, "type-stat", &options->type_stat,
			 "show how types were found, and why they were not"),
		OPT_BOOL(0, "insn-stat", &options->insn_stat,
			 "show which instructions were given a type"),
		OPT_BOOL(
			0, "show-memory", &options->show_memory,
			"show each field's loads, stores and atomics, latency, share beyond L2 and HITM count"),
		OPT_BOOL(0, "layout", &options->layout,
			 "show cache lines, holes, and the code behind each hot field"),
		OPT_BOOL(0, "advise", &options->advise,
			 "propose better layouts, and look for false sharing"),
		OPT_CALLBACK(0, "cache-line-size", &command->request.line_size, "bytes",
			     "for --layout, --advise, --json and --html (default: the recording's)",
			     set_line_size),
		OPT_BOOL(0, "json", &options->json, "print the data types as JSON"),
		OPT_STRING(0, "html", &options->html, "file",
			   "write the data types and advice as one web page"),
	};

	option_parser__add(parser, table, ARRAY_SIZE(table));
}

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
		.out = stdout,
		.palette = terminal__palette(run->terminal),
		.view = view,
		.show_samples = run->code->show_samples,
		.show_period = run->code->show_period,
		.show_memory = run->options->show_memory,
	};
}

/* Upstream's titles do not say which event they count. Its text is kept for those who parse it. */
static void name_events(const struct type_run *run, const struct type_view *view)
{
	struct textbuf name __cleanup(textbuf__deinit) = { 0 };

	if (!view->nr_shown || view->events.len >= run->view->events.len ||
	    (!run->terminal->is_interactive && run->profile->inputs.len == 1))
		return;
	events__add_name(view->events.items, view->events.len, &name);
	printf("# Event '%s'\n", textbuf__text(&name));
}

/* As upstream: each event or group in turn, and each type once for each object. */
static void print_trees(const struct type_run *run)
{
	struct type_view_options options = view_options(run);

	options.by_object = true;
	options.skip_empty = run->code->skip_empty;
	for (; options.first_event < run->profile->events.len;
	     options.first_event += options.nr_events) {
		struct type_printer printer;

		/* Loads and stores are often two events. */
		if (!run->options->show_memory)
			options.nr_events = code_options__run_length(run->code, run->profile,
								     options.first_event);
		printer = printer_for(run, type_view__create(run->profile, &options));
		name_events(run, printer.view);
		vec__for_each(viewed, &printer.view->types) {
			if (viewed->is_shown)
				type_printer__print_tree(&printer, viewed);
		}
		type_view__destroy(printer.view);
	}
}

static void print_layouts_and_advice(const struct type_run *run)
{
	struct type_printer printer = printer_for(run, run->view);
	size_t nr_passed_over = 0;

	vec__for_each(viewed, &run->view->types) {
		const struct type_advice *advice;

		if (viewed->is_shown && run->options->layout)
			type_printer__print_layout(&printer, viewed);
		if (!viewed->is_shown || !run->options->advise)
			continue;
		advice = advice__for_type(run->advice, viewed);
		if (advice)
			type_printer__print_advice(&printer, viewed, advice);
		else
			nr_passed_over++;
	}
	if (nr_passed_over)
		printf("Not weighed: %zu type%s with under %g%% of the profile. Name one with --data-type=TYPE.\n",
		       nr_passed_over, nr_passed_over == 1 ? "" : "s", ADVICE_SMALLEST_SHARE);
}

static void print_text(const struct type_run *run, const struct type_stats *stats)
{
	terminal__start_pager(run->terminal);
	if (run->options->type_stat)
		type_stats__print_outcomes(stats, stdout);
	if (run->options->insn_stat)
		type_stats__print_instructions(stats, stdout);
	if (!run->view->nr_shown)
		return;
	if (!run->command->quiet)
		profile_command__print_skid_line(run->profile, 0, run->profile->events.len, stdout);
	if (run->options->layout || run->options->advise)
		print_layouts_and_advice(run);
	else
		print_trees(run);
}

static void print(const struct type_run *run)
{
	const struct type_options *options = run->options;
	struct type_stats stats __cleanup(type_stats__deinit) = { 0 };
	bool has_stats = options->type_stat || options->insn_stat;

	if (has_stats)
		type_stats__init(&stats, run->view);
	if (!options->json)
		print_text(run, &stats);
	else if (run->view->nr_shown || has_stats)
		type_view__print_json(run->view, options->advise ? run->advice : NULL,
				      has_stats ? &stats : NULL, stdout);
}

static int write_page(const struct type_run *run)
{
	struct source_files sources __cleanup(source_files__deinit) = {
		.prefix = run->code->prefix,
		.prefix_strip = run->code->prefix_strip,
	};
	struct profile_request request = { .inputs = run->command->inputs.items,
					   .nr_inputs = run->command->inputs.len };
	struct textbuf html __cleanup(textbuf__deinit) = { 0 };
	struct error error;

	html_page__write(run->view, run->advice, &sources, &html);
	if (output_file__write(run->options->html, &request, html.items, html.len, &error))
		return message__fail("%s", error.message);
	profile_command__warn_of_sources(run->command, &sources);
	if (!run->command->quiet && strcmp(run->options->html, "-") != 0)
		message__note("Wrote %s", run->options->html);
	return EXIT_SUCCESS;
}

/* With --html, only if something else was asked for. */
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

	run->view = type_view__create(run->profile, &options);
	if (run->options->advise || run->options->html)
		run->advice = advice__create(run->view);
	if (run->options->html && run->view->nr_shown)
		status = write_page(run);
	if (run->code->tui && run->view->nr_shown)
		status = tui__annotate_types(
			&(struct tui_request){ run->profile, run->code, run->terminal },
			options.pattern);
	else if (!status && prints(run->options))
		print(run);
	if (!run->view->nr_shown)
		status = type_view__explain_empty(run->view);
	if (run->options->show_memory && !type_view__has_memory_events(run->view) &&
	    !run->command->quiet)
		message__note(
			"Note: latency, cache levels and HITM need a recording from `perf mem record`.");
	profile_command__print_notes(run->command, run->profile);
	advice__destroy(run->advice);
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
	if (options->advise || options->html)
		command->request.details |= SHARING_DETAILS;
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
	profile__destroy(run.profile);
	return status;
}
