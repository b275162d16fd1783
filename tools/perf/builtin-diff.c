// SPDX-License-Identifier: GPL-2.0-only
/* perf diff: how each type, field or symbol changed from one recording to the next. */
#include <limits.h>

#include "builtin.h"
#include "ui/json/report.h"
#include "cmd/report.h"
#include "ui/stdio/diff.h"

struct diff_command {
	struct profile_command profile;
	struct report_format_options format;
	struct diff_options diff;
	struct diff_style style;
	bool json;
};

static int set_method(void *target, const char *text, struct error *error)
{
	return diff_options__parse_method(target, text, error);
}

static void add_options(struct diff_command *command, struct perf_context *context,
			struct option_parser *parser)
{
	struct profile_filters *filters = &command->profile.request.filters;
	const struct cli_option options[] = {
		OPT_STRINGS('i', "input", &command->profile.inputs, "file",
			    "a recording to compare, as if it were an argument"),
		OPT_STRING(0, "cpu", &filters->cpus, "cpu", "list of cpus to profile"),
		OPT_STRING('C', "comms", &filters->comms, "comm[,comm...]",
			   "only consider symbols in these comms"),
		OPT_STRING('S', "symbols", &filters->symbols, "symbol[,symbol...]",
			   "only consider these symbols"),
		OPT_STRING('s', "sort", &command->format.sort, "key[,key2...]",
			   "sort by key(s) of perf report: type, typeoff, dso, symbol, ..."),
		OPT_CALLBACK('c', "compute", &command->diff,
			     "delta,delta-abs,ratio,period,wdiff:w1,w2",
			     "how to compare (default: delta-abs, or period for data type keys)",
			     set_method),
		OPT_UINT('o', "order", &command->diff.order, "n",
			 "order by the change in this input; 0 is the baseline (default: 1)"),
		OPT_BOOL('b', "baseline-only", &command->diff.baseline_only,
			 "show only items with match in baseline"),
		OPT_BOOL('p', "period", &command->style.show_periods,
			 "show period values (default for data type keys)"),
		OPT_BOOL('F', "formula", &command->style.show_formula, "show formula"),
		OPT_CALLBACK(0, "percentage", &command->diff.relative, "relative|absolute",
			     "how to display percentage of filtered entries",
			     option__set_percentage),
		OPT_CALLBACK('t', "field-separator", &command->style.table.separator, "separator",
			     "separator for columns; '.' is reserved", option__set_separator),
		OPT_BOOL(0, "mem-mode", &command->profile.request.weigh_by_latency,
			 "weigh memory samples by their latency"),
		OPT_BOOL(0, "json", &command->json, "print the rows as JSON"),
		OPT_STDIO_COLOR(&context->terminal),
	};

	profile_command__add_options(&command->profile, context, parser);
	option_parser__add(parser, options, ARRAY_SIZE(options));
}

static void add_inputs(struct string_list *inputs, int argc, char **argv)
{
	for (int i = 0; i < argc; i++)
		vec__push(inputs, argv[i]);
	if (!inputs->len)
		vec__push(inputs, "perf.data");
	if (inputs->len == 1) {
		vec__push(inputs, inputs->items[0]);
		inputs->items[0] = "perf.data.old";
	}
}

static int show_diff(struct diff_command *command, struct terminal *terminal,
		     struct profile *profile, const struct report_format *format)
{
	struct diff_view diff __cleanup(diff_view__deinit);

	diff_view__init(&diff, profile, format, &command->diff);
	if (!diff.view.tables.len)
		return message__fail(
			"the recordings have no sampled event in common; `perf report --stats` lists each one's");
	terminal__start_pager(terminal);
	if (command->json)
		diff_view__print_json(&diff, stdout);
	else
		diff_view__print(&diff, &command->style, stdout);
	profile_command__print_notes(&command->profile, profile);
	return EXIT_SUCCESS;
}

/* A layout is changed to save time, which shares alone do not show. */
static void prefer_periods(struct diff_command *command, const struct option_parser *parser)
{
	if (!option_parser__given(parser, "compute") &&
	    !config__find(parser->config, "diff.compute"))
		command->diff.method = DIFF_PERIOD;
	if (!option_parser__given(parser, "period"))
		command->style.show_periods = true;
}

static int run_diff(struct diff_command *command, struct terminal *terminal,
		    const struct option_parser *parser)
{
	struct report_format format;
	struct profile *profile;
	struct error error;
	int status;

	if (report_format__init(&format, &command->format, &error))
		return message__usage("%s", error.message);
	if (format.columns.len != format.nr_keys + 1)
		return message__usage(
			"--sort takes only keys here; -c, -p and -F choose the figures");
	if (command->diff.order >= command->profile.inputs.len)
		return message__usage("--order must be below the number of recordings");
	if (command->json && (command->style.table.separator || command->style.show_formula))
		return message__usage("-t and -F cannot be used with --json");
	if (format.details & PROFILE_TYPES)
		prefer_periods(command, parser);
	command->profile.request.details = format.details;
	command->diff.verbose = command->profile.verbose && !command->json;
	command->style.table.quiet = command->profile.quiet;
	command->style.table.palette = terminal__palette(terminal);

	profile = profile_command__collect(&command->profile);
	if (!profile)
		return EXIT_FAILURE;
	if (!profile_command__explain(&command->profile, profile, &status))
		status = show_diff(command, terminal, profile, &format);
	profile__destroy(profile);
	return status;
}

int cmd_diff(struct perf_context *context, int argc, char **argv)
{
	struct option_parser parser = {
		.usage = "perf diff [<options>] [old_file] [new_file...]",
		.lacking = "-D,--dump-raw-trace -m,--modules --cycles-hist --kallsyms --stream",
		.config = &context->config,
		.config_keys = "diff.order=order diff.compute=compute hist.percentage=percentage",
		.max_arguments = INT_MAX,
	};
	struct diff_command command = {
		.profile.request.keep_events_apart = true,
		.format.default_sort = "dso,symbol",
		.diff.order = 1,
		.style.table.aligns_all = true,
	};
	int status;

	add_options(&command, context, &parser);
	argc = option_parser__parse(&parser, argc, argv);
	add_inputs(&command.profile.inputs, argc, argv);
	status = run_diff(&command, &context->terminal, &parser);
	profile_command__deinit(&command.profile);
	return status;
}
