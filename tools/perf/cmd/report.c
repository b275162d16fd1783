// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/report.h"

#include <string.h>

#include "cmd/lacking.h"
#include "ui/export.h"
#include "ui/json/report.h"
#include "ui/pprof/pprof.h"
#include "ui/tui/tui.h"
#include "util/recording/recording.h"
#include "util/view/events.h"

#define DEFAULT_SORT "comm,dso,symbol"
#define BRANCH_HISTORY_SORT "srcline,symbol,dso"

static int write_pprof(struct report_command *command)
{
	struct textbuf bytes __cleanup(textbuf__deinit) = { 0 };
	struct progress progress;
	struct profile *profile;
	struct error error;
	int status = EXIT_SUCCESS;

	command->profile.request.details = PPROF_DETAILS;
	/* Its frames are part of a format, which profile stores add up across versions. */
	command->profile.inlined = INLINE_NONE;
	profile = profile_command__collect(&command->profile);
	if (!profile)
		return EXIT_FAILURE;
	profile_command__start_progress(&command->profile, &progress, "Writing the profile");
	pprof__encode(profile, command->profile.short_names, &bytes);
	progress__deinit(&progress);
	if (export__write(command->pprof, &bytes, profile, NULL, &error))
		status = message__fail("%s", error.message);
	else
		profile_command__print_notes(&command->profile, profile);
	return profile_command__finish(profile, status);
}

static int settle_call_graph(struct report_command *command, const struct option_parser *parser,
			     struct error *error)
{
	struct call_graph_options *options = &command->style.call_graph;

	if (option_parser__given(parser, "percent-limit") || command->view.percent_limit > 0)
		options->threshold = command->view.percent_limit;
	if (command->profile.request.itrace.branch_history) {
		options->key = CALL_KEY_ADDRESS;
		options->order = CALL_ORDER_CALLEE;
		command->format.default_sort = BRANCH_HISTORY_SORT;
		command->format.children &= option_parser__given(parser, "children");
	}
	if (command->call_graph && call_graph_options__parse(options, command->call_graph, error))
		return -1;
	if (command->json && !command->call_graph)
		options->style = CALL_GRAPH_NONE;
	if (command->inverted)
		options->order = CALL_ORDER_CALLER;
	if (options->order == CALL_ORDER_DEFAULT)
		options->order = command->format.children ? CALL_ORDER_CALLER : CALL_ORDER_CALLEE;
	command->view.chains_start_at_callee = options->order == CALL_ORDER_CALLEE;
	return 0;
}

static int settle_format(struct report_command *command, const struct option_parser *parser,
			 struct report_format *format, struct error *error)
{
	struct report_format_options *options = &command->format;
	bool is_memory = command->profile.request.weigh_by_latency;

	if (!options->default_sort)
		options->default_sort = is_memory ? REPORT_MEMORY_SORT : DEFAULT_SORT;
	if (command->profile.parent_pattern) {
		textbuf__printf(&command->sort_with_parent, "%s,parent",
				options->sort					   ?:
					options->fields && *options->fields != '+' ? "" :
										     "+");
		options->sort = textbuf__text(&command->sort_with_parent);
	}
	if (report_format__init_or_explain(format, options, error))
		return -1;
	if (command->excludes_other && !(format->details & PROFILE_PARENT))
		return error__set(error,
				  "--exclude-other needs --parent, to say which callers count");
	if (!(format->details & PROFILE_TIME_SLICE) &&
	    (command->view.nanoseconds || command->profile.request.time_quantum))
		return error__set(error,
				  "--ns and --time-quantum are for the sort key time; add -s time");
	/* A caller has no data type of its own, so with these keys its rows must be asked for. */
	if ((format->details & PROFILE_TYPES || options->hierarchy || is_memory) &&
	    !option_parser__given(parser, "children"))
		options->children = false;
	return report_format__init(format, options, error);
}

