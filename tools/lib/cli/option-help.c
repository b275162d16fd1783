// SPDX-License-Identifier: GPL-2.0-only
/* --help, in upstream's layout: options with a letter first, each part in alphabetical order. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "lib/cli/options.h"

#define HELP_COLUMN 26
#define HELP_GAP 2

static int compare_options(const void *left, const void *right)
{
	const struct cli_option *a = left, *b = right;

	if (!a->short_name != !b->short_name)
		return a->short_name ? -1 : 1;
	if (tolower(a->short_name) != tolower(b->short_name))
		return tolower(a->short_name) - tolower(b->short_name);
	return strcmp(a->long_name, b->long_name);
}

static void print_option(const struct cli_option *option)
{
	int width =
		option->short_name ? printf("    -%c, ", option->short_name) : printf("%8s", "");

	width += printf("--%s", option->long_name);
	if (option->value_name)
		width +=
			printf(option->value_is_optional ? "[=<%s>]" : " <%s>", option->value_name);
	if (width + HELP_GAP > HELP_COLUMN) {
		putchar('\n');
		width = 0;
	}
	printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void option_parser__print_help(const struct option_parser *parser)
{
	struct option_parser sorted = *parser;

	qsort(sorted.options, sorted.nr_options, sizeof(sorted.options[0]), compare_options);
	printf("\n Usage: %s\n\n", parser->usage);
	for (size_t i = 0; i < sorted.nr_options; i++)
		print_option(&sorted.options[i]);
	putchar('\n');
}
