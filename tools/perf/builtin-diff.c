// SPDX-License-Identifier: GPL-2.0-only
/* perf diff: how each type, field or symbol changed from one recording to the next. */
#include <limits.h>

#include "builtin.h"
#include "cmd/diff.h"

static int set_method(void *target, const char *text, struct error *error)
{
	return diff_options__parse_method(target, text, error);
}

struct divider {
	const struct option_parser *parser;
	int nr_before;
};

static int divide_inputs(void *target, const char *text __maybe_unused, struct error *error)
{
	struct divider *divider = target;

	if (divider->nr_before || !divider->parser->nr_arguments)
		return error__set(error, "it goes once, between the old recordings and the new");
	divider->nr_before = divider->parser->nr_arguments;
	return 0;
}

static void add_options(struct diff_command *command, struct perf_context *context,
			struct option_parser *parser, struct divider *divider)
{
	const struct cli_option options[] = {
		OPT_STRINGS('i', "input", &command->profile.inputs, "file",
			    "a recording to compare, as if it were an argument"),
		OPT_STRING(
			's', "sort", &command->format.sort, "key[,key2...]",
			"what tells rows apart, as in perf report: type, typeoff, dso, symbol, ..."),
		OPT_CALLBACK('c', "compute", &command->diff,
			     "delta,delta-abs,ratio,period,wdiff:w1,w2",
			     "how to compare (default: delta-abs, or period for data type keys)",
			     set_method),
		OPT_UINT('o', "order", &command->diff.order, "n",
			 "order by the change in this input; 0 is the baseline (default: 1)"),
		OPT_BOOL('b', "baseline-only", &command->diff.baseline_only,
			 "drop rows that the first recording lacks"),
		OPT_BOOL('p', "period", &command->style.show_periods,
			 "add counts of events (default for data type keys)"),
		OPT_BOOL('F', "formula", &command->style.show_formula,
			 "spell out each calculation"),
		OPT_PERCENTAGE(&command->diff.relative),
		OPT_SEPARATOR('t', &command->style.table.separator),
		OPT_BOOL(0, "mem-mode", &command->profile.request.weigh_by_latency,
			 "weigh memory samples by their latency"),
		OPT_CALLBACK(0, "vs", divider, NULL,
			     "between several old and several new recordings: compare their means",
			     divide_inputs),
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

static int check_sides(const struct option_parser *parser, int nr_old)
{
	static const char *const others[] = { "input",	"compute", "order", "baseline-only",
					      "period", "formula", NULL };
	const char *other = option_parser__first_given(parser, others);

	if (nr_old == parser->nr_arguments)
		return message__usage("name the new recordings after --vs");
	return other ? message__usage("--%s cannot be used with --vs", other) : 0;
}

int cmd_diff(struct perf_context *context, int argc, char **argv)
{
	struct option_parser parser = {
		.usage = "perf diff [<options>] [<before>] [<after>...]",
		.lacking = "-D,--dump-raw-trace --cycles-hist --stream",
		.letters = "C=comms d=dsos m=modules S=symbols",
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
	struct divider divider = { &parser, 0 };
	int status;

	add_options(&command, context, &parser, &divider);
	argc = option_parser__parse(&parser, argc, argv);
	command.nr_old = divider.nr_before;
	status = command.nr_old ? check_sides(&parser, divider.nr_before) : 0;
	add_inputs(&command.profile.inputs, argc, argv);
	status = status ?: diff_command__run(&command, &context->terminal, &parser);
	profile_command__deinit(&command.profile);
	return status;
}
