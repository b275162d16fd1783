// SPDX-License-Identifier: GPL-2.0-only
/* perf top: a live profile by data type. With no such key, it is the distribution's perf top. */
#include <string.h>

#include "builtin.h"
#include "cmd/top.h"

#define DEFAULT_DELAY 2
#define SHORTEST_DELAY 0.05
#define LONGEST_DELAY 86400
#define DEFAULT_ROWS 20
/* The recorder passes on each sample at once, which costs more than it does in batches. */
#define DEFAULT_FREQUENCY "1000"

#define LACKING                                                                                    \
	"-b,--branch-any -D,--dump-symtab -f,--count-filter -j,--branch-filter --addr2line "       \
	"--addr2line-style --all-cgroups --branch-history --force --group --group-sort-idx "       \
	"--ignore-callees --ignore-vmlinux --namespaces --objdump --overwrite --percentage "       \
	"--pfm-events --raw-trace --show-on-off-events --stitch-lbr --switch-off --switch-on "     \
	"--sym-annotate"

/* An option that goes to `perf record` as it is. */
struct passed_option {
	char letter;
	const char *flag, *value_name, *help;
	struct string_list *arguments;
};

static const struct passed_option passed_options[] = {
	{ 'a', "--all-cpus", NULL, "watch the whole machine (default)", NULL },
	{ 'p', "--pid", "pid[,pid...]", "watch these processes", NULL },
	{ 't', "--tid", "tid[,tid...]", "watch these threads", NULL },
	{ 'u', "--uid", "user", "watch this user's processes", NULL },
	{ 'C', "--cpu", "cpu", "watch these CPUs: 0,2-5", NULL },
	{ 'G', "--cgroup", "name", "watch this control group; give -e first", NULL },
	{ 'i', "--no-inherit", NULL, "leave out the threads that start later", NULL },
	{ 'e', "--event", "event", "what to sample, as in perf record", NULL },
	{ 'F', "--freq", "hz", "samples a second (default: " DEFAULT_FREQUENCY ")", NULL },
	{ 'c', "--count", "n", "one sample for so many events", NULL },
	{ 'm', "--mmap-pages", "n", "the size of the kernel's buffers", NULL },
	{ 0, "--filter", "filter", "for the event before it, as in perf record", NULL },
	{ 'r', "--realtime", "n", "run the recorder at this real-time priority", NULL },
	{ 0, "--proc-map-timeout", "ms", "how long to read each process's mappings", NULL },
	{ 0, "--num-thread-synthesize", "n", "threads that read them", NULL },
	{ 0, "--no-bpf-event", NULL, "do not name BPF programs", NULL },
};

static int pass_on(void *target, const char *text, struct error *error __maybe_unused)
{
	const struct passed_option *option = target;

	vec__push(option->arguments, option->flag);
	if (text)
		vec__push(option->arguments, text);
	return 0;
}

static int set_delay(void *target, const char *text, struct error *error)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= SHORTEST_DELAY && seconds <= LONGEST_DELAY))
		return error__set(error, "'%s' is not a number of seconds from %g to %d", text,
				  SHORTEST_DELAY, LONGEST_DELAY);
	*(double *)target = seconds;
	return 0;
}

/* "dwarf,4096,flat,5": the way to record and its size come first, and then how to draw. */
static int set_call_graph(void *target, const char *text, struct error *error)
{
	static const char *const methods[] = { "fp", "dwarf", "lbr" };
	struct top_command *command = target;
	size_t word = strcspn(text, ","), length = 0;

	for (size_t i = 0; i < ARRAY_SIZE(methods); i++) {
		if (strlen(methods[i]) == word && !strncmp(methods[i], text, word))
			length = word;
	}
	if (length && text[length]) {
		size_t digits = strspn(text + length + 1, "0123456789");

		if (digits && text[length + 1 + digits] != '.')
			length += 1 + digits;
	}
	free(command->chain_method);
	command->chain_method = length ? xstrndup(text, length) : NULL;
	command->has_call_chains = true;
	return call_graph_options__parse(&command->report.style.call_graph, text + length, error);
}

/* `passed` gets a copy of passed_options, and must outlive the parsing. */
static void add_options(struct top_command *command, struct perf_context *context,
			struct option_parser *parser, struct passed_option *passed)
{
	static const char *const only_for_files[] = { "input",	 "force",   "time", "itrace",
						      "explain", "modules", NULL };
	const struct cli_option options[] = {
		OPT_BOOL('g', "callers", &command->has_call_chains,
			 "record call chains, by frame pointers"),
		OPT_CALLBACK(
			0, "call-graph", command, "[fp|dwarf|lbr[,size]][,style...]",
			"record call chains in this way, and draw them as with -g of perf report",
			set_call_graph),
		OPT_BOOL('K', "hide_kernel_symbols", &command->hides_kernel,
			 "hide the kernel's samples"),
		OPT_BOOL('U', "hide_user_symbols", &command->hides_user,
			 "hide all but the kernel's samples"),
		OPT_CALLBACK('d', "delay", &command->delay, "seconds",
			     "the time between refreshes (default: 2)", set_delay),
		OPT_BOOL('z', "zero", &command->zero,
			 "show only the samples since the last refresh"),
		OPT_UINT('E', "entries", &command->report.style.max_rows, "n",
			 "the rows to print as text (default: 20)"),
		OPT_UINT(0, "jobs", &command->report.profile.request.nr_threads, "n",
			 "threads that find data types (default: 1)"),
	};

