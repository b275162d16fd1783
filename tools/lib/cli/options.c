// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cli/options.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "lib/cli/message.h"

#define NEGATION "no-"

/* The words that are still to be read. */
struct words {
	char **next, **end;
};

/* What a long name, or a prefix of one, may mean. */
struct match {
	const struct cli_option *option;
	bool negated;
};

#define refuse(parser, ...)                                                                        \
	(message__print("Error: ", __VA_ARGS__),                                                   \
	 message__note("\n Usage: %s\n\n Add -h to list the options.", (parser)->usage),           \
	 exit(EXIT_USAGE))

static size_t index_of(const struct option_parser *parser, const char *long_name)
{
	size_t i = 0;

	while (i < parser->nr_options && strcmp(parser->options[i].long_name, long_name) != 0)
		i++;
	return i;
}

static char letter_of(const struct option_parser *parser, const struct cli_option *option)
{
	char *letters __autofree = xasprintf("%s ", parser->letters ?: "");
	char *wanted __autofree = xasprintf("=%s ", option->long_name);
	const char *found = strstr(letters, wanted);

	return *(found ? found - 1 : &option->short_name);
}

void option_parser__add(struct option_parser *parser, const struct cli_option *options,
			size_t count)
{
	for (size_t i = 0; i < count; i++) {
		size_t at = index_of(parser, options[i].long_name);

		assert(at < OPTIONS_MAX);
		parser->options[at] = options[i];
		parser->options[at].short_name = letter_of(parser, &options[i]);
		parser->nr_options = MAX(parser->nr_options, at + 1);
	}
}

void option_parser__remove(struct option_parser *parser, const char *const *names)
{
	for (; *names; names++) {
		size_t at = index_of(parser, *names);

		assert(at < parser->nr_options);
		parser->options[at] = parser->options[--parser->nr_options];
	}
}

bool option_parser__given(const struct option_parser *parser, const char *long_name)
{
	size_t at = index_of(parser, long_name);

	assert(at < parser->nr_options);
	return parser->given[at];
}

const char *option_parser__first_given(const struct option_parser *parser, const char *const *names)
{
	while (*names && !option_parser__given(parser, *names))
		names++;
	return *names;
}

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static const char *without_negation(const char *name)
{
	return starts_with(name, NEGATION) ? name + strlen(NEGATION) : name;
}

/* Exit with a message if `dashes` and `name` make one of the flags that only upstream has. */
static void refuse_if_lacking(const struct option_parser *parser, const char *dashes,
			      const char *name)
{
	char *flags __autofree = xstrdup(parser->lacking ? parser->lacking : "");
	char *wanted __autofree = xasprintf("%s%s", dashes, name);

	for (char *rest = flags, *flag; (flag = strsep(&rest, " "));) {
		const char *comma = strchr(flag, ','), *long_name = comma ? comma + 1 : flag;
		const char *why;

		if (strcmp(long_name, wanted) != 0 &&
		    (!comma || strncmp(flag, wanted, comma - flag) != 0))
			continue;
		why = parser->why_lacking ? parser->why_lacking(long_name) : NULL;
		refuse(parser,
		       "%s is an option of upstream perf that is left out here%s%s. Drop it, or run the system's perf.",
		       wanted, why ? ": " : "", why ?: "");
	}
}

static void print_names(const struct option_parser *parser)
{
	for (size_t i = 0; i < parser->nr_options; i++)
		printf("--%s ", parser->options[i].long_name);
	putchar('\n');
}

static void run_own_option(const struct option_parser *parser, const char *name)
{
	if (!strcmp(name, "help"))
		option_parser__print_help(parser);
	else if (!strcmp(name, "list-opts"))
		print_names(parser);
	else
		return;
	exit(fflush(stdout) ? message__fail("cannot write the output: %m") : EXIT_SUCCESS);
}

static struct match find_long(const struct option_parser *parser, const char *name)
{
	const char *bare = without_negation(name);
	struct match found = { 0 };

	if (index_of(parser, name) < parser->nr_options)
		return (struct match){ &parser->options[index_of(parser, name)], false };
	if (index_of(parser, bare) < parser->nr_options)
		return (struct match){ &parser->options[index_of(parser, bare)], true };
	run_own_option(parser, name);
	refuse_if_lacking(parser, "--", name);
	refuse_if_lacking(parser, "--", bare);

