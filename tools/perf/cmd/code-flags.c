// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/code-flags.h"

#include <string.h>

#include "ui/tui/screen.h"

static int set_syntax(void *target, const char *text, struct error *error)
{
	if (strcmp(text, "intel") != 0 && strcmp(text, "att") != 0)
		return error__set(error, "'%s' is neither intel nor att", text);
	*(bool *)target = !strcmp(text, "intel");
	return 0;
}

static int set_percent_type(void *target, const char *text, struct error *error)
{
	static const struct {
		const char *name;
		struct percent_type type;
	} types[] = {
		{ "local-period", { .is_global = false, .by_hits = false } },
		{ "local-hits", { .is_global = false, .by_hits = true } },
		{ "global-period", { .is_global = true, .by_hits = false } },
		{ "global-hits", { .is_global = true, .by_hits = true } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		if (!strcmp(text, types[i].name)) {
			*(struct percent_type *)target = types[i].type;
			return 0;
		}
	}
	return error__set(
		error, "'%s' is not local-period, local-hits, global-period or global-hits", text);
}

static int set_offset_level(void *target, const char *text, struct error *error)
{
	unsigned int level;

	if (option__set_uint(&level, text, error))
		return -1;
	*(enum offset_level *)target = MAX(MIN(level, OFFSETS_OF_ALL), OFFSETS_OF_TARGETS);
	return 0;
}

static void apply_setting(const struct config *config, const char *key, option_setter *set,
			  void *target)
{
	const struct config_entry *entry = config__find(config, key);
	struct error error;

	if (entry && set(target, entry->value, &error))
		message__warning("%s: %s: %s", entry->origin, key, error.message);
}

void code_options__init(struct code_options *options, const struct config *config)
{
	*options = (struct code_options){
		.show_source = !config__bool(config, "annotate.hide_src_code", false),
		.use_offset = config__bool(config, "annotate.use_offset", true),
		.jump_arrows = config__bool(config, "annotate.jump_arrows", true),
		.show_line_numbers = config__bool(config, "annotate.show_linenr", false),
		.show_nr_jumps = config__bool(config, "annotate.show_nr_jumps", false),
		.offset_level = OFFSETS_OF_TARGETS,
	};
	apply_setting(config, "annotate.disassembler_style", set_syntax, &options->intel_syntax);
	apply_setting(config, "annotate.offset_level", set_offset_level, &options->offset_level);
}

void code_options__add(struct code_options *options, struct option_parser *parser)
{
	const struct cli_option table[] = {
		OPT_BOOL(0, "tui", &options->tui, "browse the result (default on a terminal)"),
		OPT_CALLBACK('M', "disassembler-style", &options->intel_syntax, "style",
			     "x86 syntax: att (default) or intel", set_syntax),
		OPT_BOOL(0, "asm-raw", &options->show_raw, "show each instruction's bytes"),
		OPT_BOOL(0, "source", &options->show_source,
			 "put each source line above its code (default)"),
		OPT_STRING(0, "prefix", &options->prefix, "folder",
			   "look for source files under this folder"),
		OPT_UINT(0, "prefix-strip", &options->prefix_strip, "N",
			 "with --prefix, drop the first N folders of source paths"),
		OPT_CALLBACK(
			0, "percent-type", &options->percent_type, "type",
			"in code: local-period (default), local-hits, global-period or global-hits",
			set_percent_type),
	};

	option_parser__add(parser, table, ARRAY_SIZE(table));
}

const char *code_options__given(const struct option_parser *parser)
{
	static const char *const names[] = {
		"disassembler-style", "asm-raw", "source", "percent-type", "prefix",
		"prefix-strip",	      NULL,
	};

	return option_parser__first_given(parser, names);
}

int code_options__settle(struct code_options *options, const struct profile_command *command,
			 const struct perf_context *context, const struct option_parser *parser,
			 const char *tui_key, const char *const *text_flags)
{
	const char *text_flag = option_parser__first_given(parser, text_flags);
	bool asks_for_tui = options->tui;

	if (options->prefix_strip && !options->prefix)
		return message__usage("--prefix-strip needs --prefix");
	if (options->show_samples && options->show_period)
		return message__usage("give either --show-nr-samples or --show-total-period");
	if (asks_for_tui && text_flag)
		return message__usage("--%s cannot be used with --tui", text_flag);
	if (!option_parser__given(parser, "tui"))
		options->tui = !text_flag && !context->debug_type_profile &&
			       config__bool(&context->config, tui_key, true);
	options->tui = options->tui && context->terminal.is_interactive && screen__is_capable();
	options->keeps_mangled = command->request.keep_mangled;
	options->short_names = command->short_names || (options->tui && !command->keeps_long_names);
	if (asks_for_tui && !options->tui)
		message__warning(
			"--tui needs a terminal that can move its cursor; printing text instead.");
	return 0;
}
