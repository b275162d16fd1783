// SPDX-License-Identifier: GPL-2.0-only
/* perf compare: whether a new command is faster than an old one, and in which data. */
#include <string.h>

#include "builtin.h"
#include "cmd/compare.h"

#define DEFAULT_RECORDINGS 3
#define MOST_RECORDINGS 100
#define DEFAULT_ROWS 10

static void add_options(struct compare_command *command, struct perf_context *context,
			struct option_parser *parser)
{
	static const char *const only_for_files[] = { "force",	 "time",    "itrace",
						      "explain", "pid",	    "tid",
						      "cpu",	 "modules", "demangle-kernel",
						      NULL };
	struct benchmark *benchmark = &command->benchmark;
	const struct cli_option options[] = {
		OPT_UINT('r', "runs", &benchmark->nr_pairs, "n",
			 "pairs of runs to time (default: 10, and more if they are short)"),
		OPT_UINT('w', "warmup", &benchmark->nr_warmups, "n",
			 "pairs to run first, untimed (default: 1)"),
		OPT_STRINGS('p', "prepare", &benchmark->prepare, "command",
			    "run this before each run; give it twice, for old and new"),
		OPT_STRING(0, "input", &benchmark->input, "file",
			   "the commands' standard input (default: none)"),
		OPT_BOOL('N', "direct", &benchmark->no_shell,
			 "use no shell: split each command at its spaces"),
		OPT_BOOL('i', "ignore-failure", &benchmark->ignores_failure,
			 "time a command whatever its exit status"),
		OPT_BOOL(0, "show-output", &benchmark->shows_output,
			 "pass what the timed commands print to standard error"),
		OPT_BOOL(0, "profile", &command->profiles,
			 "then record both, to see where the time moved (default)"),
		OPT_UINT(0, "recordings", &command->nr_recordings, "n",
			 "runs of each to record (default: 3)"),
		OPT_STRING('e', "event", &command->event, "event",
			   "what to record (default: cpu-clock:u)"),
		OPT_STRING('s', "sort", &command->sort, "key[,key2...]",
			   "what tells rows apart (default: one table of fields, one of owners)"),
		OPT_UINT('E', "entries", &command->max_rows, "n",
			 "the rows of each table; 0 is all (default: 10)"),
		OPT_BOOL(0, "json", &command->json, "print the result as JSON"),
	};

	profile_command__add_options(&command->profile, context, parser);
	option_parser__remove(parser, only_for_files);
	option_parser__add(parser, options, ARRAY_SIZE(options));
}

static bool has_blank(const char *const *commands, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!commands[i][strspn(commands[i], " \t\n")])
			return true;
	}
	return false;
}

static int check(const struct compare_command *command, const struct option_parser *parser)
{
	static const char *const of_profile[] = { "recordings", "event", "sort",    "entries",
						  "comms",	"dsos",	 "symbols", NULL };
	const char *profile_flag = option_parser__first_given(parser, of_profile);
	const struct benchmark *benchmark = &command->benchmark;

	if (parser->nr_arguments != NR_SIDES)
		return message__usage(
			"give two commands, each in quotes if it has arguments: perf compare './old input' './new input'");
	if (has_blank(benchmark->commands, NR_SIDES) ||
	    has_blank(benchmark->prepare.items, benchmark->prepare.len))
		return message__usage("a command is empty");
	if (option_parser__given(parser, "runs") && benchmark->nr_pairs < 2)
		return message__usage("--runs must be at least 2, since one pair shows no noise");
	if (benchmark->prepare.len > NR_SIDES)
		return message__usage("give --prepare once for both commands, or once for each");
	if (!command->nr_recordings || command->nr_recordings > MOST_RECORDINGS)
		return message__usage("--recordings must be from 1 to %d; --no-profile makes none",
				      MOST_RECORDINGS);
	if (profile_flag && !command->profiles)
		return message__usage("--%s cannot be used with --no-profile", profile_flag);
	if (command->json && option_parser__given(parser, "entries"))
		return message__usage("--entries cannot be used with --json, which has every row");
	return 0;
}

int cmd_compare(struct perf_context *context, int argc, char **argv)
{
	struct option_parser parser = {
		.usage = "perf compare [<options>] <old command> <new command>",
		.max_arguments = argc
	};
	struct compare_command command = {
		.benchmark.nr_warmups = 1,
		.event = "cpu-clock:u",
		.nr_recordings = DEFAULT_RECORDINGS,
		.max_rows = DEFAULT_ROWS,
		.profiles = true,
	};
	int status;

	add_options(&command, context, &parser);
	argc = option_parser__parse(&parser, argc, argv);
	for (int side = 0; side < MIN(argc, NR_SIDES); side++)
		command.benchmark.commands[side] = argv[side];
	status = check(&command, &parser) ?: compare_command__run(&command, context);
	vec__deinit(&command.benchmark.prepare);
	profile_command__deinit(&command.profile);
	return status;
}
