/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Command-line options, by perf's conventions: -abc, -iFILE, -i FILE, --input=FILE, --input FILE,
 * --no-NAME, any unique prefix of a name, and "--" to end them. -h and --help are generated.
 *
 *	struct option_parser parser = {
 *		.usage = "perf annotate [<options>] [<symbol>]",
 *		.lacking = "-D,--dump-raw-trace --objdump",
 *		.config = &context->config,
 *		.config_keys = "annotate.show_nr_samples=show-nr-samples",
 *		.max_arguments = 1,
 *	};
 *	const struct cli_option options[] = {
 *		OPT_BOOL('n', "show-nr-samples", &view.show_samples, "count samples"),
 *		OPT_STRING('i', "input", &input, "file", "the recording"),
 *	};
 *
 *	option_parser__add(&parser, options, ARRAY_SIZE(options));
 *	argc = option_parser__parse(&parser, argc, argv);
 *
 * Options that several commands share are a function that adds its own table to a parser.
 */
#ifndef LIB_CLI_OPTIONS_H
#define LIB_CLI_OPTIONS_H

#include "lib/cli/config.h"
#include "lib/error.h"

/* Store `text` in `target`. It is NULL if there was no value. A failure says what is expected. */
typedef int option_setter(void *target, const char *text, struct error *error);

struct cli_option {
	char short_name; /* 0: none */
	const char *long_name;
	void *target;
	const char *value_name; /* NULL: it takes no value */
	const char *help;
	option_setter *set;
	void (*unset)(void *target); /* for --no-NAME; NULL refuses that form */
	/* The value may be left out. If given it is attached: --name=VALUE, -nVALUE. */
	bool value_is_optional;
	/* An optional value may also be the next word, unless that starts with "-": -g caller. */
	bool value_may_follow;
};

/* The setters behind the OPT_ macros below, which check the type of their targets. */
option_setter option__set_bool, option__set_false, option__increment, option__set_string,
	option__add_string, option__set_uint, option__set_u64, option__set_percent;
/* Their --no- forms: set false, true, 0 or NULL. */
void option__clear_bool(void *target);
void option__clear_to_true(void *target);
void option__clear_int(void *target);
void option__clear_string(void *target);

struct string_list {
	const char **items;
	size_t len, capacity;
};

/* Fails to compile unless `pointer` points to a `type`. */
#define OPTION_TARGET(type, pointer) _Generic(pointer, type * : (void *)(pointer))

#define OPT_CALLBACK(letter, name, pointer, value, text, setter, ...)                              \
	{                                                                                          \
		.short_name = (letter), .long_name = (name), .target = (pointer),                  \
		.value_name = (value), .help = (text), .set = (setter), __VA_ARGS__                \
	}
#define OPT_BOOL(letter, name, pointer, text)                                                      \
	OPT_CALLBACK(letter, name, OPTION_TARGET(bool, pointer), NULL, text, option__set_bool,     \
		     .unset = option__clear_bool)
/* The target says the opposite: --no-NAME sets it. */
#define OPT_NEGATED(letter, name, pointer, text)                                                   \
	OPT_CALLBACK(letter, name, OPTION_TARGET(bool, pointer), NULL, text, option__set_false,    \
		     .unset = option__clear_to_true)
/* Counts its uses: -vv. */
#define OPT_COUNT(letter, name, pointer, text)                                                     \
	OPT_CALLBACK(letter, name, OPTION_TARGET(int, pointer), NULL, text, option__increment,     \
		     .unset = option__clear_int)
#define OPT_STRING(letter, name, pointer, value, text)                                             \
	OPT_CALLBACK(letter, name, OPTION_TARGET(const char *, pointer), value, text,              \
		     option__set_string, .unset = option__clear_string)
/* --name[=VALUE]. With no value the string is "". */
#define OPT_OPTIONAL_STRING(letter, name, pointer, value, text)                                    \
	OPT_CALLBACK(letter, name, OPTION_TARGET(const char *, pointer), value, text,              \
		     option__set_string, .unset = option__clear_string, .value_is_optional = true)
/* Each use adds a string. Free the list with vec__deinit(). */
#define OPT_STRINGS(letter, name, pointer, value, text)                                            \
	OPT_CALLBACK(letter, name, OPTION_TARGET(struct string_list, pointer), value, text,        \
		     option__add_string)
#define OPT_UINT(letter, name, pointer, value, text)                                               \
	OPT_CALLBACK(letter, name, OPTION_TARGET(unsigned int, pointer), value, text,              \
		     option__set_uint)
#define OPT_U64(letter, name, pointer, value, text)                                                \
	OPT_CALLBACK(letter, name, OPTION_TARGET(u64, pointer), value, text, option__set_u64)
#define OPT_PERCENT(letter, name, pointer, text)                                                   \
	OPT_CALLBACK(letter, name, OPTION_TARGET(double, pointer), "percent", text,                \
		     option__set_percent)

/* The two halves of OPT_ALWAYS_OFF: the plain form fails, and the --no- form does nothing. */
option_setter option__refuse;
void option__stay_off(void *target);

/* For what upstream does by default and we never do: scripts pass the --no- form. */
#define OPT_ALWAYS_OFF(letter, name, text)                                                         \
	OPT_CALLBACK(letter, name, NULL, NULL, text, option__refuse, .unset = option__stay_off)

/* For what upstream does only if asked, and we always do. */
option_setter option__stay_on;
#define OPT_ALWAYS_ON(letter, name, text)                                                          \
	OPT_CALLBACK(letter, name, NULL, NULL, text, option__stay_on)

#define OPTIONS_MAX 128

/* It needs no deinit. */
struct option_parser {
	const char *usage;
	/* Upstream's flags that we do not have, each "-x,--name" or "--name", between spaces. */
	const char *lacking;
	/* Optional: why one of those is left out, by its "--name". It may return NULL. */
	const char *(*why_lacking)(const char *name);
	/* Each "x=LONG_NAME", between spaces: this command's letters for options that it shares. */
	const char *letters;
	/* Each "KEY=LONG_NAME", between spaces: the key sets that option unless it was given. */
	const char *config_keys;
	const struct config *config;
	int max_arguments;     /* how many words that are not options it accepts */
	bool stop_at_argument; /* the first such word ends the options */

	struct cli_option options[OPTIONS_MAX];
	bool given[OPTIONS_MAX];
	size_t nr_options;
	int nr_arguments; /* read so far, for an option that divides them */
};

/* Copies the table. An option replaces an earlier one of the same long name. */
void option_parser__add(struct option_parser *parser, const struct cli_option *options,
			size_t count);

/* Take away the options with these long names, which end in NULL. Call it before parsing. */
void option_parser__remove(struct option_parser *parser, const char *const *names);

/*
 * Read argv[1] onwards, move the words that are not options to argv[0] onwards, and give their
 * number. Exits after --help, and with EXIT_USAGE after a mistake.
 */
int option_parser__parse(struct option_parser *parser, int argc, char **argv);

/* Whether the command line had this option, or its --no- form. */
bool option_parser__given(const struct option_parser *parser, const char *long_name);
/* The first that it had of a list of names that ends in NULL; or NULL. */
const char *option_parser__first_given(const struct option_parser *parser,
				       const char *const *names);

/* The usage line and every option, on stdout. */
void option_parser__print_help(const struct option_parser *parser);

#endif
