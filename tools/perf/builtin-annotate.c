// SPDX-License-Identifier: GPL-2.0-only
/* perf annotate: the samples on each instruction of a function, or on each field of a type. */
#include <string.h>

#include "builtin.h"
#include "cmd/data-type.h"

#define SMALLEST_LINE_SIZE 16
#define LARGEST_LINE_SIZE 1024

/* Each of these asks for text or a file, and so turns the TUI off. */
static const char *const text_flags[] = {
	"stdio", "stdio2", "stdio-color", "explain",   "layout",      "advise",
	"json",	 "html",   "type-stat",	  "insn-stat", "show-memory", NULL,
};

/* These change only annotated code, and report does not have them. */
static const char *const code_flags[] = { "print-line", "full-paths", "code-with-type",
					  "skip-missing", NULL };

struct annotate {
	struct profile_command command;
	struct code_options code;
	struct type_options types;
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

static void add_options(struct annotate *annotate, struct perf_context *context,
			struct option_parser *parser)
{
	struct code_options *code = &annotate->code;
	struct type_options *types = &annotate->types;
	const struct cli_option options[] = {
		OPT_STRING('s', "symbol", &annotate->command.request.filters.symbols, "symbol",
			   "the function to show, as if it were the argument"),
		OPT_BOOL('n', "show-nr-samples", &code->show_samples,
			 "count samples, in place of shares"),
		OPT_BOOL(0, "show-total-period", &code->show_period,
			 "count events, in place of shares"),
		OPT_BOOL(0, "group", &code->group, "show events side by side"),
		OPT_BOOL(0, "skip-empty", &code->skip_empty, "leave out events with no samples"),
		OPT_PERCENT(0, "percent-limit", &code->percent_limit,
			    "hide what has a smaller share"),
		OPT_BOOL(0, "stdio", &types->stdio, "print text, even on a terminal"),
		OPT_STDIO_COLOR(&context->terminal),
		OPT_BOOL(0, "stdio2", &code->stdio2, "print code as the TUI shows it"),
		OPT_BOOL('l', "print-line", &code->show_lines,
			 "sum up the hot source lines, and name them beside the code"),
		OPT_BOOL('P', "full-paths", &code->full_paths, "name files with their folders"),
		OPT_BOOL(0, "code-with-type", &code->show_types,
			 "show the data type of each memory access in the code"),
		OPT_BOOL(0, "skip-missing", &code->skip_missing,
			 "say nothing of functions whose code cannot be read"),
		OPT_OPTIONAL_STRING(
			0, "data-type", &types->pattern, "name",
			"show the data types that were accessed; the name may be a tag, a typedef or a glob"),
		OPT_BOOL(0, "type-stat", &types->type_stat,
			 "show how types were found, and why they were not"),
		OPT_BOOL(0, "insn-stat", &types->insn_stat,
			 "show which instructions were given a type"),
		OPT_BOOL(
			0, "show-memory", &types->show_memory,
			"show each field's loads, stores and atomics, latency, share beyond L2 and HITM count"),
		OPT_BOOL(0, "layout", &types->layout,
			 "show cache lines, holes, and the code behind each hot field"),
		OPT_BOOL(0, "advise", &types->advise,
			 "rank the edits that should make the program faster"),
		OPT_CALLBACK(0, "cache-line-size", &annotate->command.request.line_size, "bytes",
			     "for --layout, --advise, --json and --html (default: the recording's)",
			     set_line_size),
		OPT_BOOL(0, "json", &types->json, "print the data types as JSON"),
		OPT_STRING(0, "html", &types->html, "file",
			   "write the data types and advice as one web page"),
	};

	profile_command__add_options(&annotate->command, context, parser);
	option_parser__add(parser, options, ARRAY_SIZE(options));
	code_options__add(code, parser);
}

/* If one of -n and --show-total-period is typed and ~/.perfconfig sets the other, the typed wins.
 */
static void settle_columns(struct code_options *code, const struct option_parser *parser)
{
	bool samples_given = option_parser__given(parser, "show-nr-samples");
	bool period_given = option_parser__given(parser, "show-total-period");

	if (code->show_samples && code->show_period && !(samples_given && period_given)) {
		code->show_samples = samples_given;
		code->show_period = !samples_given;
	}
}

/* The HTML page quotes source lines, so it takes the flags that find them. */
static bool goes_with_types(const char *code_flag, const struct type_options *types)
{
	return types->html && (!strcmp(code_flag, "prefix") || !strcmp(code_flag, "prefix-strip"));
}

/* Whether anything but the statistics, which can also go before typed code, was asked for. */
static bool asks_for_types(struct type_options types)
{
	types.type_stat = types.insn_stat = false;
	return type_options__output_flag(&types);
}

static bool uses_line_size(const struct annotate *annotate)
{
	const struct type_options *types = &annotate->types;

	return types->layout || types->advise || types->json || types->html || types->show_memory ||
	       (types->pattern && annotate->code.tui);
}

static int run(struct annotate *annotate, const struct option_parser *parser,
	       struct terminal *terminal)
{
	const struct type_options *types = &annotate->types;
	const char *code_flag =
		option_parser__first_given(parser, code_flags) ?: code_options__given(parser);
	const char *output_flag = type_options__output_flag(types);

	if (annotate->command.explain && output_flag)
		return message__usage("--%s cannot be used with --explain", output_flag);
	if (option_parser__given(parser, "cache-line-size") && !uses_line_size(annotate))
		return message__usage(
			"--cache-line-size needs --layout, --advise, --json or --html");
	if (!types->pattern &&
	    (!output_flag || (annotate->code.show_types && !asks_for_types(*types)))) {
		annotate->code.type_stat = types->type_stat;
		annotate->code.insn_stat = types->insn_stat;
		return code_command__run(&annotate->command, &annotate->code, terminal);
	}
	if (code_flag && !annotate->code.tui && !goes_with_types(code_flag, types))
		return message__usage("--%s is for annotated code, and does not go with data types",
				      code_flag);
	return type_command__run(&annotate->command, types, &annotate->code, terminal);
}

int cmd_annotate(struct perf_context *context, int argc, char **argv)
{
	struct annotate annotate = { 0 };
	struct option_parser parser = {
		.usage = "perf annotate [<options>] [<symbol>]",
		.lacking = "-D,--dump-raw-trace --addr2line --objdump --ignore-vmlinux --gtk",
		.letters = "C=cpu d=dsos m=modules",
		.config = &context->config,
		.config_keys =
			"annotate.show_nr_samples=show-nr-samples annotate.show_total_period=show-total-period annotate.demangle=demangle",
		.max_arguments = 1,
	};
	int status;

	code_options__init(&annotate.code, &context->config);
	add_options(&annotate, context, &parser);
	if (option_parser__parse(&parser, argc, argv))
		annotate.command.request.filters.symbols = argv[0];
	settle_columns(&annotate.code, &parser);
	status =
		code_options__settle(&annotate.code, &annotate.command, context, &parser, "tui.annotate", text_flags) ?:
			run(&annotate, &parser, &context->terminal);
	profile_command__deinit(&annotate.command);
	return status;
}