static bool keeps_sample(const struct key_source *source, const void *context)
{
	const struct report_command *command = context;
	const char *symbol = source->code->symbol_name;

	return (command->socket == ANY_SOCKET ||
		(s32)command->socket == profile__socket(source->profile, source->entry)) &&
	       (!command->excludes_other || source->entry->details->parent) &&
	       (!command->symbol_part || (symbol && strstr(symbol, command->symbol_part)));
}

static void settle_view(struct report_command *command, const struct option_parser *parser)
{
	struct report_view_options *view = &command->view;

	if (command->json)
		view->grouping = GROUPING_ALL;
	else if (!command->group)
		view->grouping = GROUPING_NONE;
	else if (option_parser__given(parser, "group"))
		view->grouping = GROUPING_FORCED;
	view->short_names = command->code.short_names;
	view->keeps = keeps_sample;
	view->keeps_context = command;
	view->keep_empty_events = !command->skip_empty;
	view->verbose = command->profile.verbose && !command->json;
}

static void settle_style(struct report_command *command, const struct terminal *terminal)
{
	struct report_style *style = &command->style;

	style->table.quiet = command->profile.quiet;
	style->table.palette = terminal__palette(terminal);
	style->table.aligns_all = terminal->is_interactive;
	style->filters = &command->profile.request.filters;
	style->is_weighed = command->profile.request.weigh_by_latency;
	style->sort_order = command->format.sort || command->format.fields ?
				    command->format.sort :
				    command->format.default_sort;
}

/* Whether any event of any input records this PERF_SAMPLE_ field. */
static bool has_field(const struct profile *profile, u64 field)
{
	vec__for_each(recording, &profile->recordings) {
		for (size_t i = 0; i < recording__nr_events(*recording); i++) {
			if (event__has(recording__event(*recording, i), field))
				return true;
		}
	}
	return false;
}

static bool knows_sockets(const struct profile *profile)
{
	vec__for_each(entry, &profile->entries) {
		if (profile__socket(profile, entry) >= 0)
			return true;
	}
	return false;
}

/* Match what was asked for with what the recordings turned out to have. */
static int fit_to_profile(struct report_command *command, const struct option_parser *parser,
			  const struct profile *profile, struct report_format *format,
			  struct error *error)
{
	const char *input = profile->inputs.items[0];
	bool has_call_chains = false, has_memory = false, has_groups = false;

	vec__for_each(event, &profile->events) {
		has_call_chains |= event->has_call_chains;
		has_memory |= event->is_memory;
		has_groups |= event->nr_members > 1;
	}
	if (!has_memory &&
	    (command->profile.request.weigh_by_latency || format->details & PROFILE_DATA_SOURCE))
		return error__set(
			error,
			"%s has no memory events; record with `perf mem record`, or use `perf report -s type,typeoff`, which needs none",
			input);
	if (command->view.sort_slot >= profile->events.len)
		return error__set(error, "--group-sort-idx counts from 0, and %s has %zu event%s",
				  input, (size_t)profile->events.len,
				  profile->events.len > 1 ? "s" : "");
	/* Where all events stand side by side, the rows follow the cores that did the work. */
	if (!option_parser__given(parser, "group-sort-idx") &&
	    (command->json || (command->view.grouping == GROUPING_FORCED && !has_groups)))
		command->view.sort_slot = profile__main_twin(profile, 0);
	if (format->details & PROFILE_TIME_SLICE && !has_field(profile, PERF_SAMPLE_TIME))
		return error__set(error,
				  "%s has no times for the key time; record with `perf record -T`",
				  input);
	if (format->details & PROFILE_PHYSICAL_ADDRESS &&
	    !has_field(profile, PERF_SAMPLE_PHYS_ADDR))
		return error__set(
			error,
			"%s has no physical addresses; record with `perf mem record --phys-data`",
			input);
	if (format->details & PROFILE_PAGE_SIZE && !has_field(profile, PERF_SAMPLE_DATA_PAGE_SIZE))
		return error__set(
			error, "%s has no page sizes; record with `perf record --data-page-size`",
			input);
	if ((command->socket != ANY_SOCKET || report_format__find_key(format, "socket") >= 0) &&
	    !knows_sockets(profile))
		return error__set(
			error,
			"%s does not tell its samples' sockets; record with `perf record --sample-cpu`",
			input);
	if (format->details & PROFILE_PARENT && !has_call_chains)
		return error__set(
			error,
			"%s has no call chains for the key parent; record with `perf record -g`",
			input);
	if (has_call_chains)
		return 0;
	if (command->call_graph && command->style.call_graph.style != CALL_GRAPH_NONE)
		return error__set(
			error, "%s has no call chains for -g; record with `perf record -g`", input);
	if (command->format.children && option_parser__given(parser, "children") &&
	    !command->profile.quiet)
		message__warning(
			"%s has no call chains for --children; record with `perf record -g`",
			input);
	command->style.call_graph.style = CALL_GRAPH_NONE;
	command->format.children = false;
	return report_format__init(format, &command->format, error);
}

