// SPDX-License-Identifier: GPL-2.0-only
#include "ui/code-options.h"

#include <string.h>

#include "lib/cli/message.h"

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

void code_options__add_shared(struct code_options *options, struct option_parser *parser)
{
	const struct cli_option table[] = {
		OPT_BOOL(0, "tui", &options->tui, "use the TUI (default on a terminal)"),
		OPT_CALLBACK('M', "disassembler-style", &options->intel_syntax, "style",
			     "x86 syntax: att (default) or intel", set_syntax),
		OPT_BOOL(0, "asm-raw", &options->show_raw, "show each instruction's bytes"),
		OPT_BOOL(0, "source", &options->show_source,
			 "interleave source with the instructions (default)"),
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

void code_options__add(struct code_options *options, struct option_parser *parser)
{
	const struct cli_option table[] = {
		OPT_BOOL(0, "stdio2", &options->stdio2, "print code as the TUI shows it"),
		OPT_BOOL('l', "print-line", &options->show_lines,
			 "sum up the hot source lines, and name them beside the code"),
		OPT_BOOL('P', "full-paths", &options->full_paths, "do not shorten paths"),
		OPT_BOOL(0, "code-with-type", &options->show_types,
			 "show the data type of each memory access in the code"),
		OPT_BOOL(0, "skip-missing", &options->skip_missing,
			 "say nothing of functions whose code cannot be read"),
	};

	code_options__add_shared(options, parser);
	option_parser__add(parser, table, ARRAY_SIZE(table));
}

int code_options__check(const struct code_options *options)
{
	if (options->prefix_strip && !options->prefix)
		return message__usage("--prefix-strip needs --prefix");
	if (options->show_samples && options->show_period)
		return message__usage("give either --show-nr-samples or --show-total-period");
	return 0;
}

const char *code_options__given_shared(const struct option_parser *parser)
{
	static const char *const names[] = {
		"disassembler-style", "asm-raw", "source", "percent-type", "prefix",
		"prefix-strip",	      NULL,
	};

	return option_parser__first_given(parser, names);
}

const char *code_options__given(const struct option_parser *parser)
{
	static const char *const names[] = {
		"print-line", "full-paths", "code-with-type", "skip-missing", NULL,
	};

	return option_parser__first_given(parser, names) ?: code_options__given_shared(parser);
}

u32 code_options__run_length(const struct code_options *options, const struct profile *profile,
			     u32 first)
{
	bool has_groups = false;

	vec__for_each(event, &profile->events)
		has_groups |= event->nr_members > 1;
	if (options->group && !has_groups)
		return profile->events.len - first;
	return MAX(profile->events.items[first].nr_members, 1);
}

const char *code_options__count_title(const struct code_options *options)
{
	if (options->show_period)
		return "Period";
	return options->show_samples ? "Samples" : "Percent";
}

struct code_reader code_options__reader(const struct code_options *options)
{
	return (struct code_reader){
		.style.intel_syntax = options->intel_syntax,
		.files = { .prefix = options->prefix, .prefix_strip = options->prefix_strip },
	};
}
