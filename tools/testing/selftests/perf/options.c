// SPDX-License-Identifier: GPL-2.0-only
#include "unit-test.h"

#include "lib/cli/options.h"

#define MAX_WORDS 16

struct parsed {
	bool group, children, group_was_given;
	int verbose;
	unsigned int jobs;
	double limit;
	const char *input, *type, *graph;
	char line[256];
	char *arguments[MAX_WORDS];
	int nr_arguments;
};

static void parse(struct parsed *parsed, const char *line, const struct config *config)
{
	struct option_parser parser = {
		.max_arguments = MAX_WORDS,
		.config = config,
		.config_keys = config ? "report.group=group report.limit=percent-limit" : NULL,
	};
	const struct cli_option options[] = {
		OPT_BOOL('G', "group", &parsed->group, ""),
		OPT_BOOL(0, "children", &parsed->children, ""),
		OPT_COUNT('v', "verbose", &parsed->verbose, ""),
		OPT_UINT('j', "jobs", &parsed->jobs, "n", ""),
		OPT_PERCENT(0, "percent-limit", &parsed->limit, ""),
		OPT_STRING('i', "input", &parsed->input, "file", ""),
		OPT_OPTIONAL_STRING(0, "data-type", &parsed->type, "name", ""),
		OPT_CALLBACK('g', "call-graph", &parsed->graph, "mode", "", option__set_string,
			     .value_is_optional = true, .value_may_follow = true),
	};
	char *rest = parsed->line;
	int count = 0;

	*parsed = (struct parsed){ .children = true };
	snprintf(parsed->line, sizeof(parsed->line), "report %s", line);
	while (rest)
		parsed->arguments[count++] = strsep(&rest, " ");
	option_parser__add(&parser, options, ARRAY_SIZE(options));
	parsed->nr_arguments = option_parser__parse(&parser, count, parsed->arguments);
	parsed->group_was_given = option_parser__given(&parser, "group");
}

TEST(letters_combine_and_the_last_takes_a_value)
{
	struct parsed parsed;

	parse(&parsed, "-vGvia.data -j 010", NULL);
	EXPECT_EQ(2, parsed.verbose);
	EXPECT_TRUE(parsed.group && parsed.group_was_given);
	EXPECT_STREQ("a.data", parsed.input);
	EXPECT_EQ(10, parsed.jobs);
}

TEST(names_may_be_shortened_or_negated)
{
	struct parsed parsed;

	parse(&parsed, "--inp - --percent=2.5 --no-child", NULL);
	EXPECT_STREQ("-", parsed.input);
	EXPECT_TRUE(parsed.limit == 2.5);
	EXPECT_FALSE(parsed.children || parsed.group_was_given);
}

TEST(an_optional_value_is_attached_unless_it_may_follow)
{
	struct parsed parsed;

	parse(&parsed, "--data-type main -g caller", NULL);
	EXPECT_STREQ("", parsed.type);
	EXPECT_STREQ("caller", parsed.graph);
	ASSERT_EQ(1, parsed.nr_arguments);
	EXPECT_STREQ("main", parsed.arguments[0]);

	parse(&parsed, "--data-type=node -g -v", NULL);
	EXPECT_STREQ("node", parsed.type);
	EXPECT_STREQ("", parsed.graph);
	EXPECT_EQ(1, parsed.verbose);
}

TEST(two_dashes_end_the_options)
{
	struct parsed parsed;

	parse(&parsed, "old -v -- -v", NULL);
	EXPECT_EQ(1, parsed.verbose);
	ASSERT_EQ(2, parsed.nr_arguments);
	EXPECT_STREQ("-v", parsed.arguments[1]);
}

TEST(the_command_line_beats_the_config_file)
{
	FILE *file = fopen("perfconfig", "w");
	struct parsed parsed;
	struct config config;

	ASSERT_TRUE(file);
	fputs("# note\n[report]\n\tlimit = 1\n\tgroup\n\tlimit = 7 ; later wins\n"
	      "[other] name = \"a # b \" \n",
	      file);
	fclose(file);
	setenv("PERF_CONFIG", "perfconfig", true);
	config__init(&config);
	EXPECT_STREQ("a # b ", config__string(&config, "other.name", ""));

	parse(&parsed, "-v", &config);
	EXPECT_TRUE(parsed.group && parsed.limit == 7);
	parse(&parsed, "--no-group --percent-limit 3", &config);
	EXPECT_TRUE(!parsed.group && parsed.limit == 3);
	config__deinit(&config);
}

TEST_HARNESS_MAIN
