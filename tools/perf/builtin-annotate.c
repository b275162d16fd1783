// SPDX-License-Identifier: GPL-2.0-only
/* perf annotate: the samples on each instruction of a function, or on each field of a type. */
#include <string.h>

#include "builtin.h"
#include "ui/tui/tui.h"
#include "cmd/data-type.h"

/* These ask for something that the TUI is not. */
static const char *const text_flags[] = {
	"stdio", "stdio2", "stdio-color", "explain",   "layout",      "advise",
	"json",	 "html",   "type-stat",	  "insn-stat", "show-memory", NULL,
};

struct annotate {
	struct profile_command command;
	struct code_options code;
	struct type_options types;
	bool demangle;
};

static void add_options(struct annotate *annotate, struct perf_context *context,
			struct option_parser *parser)
{
	struct code_options *code = &annotate->code;
	const struct cli_option options[] = {
		OPT_STRING('s', "symbol", &annotate->command.request.filters.symbols, "symbol",
			   "symbol to annotate"),
		OPT_BOOL('n', "show-nr-samples", &code->show_samples, "show the number of samples"),
		OPT_BOOL(0, "show-total-period", &code->show_period, "show the sum of periods"),
		OPT_BOOL(0, "group", &code->group, "show events side by side"),
		OPT_BOOL(0, "skip-empty", &code->skip_empty, "leave out events with no samples"),
		OPT_PERCENT(0, "percent-limit", &code->percent_limit,
			    "do not show entries under that percent"),
		OPT_BOOL(0, "stdio", &annotate->types.stdio, "use the stdio interface"),
		OPT_BOOL(0, "demangle", &annotate->demangle, "demangle symbols (default)"),
		OPT_STDIO_COLOR(&context->terminal),
	};

	profile_command__add_options(&annotate->command, context, parser);
	option_parser__add(parser, options, ARRAY_SIZE(options));
	type_options__add(&annotate->types, &annotate->command, parser);
	code_options__add(code, parser);
}

/* A flag on the command line beats the other one in ~/.perfconfig. */
static void settle_columns(struct code_options *code, const struct option_parser *parser)
{
	bool samples_given = option_parser__given(parser, "show-nr-samples");
	bool period_given = option_parser__given(parser, "show-total-period");

	if (code->show_samples && code->show_period && !(samples_given && period_given)) {
		code->show_samples = samples_given;
		code->show_period = !samples_given;
	}
}

/* The page quotes source lines. */
static bool goes_with_types(const char *code_flag, const struct type_options *types)
{
	return types->html && (!strcmp(code_flag, "prefix") || !strcmp(code_flag, "prefix-strip"));
}

static int run(struct annotate *annotate, const struct option_parser *parser,
	       struct terminal *terminal)
{
	const struct type_options *types = &annotate->types;
	const char *code_flag = code_options__given(parser);
	const char *output_flag = type_options__output_flag(types);

	if (annotate->command.explain && output_flag)
		return message__usage("--%s cannot be used with --explain", output_flag);
	if (!types->pattern && !output_flag) {
		if (option_parser__given(parser, "cache-line-size"))
			return message__usage(
				"--cache-line-size needs --layout, --advise, --json or --html");
		return code_command__run(&annotate->command, &annotate->code, terminal);
	}
	if (code_flag && !annotate->code.tui && !goes_with_types(code_flag, types))
		return message__usage("--%s is for annotated code, and does not go with data types",
				      code_flag);
	return type_command__run(&annotate->command, types, &annotate->code, terminal);
}

int cmd_annotate(struct perf_context *context, int argc, char **argv)
{
	struct annotate annotate = { .demangle = true };
	struct option_parser parser = {
		.usage = "perf annotate [<options>] [<symbol>]",
		.lacking =
			"-D,--dump-raw-trace -m,--modules --addr2line --objdump --demangle-kernel --ignore-vmlinux --gtk",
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
	annotate.command.request.keep_mangled = !annotate.demangle;
	settle_columns(&annotate.code, &parser);
	status =
		code_options__check(&annotate.code) ?:
			tui__choose(context, &parser, "tui.annotate", text_flags, &annotate.code.tui) ?:
			run(&annotate, &parser, &context->terminal);
	profile_command__deinit(&annotate.command);
	return status;
}