	report_command__add_shared_options(&command->report, context, parser);
	option_parser__remove(parser, only_for_files);
	option_parser__add(parser, options, ARRAY_SIZE(options));
	for (size_t i = 0; i < ARRAY_SIZE(passed_options); i++) {
		const struct cli_option option = OPT_CALLBACK(
			passed_options[i].letter, passed_options[i].flag + strlen("--"), &passed[i],
			passed_options[i].value_name, passed_options[i].help, pass_on);

		passed[i] = passed_options[i];
		passed[i].arguments = &command->record_arguments;
		option_parser__add(parser, &option, 1);
	}
}

static void add_default_arguments(struct top_command *command, const struct option_parser *parser)
{
	static const char *const targets[] = { "all-cpus", "pid", "tid", "uid", "cpu", NULL };
	static const char *const rates[] = { "freq", "count", NULL };
	struct string_list *arguments = &command->record_arguments;

	vec__push(arguments, "--no-buffering");
	if (!option_parser__first_given(parser, targets))
		vec__push(arguments, "--all-cpus");
	if (!option_parser__first_given(parser, rates))
		vec__push(arguments, "--freq=" DEFAULT_FREQUENCY);
	if (command->chain_method) {
		vec__push(arguments, "--call-graph");
		vec__push(arguments, command->chain_method);
	} else if (command->has_call_chains) {
		vec__push(arguments, "-g");
	}
}

/* Whether a word has the name of a key of data types in it, as "-stype" and "sym,typeoff" do. */
static bool names_data_key(const char *word)
{
	for (size_t i = 0; sort_key__at(i); i++) {
		if (sort_key__at(i)->details & PROFILE_TYPES && strstr(word, sort_key__at(i)->name))
			return true;
	}
	return false;
}

static bool gives_keys(const char *word)
{
	bool is_short = word[0] == '-' && word[1] != '-';

	return is_short ? !!strchr(word, 's') :
			  !strncmp(word, "--so", strlen("--so")) ||
				  !strncmp(word, "--fi", strlen("--fi"));
}

/* It must be known before parsing, since the distribution's top has options that ours refuses. */
static bool is_ours(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "-h") || !strcmp(argv[i], "--help") ||
		    !strcmp(argv[i], "--list-opts"))
			return true;
		if (gives_keys(argv[i]) &&
		    (names_data_key(argv[i]) || (i + 1 < argc && names_data_key(argv[i + 1]))))
			return true;
	}
	return false;
}

static int settle(struct top_command *command, const struct perf_context *context,
		  const struct option_parser *parser)
{
	static const char *const text_flags[] = { "stdio", "entries", "column-widths", NULL };
	struct report_command *report = &command->report;
	struct call_graph_options *graph = &report->style.call_graph;

	if (option_parser__given(parser, "max-stack") && !command->has_call_chains)
		return message__usage("--max-stack needs call chains; add -g");
	if (command->hides_kernel && command->hides_user)
		return message__usage("-K and -U together would hide every sample");
	if (graph->order == CALL_ORDER_DEFAULT)
		graph->order = report->format.children ? CALL_ORDER_CALLER : CALL_ORDER_CALLEE;
	if (!command->has_call_chains)
		graph->style = CALL_GRAPH_NONE;
	report->view.chains_start_at_callee = graph->order == CALL_ORDER_CALLEE;
	return report_command__check_max_stack(report, parser) ?:
		       report_command__choose_interface(report, context, parser, "tui.top",
							text_flags);
}

int cmd_top(struct perf_context *context, int argc, char **argv)
{
	struct option_parser parser = { .usage = "perf top -s <keys> [<options>]",
					.lacking = LACKING };
	struct passed_option passed[ARRAY_SIZE(passed_options)];
	struct top_command command = {
		.report.profile.request.nr_threads = 1,
		.report.format.default_sort = "dso,symbol",
		.report.style = { .call_graph = CALL_GRAPH_DEFAULTS, .max_rows = DEFAULT_ROWS },
		.report.skip_empty = true,
		.delay = DEFAULT_DELAY,
	};
	int status;

	if (!is_ours(argc, argv))
		return hand_over_to_system_perf(context);
	add_options(&command, context, &parser, passed);
	option_parser__parse(&parser, argc, argv);
	add_default_arguments(&command, &parser);
	status = settle(&command, context, &parser) ?: top_command__run(&command, context);
	vec__deinit(&command.record_arguments);
	free(command.chain_method);
	report_command__deinit(&command.report);
	return status;
}