	for (size_t i = 0; *bare && i < parser->nr_options; i++) {
		const struct cli_option *option = &parser->options[i];
		bool negated = !starts_with(option->long_name, name);

		if (negated && !starts_with(option->long_name, bare))
			continue;
		if (found.option)
			refuse(parser, "--%s starts both --%s and --%s; type more of it", name,
			       found.option->long_name, option->long_name);
		found = (struct match){ option, negated };
	}
	if (!found.option)
		refuse(parser, "there is no option --%s", name);
	return found;
}

static const struct cli_option *find_short(const struct option_parser *parser, char letter)
{
	for (size_t i = 0; i < parser->nr_options; i++) {
		if (parser->options[i].short_name == letter)
			return &parser->options[i];
	}
	if (letter == 'h')
		run_own_option(parser, "help");
	refuse_if_lacking(parser, "-", (char[]){ letter, '\0' });
	refuse(parser, "there is no option -%c", letter);
}

static bool takes_next_word(const struct cli_option *option, const struct words *words)
{
	if (!option->value_name || words->next == words->end)
		return false;
	return !option->value_is_optional || (option->value_may_follow && **words->next != '-');
}

/* `value` is the one attached to the option, or NULL. */
static void apply(struct option_parser *parser, struct match match, const char *value,
		  struct words *words)
{
	const struct cli_option *option = match.option;
	struct error error;

	parser->given[option - parser->options] = true;
	if (value && (match.negated || !option->value_name))
		refuse(parser, "--%s%s cannot be given a value", match.negated ? NEGATION : "",
		       option->long_name);
	if (match.negated) {
		if (!option->unset)
			refuse(parser, "--%s has no --no- form", option->long_name);
		option->unset(option->target);
		return;
	}
	if (!value && takes_next_word(option, words))
		value = *words->next++;
	if (!value && option->value_name && !option->value_is_optional)
		refuse(parser, "--%s needs a value", option->long_name);
	if (option->set(option->target, value, &error))
		refuse(parser, "--%s: %s", option->long_name, error.message);
}

static void read_long(struct option_parser *parser, const char *word, struct words *words)
{
	const char *equals = strchrnul(word, '=');
	char *name __autofree = xstrndup(word, equals - word);

	apply(parser, find_long(parser, name), *equals ? equals + 1 : NULL, words);
}

static void read_short(struct option_parser *parser, const char *letters, struct words *words)
{
	/* "-stdio" would otherwise be read as -s with the value "tdio". */
	if (strlen(letters) > strlen("sym") && index_of(parser, letters) < parser->nr_options)
		refuse(parser, "a long option starts with two dashes: --%s", letters);
	while (*letters) {
		struct match match = { find_short(parser, *letters++), false };
		bool has_value = match.option->value_name && *letters;

		apply(parser, match, has_value ? letters : NULL, words);
		if (has_value)
			return;
	}
}

static int apply_setting(const struct cli_option *option, const char *value, struct error *error)
{
	bool is_on;

	if (option->value_name)
		return option->set(option->target, value, error);
	if (!parse_bool(value, &is_on))
		return error__set(error, "'%s' is not true or false", value);
	if (is_on)
		return option->set(option->target, NULL, error);
	if (option->unset)
		option->unset(option->target);
	return 0;
}

static void apply_config(const struct option_parser *parser)
{
	char *pairs __autofree = xstrdup(parser->config_keys);

	for (char *rest = pairs, *name; (name = strsep(&rest, " "));) {
		const struct config_entry *entry = config__find(parser->config, strsep(&name, "="));
		struct error error;

		if (!name || option_parser__given(parser, name) || !entry)
			continue;
		if (apply_setting(&parser->options[index_of(parser, name)], entry->value, &error))
			message__warning("%s: skipped; %s: %s", entry->origin, entry->key,
					 error.message);
	}
}

int option_parser__parse(struct option_parser *parser, int argc, char **argv)
{
	struct words words = { argv + 1, argv + argc };
	bool options_ended = false;

	while (words.next < words.end) {
		char *word = *words.next++;

		if (options_ended || word[0] != '-' || !word[1]) {
			if (parser->nr_arguments == parser->max_arguments)
				refuse(parser, "unexpected argument '%s'", word);
			argv[parser->nr_arguments++] = word;
			options_ended |= parser->stop_at_argument;
		} else if (!strcmp(word, "--")) {
			options_ended = true;
		} else if (word[1] == '-') {
			read_long(parser, word + strlen("--"), &words);
		} else {
			read_short(parser, word + strlen("-"), &words);
		}
	}
	argv[parser->nr_arguments] = NULL;
	if (parser->config_keys)
		apply_config(parser);
	return parser->nr_arguments;
}
