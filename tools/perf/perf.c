// SPDX-License-Identifier: GPL-2.0-only
/* Reads the options that come before the command, and runs the command. */
#include <limits.h>
#include <malloc.h>
#include <string.h>

#include "builtin.h"
#include "ui/stdio/about.h"

struct main_options {
	bool help, list_commands, paginate, no_pager, has_other_debug;
	bool debug_type_profile;
	int version;
};

static int cmd_help(struct perf_context *context, int argc, char **argv);

static const struct command commands[] = {
	{ "annotate", cmd_annotate, "Show the fields of sampled types, or annotated code" },
	{ "compare", cmd_compare, "Time an old and a new command, and show where the time moved" },
	{ "diff", cmd_diff, "Compare recordings, field by field" },
	{ "help", cmd_help, "List the commands, or the options of one" },
	{ "mem", cmd_mem, "Report on sampled memory accesses" },
	{ "report", cmd_report, "Show a profile by type, field, symbol or other keys" },
	{ "script", cmd_script, "Print each sample of a recording" },
	{ "test", cmd_test, "Run the tests, or a bundled workload" },
	{ "top", cmd_top, "Watch the hot types and fields, live: top -s type,typeoff" },
	{ "version", cmd_version, "Show the version and the build options" },
	{ 0 },
};

static const struct command *find_command(const char *name)
{
	const struct command *command = commands;

	while (command->name && strcmp(command->name, name) != 0)
		command++;
	return command->name ? command : NULL;
}

static int cmd_help(struct perf_context *context, int argc, char **argv)
{
	struct option_parser parser = { .usage = "perf help [<command>]", .max_arguments = 1 };
	const struct command *command;
	char help[] = "--help";

	if (!option_parser__parse(&parser, argc, argv)) {
		about__print_commands(commands);
		return EXIT_SUCCESS;
	}
	command = find_command(argv[0]);
	if (!command)
		return hand_over_to_system_perf(context);
	return command->run(context, 2, (char *[]){ argv[0], help, NULL });
}

/* --debug NAME[=LEVEL][,...]. Other names are for the commands that we hand over. */
static int set_debug(void *target, const char *text, struct error *error __maybe_unused)
{
	struct main_options *chosen = target;
	char *settings __autofree = xstrdup(text);

	for (char *rest = settings, *level; (level = strsep(&rest, ","));) {
		if (!strcmp(strsep(&level, "="), "type-profile"))
			chosen->debug_type_profile = !level || strcmp(level, "0") != 0;
		else
			chosen->has_other_debug = true;
	}
	return 0;
}

static int run_command(struct perf_context *context, const struct main_options *chosen, int argc,
		       char **argv)
{
	const struct command *command = find_command(argv[0]);
	char *pager_key __autofree = xasprintf("pager.%s", argv[0]);

	if (!command)
		return hand_over_to_system_perf(context);
	if (chosen->has_other_debug)
		return message__usage("the only --debug variable for %s is type-profile", argv[0]);
	context->debug_type_profile = chosen->debug_type_profile;
	context->terminal.wants_pager =
		!chosen->no_pager &&
		(chosen->paginate || config__bool(&context->config, pager_key, true));
	return command->run(context, argc, argv);
}

static void add_main_options(struct option_parser *parser, struct perf_context *context,
			     struct main_options *chosen)
{
	const struct cli_option options[] = {
		OPT_BOOL('h', "help", &chosen->help, "show this help"),
		OPT_COUNT('v', "version", &chosen->version,
			  "show the version; -vv adds the build options"),
		OPT_BOOL(0, "list-cmds", &chosen->list_commands, "list the commands, for a script"),
		OPT_BOOL('p', "paginate", &chosen->paginate,
			 "use a pager on a terminal, whatever ~/.perfconfig says"),
		OPT_BOOL(0, "no-pager", &chosen->no_pager, "use no pager"),
		OPT_STRING(0, "buildid-dir", &context->buildid_dir, "dir",
			   "perf's build-id cache (default: ~/.debug)"),
		OPT_CALLBACK(0, "debug", chosen, "variable",
			     "type-profile: explain how each type was found", set_debug),
	};

	option_parser__add(parser, options, ARRAY_SIZE(options));
}

static int run(struct perf_context *context, int nr_words, char **argv)
{
	struct option_parser parser = {
		.usage = "perf [<options>] <command> [<arguments>]",
		.lacking = "--exec-path --html-path --debug-file --debugfs-dir",
		.config = &context->config,
		.config_keys = "buildid.dir=buildid-dir",
		.max_arguments = INT_MAX,
		.stop_at_argument = true,
	};
	struct main_options chosen = { 0 };
	int argc;

	add_main_options(&parser, context, &chosen);
	argc = option_parser__parse(&parser, nr_words, argv);
	context->command = context->command_line + nr_words - argc;
	/* When the distribution's perf runs us as `perf datatype`, it passes its own flag thus. */
	if (!option_parser__given(&parser, "buildid-dir") && getenv("PERF_BUILDID_DIR"))
		context->buildid_dir = getenv("PERF_BUILDID_DIR");
	if (chosen.version)
		about__print_version(chosen.version > 1);
	else if (chosen.list_commands)
		about__print_names(commands);
	if (chosen.version || chosen.list_commands)
		return EXIT_SUCCESS;
	if (chosen.help && argc)
		return cmd_help(context, 2, (char *[]){ argv[0], argv[0], NULL });
	if (!argc) {
		option_parser__print_help(&parser);
		about__print_commands(commands);
		return chosen.help ? EXIT_SUCCESS : EXIT_FAILURE;
	}
	return run_command(context, &chosen, argc, argv);
}

#define IDLE_HEAP_KEPT (2 << 20)
#define HEAP_STEP (8 << 20)
#define LARGEST_HEAP_BLOCK (128 * 1024)

int main(int argc, char **argv)
{
	struct perf_context context = { .command_line = argv };
	/* Parsing reorders the words, and a hand-over needs them as they were. */
	char **words __autofree = xcalloc(argc + 1, sizeof(*words));
	int status;

	/*
	 * glibc gives large blocks their own mappings, but raises that threshold each time one is
	 * freed. The copies that a vector outgrows would then stay in the heap. Fix the threshold.
	 */
	mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
	/* Each function's analysis frees what the next one needs, and a page fault is dear. */
	mallopt(M_TRIM_THRESHOLD, IDLE_HEAP_KEPT);
	/* A thread's heap would otherwise start small, and take a system call for each new page. */
	mallopt(M_TOP_PAD, HEAP_STEP);
	memcpy(words, argv, argc * sizeof(*words));
	config__init(&context.config);
	terminal__init(&context.terminal, &context.config);
	status = terminal__deinit(&context.terminal, run(&context, argc, words));
	config__deinit(&context.config);
	return status;
}