static bool has_rows(const struct report_view *view)
{
	vec__for_each(table, &view->tables) {
		for (u32 i = 0; i < table->root.nr_rows; i++) {
			if (!table->root.rows[i]->is_below_limit)
				return true;
		}
	}
	return false;
}

static int show_rows(struct report_command *command, struct terminal *terminal,
		     struct profile *profile, const struct report_format *format)
{
	struct progress progress;
	struct report_view view;
	int status = EXIT_SUCCESS;

	if (command->code.tui)
		return tui__report(&(struct tui_request){ profile, &command->code, terminal },
				   format, &command->view, &command->style.call_graph);
	profile_command__start_progress(&command->profile, &progress, "Making rows");
	report_view__init(&view, profile, format, &command->view);
	progress__deinit(&progress);
	terminal__start_pager(terminal);
	if (command->json)
		report_view__print_json(&view, &command->style.call_graph, stdout);
	else
		report_view__print(&view, &command->style, stdout);
	if (!has_rows(&view) && !command->view.percent_limit &&
	    (command->symbol_part || command->excludes_other || command->socket != ANY_SOCKET))
		status = message__fail(
			"no sample passes --symbol-filter, --socket-filter or --exclude-other; leave it out to see what is there");
	else if (!command->profile.quiet && !has_rows(&view))
		message__note("Note: no row has %g%% of the samples; lower --percent-limit.",
			      command->view.percent_limit);
	report_view__deinit(&view);
	return status;
}

static bool shows_names_from_files(const struct report_format *format)
{
	return format->details & PROFILE_TYPES || report_format__find_key(format, "symbol") >= 0 ||
	       report_format__find_key(format, "symoff") >= 0;
}

static int report(struct report_command *command, struct terminal *terminal,
		  const struct option_parser *parser)
{
	struct report_format format;
	struct profile *profile;
	struct error error;
	int status = EXIT_SUCCESS;

	if (settle_call_graph(command, parser, &error) ||
	    settle_format(command, parser, &format, &error))
		return message__usage("%s", error.message);
	settle_view(command, parser);
	settle_style(command, terminal);
	command->profile.request.details = format.details | (command->code.tui ? TUI_DETAILS : 0);
	command->profile.request.only_names = !command->code.tui;
	if (command->socket != ANY_SOCKET)
		command->profile.request.details |= PROFILE_CPU;
	if (command->style.call_graph.style != CALL_GRAPH_NONE)
		command->profile.request.details |= PROFILE_CALL_CHAIN;

	profile = profile_command__collect(&command->profile);
	if (!profile)
		return EXIT_FAILURE;
	if (fit_to_profile(command, parser, profile, &format, &error)) {
		status = message__fail("%s", error.message);
	} else if (!profile_command__explain(&command->profile, profile, &status)) {
		status = show_rows(command, terminal, profile, &format);
		if (shows_names_from_files(&format))
			profile_command__print_notes(&command->profile, profile);
	}
	return profile_command__finish(profile, status);
}

#define TEXT_OPTIONS "field-separator", "column-widths", "show-cpu-utilization"
#define ROW_OPTIONS                                                                                \
	"sort", "fields", "hierarchy", "children", "call-graph", "percent-limit", "explain",       \
		"parent", "exclude-other", "symbol-filter", "socket-filter", "time-quantum", "ns", \
		"show-nr-samples", "show-total-period", "percentage", "group", "group-sort-idx",   \
		"inverted", "full-source-path"
#define SAMPLE_OPTIONS                                                                             \
	"hide-unresolved", "max-stack", "inline", "mem-mode", "stitch-lbr", "branch-history"
#define FILTER_OPTIONS "comms", "dsos", "symbols", "pid", "tid", "cpu", "time"

/* An option that the chosen output could only ignore is a mistake. */
static int refuse_conflicts(const struct option_parser *parser)
{
	/* None of these counts a sample. */
	static const char *const not_with_summaries[] = {
		"json", "pprof", ROW_OPTIONS, SAMPLE_OPTIONS, FILTER_OPTIONS, TEXT_OPTIONS, NULL
	};
	static const char *const header_only[] = { "header-only", NULL };
	const struct {
		const char *output;
		const char *const *others;
	} rules[] = {
		{ "json", (const char *const[]){ "pprof", "stats", "header", "header-only",
						 "explain", TEXT_OPTIONS, NULL } },
		{ "pprof", (const char *const[]){ "stats", "header", "header-only", ROW_OPTIONS,
						  TEXT_OPTIONS, NULL } },
		{ "explain",
		  (const char *const[]){ "fields", "hierarchy", "children", "percent-limit",
					 "header", TEXT_OPTIONS, NULL } },
		{ "header-only", not_with_summaries },
		{ "tasks", not_with_summaries },
		{ "mmaps", not_with_summaries },
		{ "stats", not_with_summaries },
		{ "tasks", header_only },
		{ "mmaps", header_only },
		{ "stats", header_only },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		const char *other = option_parser__first_given(parser, rules[i].others);

		if (other && option_parser__given(parser, rules[i].output))
			return message__usage("--%s cannot be used with --%s", other,
					      rules[i].output);
	}
	return 0;
}

int report_command__choose_interface(struct report_command *command,
				     const struct perf_context *context,
				     const struct option_parser *parser, const char *tui_key,
				     const char *const *text_flags)
{
	const char *code_flag = code_options__given(parser);
	int status = code_options__settle(&command->code, &command->profile, context, parser,
					  tui_key, text_flags);

	command->code.skip_empty = command->skip_empty;
	if (!status && code_flag && !command->code.tui)
		message__warning(
			"--%s changes only the code that the TUI shows; for text, use perf annotate",
			code_flag);
	return status;
}

int report_command__run(struct report_command *command, struct perf_context *context,
			const struct option_parser *parser)
{
	static const char *const text_flags[] = {
		"stdio", "stdio-color", "field-separator", "column-widths", "explain", "json",
		"pprof", "stats",	"header",	   "header-only",   "tasks",   "mmaps",
		NULL,
	};
	struct summary_options *summary = &command->summary;

	if (command->symbol_part && (command->pprof || command->profile.explain || summary->stats ||
				     summary->header_only || summary->tasks || summary->mmaps))
		return message__usage(
			"a part of a function's name filters only the rows of a report; -S takes whole names");
	if (refuse_conflicts(parser) ||
	    report_command__choose_interface(command, context, parser, "tui.report", text_flags) ||
	    report_command__check_max_stack(command, parser))
		return EXIT_USAGE;
	summary->header = command->style.shows_recording_header;
	summary->skip_empty = command->skip_empty;
	if (summary->stats || summary->header_only || summary->tasks || summary->mmaps)
		return summary__run(summary, &command->profile, &context->terminal);
	if (command->pprof && command->profile.inlined == INLINE_ALL)
		return message__usage("--inline cannot be used with --pprof");
	if (command->pprof && !strcmp(command->pprof, "-") && context->terminal.is_interactive)
		return message__usage(
			"a pprof profile is binary; name a file, or redirect standard output");
	if (command->pprof)
		return write_pprof(command);
	return report(command, &context->terminal, parser);
}
