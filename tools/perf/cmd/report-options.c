// SPDX-License-Identifier: GPL-2.0-only
/* The options of `perf report`. cmd/report.c acts on them. */
#include <ctype.h>
#include <math.h>
#include <regex.h>
#include <string.h>

#include "cmd/report.h"

#define MAX_COLUMN_WIDTH 4096

int option__set_percentage(void *target, const char *text, struct error *error)
{
	if (strcmp(text, "relative") != 0 && strcmp(text, "absolute") != 0)
		return error__set(error, "'%s' is not relative or absolute", text);
	*(bool *)target = !strcmp(text, "relative");
	return 0;
}

int option__set_separator(void *target, const char *text, struct error *error)
{
	if (!*text || *text == '.')
		return error__set(
			error,
			"it may not be empty or begin with '.', which stands for it in names");
	*(const char **)target = text;
	return 0;
}

static int set_column_widths(void *target, const char *text, struct error *error)
{
	unsigned int *widths = target;
	const char *next = text;

	for (size_t i = 0; i < REPORT_MAX_COLUMNS && isdigit((u8)*next); i++) {
		char *end;
		unsigned long width = strtoul(next, &end, 10);

		if (width > MAX_COLUMN_WIDTH || (*end && *end != ','))
			break;
		widths[i] = width;
		if (!*end)
			return 0;
		next = end + 1;
	}
	return error__set(error, "'%s' is not a list of widths from 0 to %d", text,
			  MAX_COLUMN_WIDTH);
}

static int set_parent_pattern(void *target, const char *text, struct error *error)
{
	regex_t pattern;
	int failure = regcomp(&pattern, text, REG_EXTENDED | REG_NOSUB);
	char cause[sizeof(error->message) / 2];

	if (failure) {
		regerror(failure, &pattern, cause, sizeof(cause));
		return error__set(error, "'%s' is no extended regular expression: %s", text, cause);
	}
	regfree(&pattern);
	*(const char **)target = text;
	return 0;
}

static int set_time_quantum(void *target, const char *text, struct error *error)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	char *unit;
	double length = strtod(text, &unit);

	unit += strspn(unit, " ");
	for (size_t i = 0; i < ARRAY_SIZE(units); i++, length *= 1000) {
		if (!strcmp(unit, units[i]) && length >= 1 && length < (double)INT64_MAX) {
			*(u64 *)target = llround(length);
			return 0;
		}
	}
	return error__set(error, "'%s' is not a time such as 10ms; the units are ns, us, ms and s",
			  text);
}

/* The help of --sort, which lists the table of keys and so cannot fall behind it. */
static const char *describe_keys(struct textbuf *text)
{
	textbuf__add(text, "what tells rows apart:");
	for (size_t i = 0; sort_key__at(i); i++)
		textbuf__printf(text, " %s", sort_key__at(i)->name);
	return textbuf__text(text);
}

void report_command__add_shared_options(struct report_command *command,
					struct perf_context *context, struct option_parser *parser)
{
	const struct cli_option options[] = {
		OPT_STRING('s', "sort", &command->format.sort, "key[,key2...]",
			   describe_keys(&command->sort_help)),
		OPT_STRING(
			0, "fields", &command->format.fields, "key[,keys...]",
			"the columns: any sort key, and overhead overhead_sys overhead_us overhead_children sample period weight1 weight2 weight3 op cache memory snoop dtlb"),
		OPT_BOOL('H', "hierarchy", &command->format.hierarchy,
			 "nest the rows, one level for each key"),
		OPT_PERCENT(0, "percent-limit", &command->view.percent_limit,
			    "hide rows with a smaller share"),
		OPT_BOOL('n', "show-nr-samples", &command->format.show_samples,
			 "add each row's count of samples"),
		OPT_BOOL(0, "show-total-period", &command->format.show_period,
			 "add each row's count of events"),
		OPT_BOOL(0, "show-cpu-utilization", &command->format.show_cpu_modes,
			 "split each share into kernel and user"),
		OPT_CALLBACK('w', "column-widths", command->style.column_widths, "width[,width...]",
			     "cut or pad the columns to these widths", set_column_widths),
		OPT_BOOL(
			0, "children", &command->format.children,
			"also count each sample for its callers (default in a report without data type keys or -H)"),
		OPT_UINT(0, "max-stack", &command->profile.request.max_stack, "n",
			 "frames to read of each call chain (default: 127)"),
		OPT_BOOL(0, "stdio", &command->stdio, "print text, even on a terminal"),
	};

	profile_command__add_options(&command->profile, context, parser);
	command->profile.inlined = INLINE_UNWOUND;
	option_parser__add(parser, options, ARRAY_SIZE(options));
	code_options__init(&command->code, &context->config);
	code_options__add(&command->code, parser);
}

int report_command__check_max_stack(const struct report_command *command,
				    const struct option_parser *parser)
{
	unsigned int max_stack = command->profile.request.max_stack;

	if (option_parser__given(parser, "max-stack") &&
	    (!max_stack || max_stack > MAX_STACK_LIMIT))
		return message__usage("--max-stack must be from 1 to %d", MAX_STACK_LIMIT);
	return 0;
}

static void add_row_options(struct report_command *command, struct option_parser *parser)
{
	struct profile_request *request = &command->profile.request;
	const struct cli_option options[] = {
		OPT_CALLBACK(0, "parent", &command->profile.parent_pattern, "regex",
			     "the callers that the key parent looks for; adds that key",
			     set_parent_pattern),
		OPT_BOOL(0, "exclude-other", &command->excludes_other,
			 "hide the samples that have no such caller"),
		OPT_STRING(0, "symbol-filter", &command->symbol_part, "text",
			   "keep the functions that have this in their names"),
		OPT_UINT(0, "socket-filter", &command->socket, "n",
			 "keep the samples of this socket's CPUs"),
		OPT_CALLBACK(0, "time-quantum", &request->time_quantum, "time",
			     "the length of each slice of the key time (default: 100ms)",
			     set_time_quantum),
		OPT_BOOL(0, "full-source-path", &command->profile.full_source_path,
			 "keep the folders in srcline and srcfile"),
		OPT_BOOL(0, "ns", &command->view.nanoseconds,
			 "give the key time to the nanosecond"),
		OPT_BOOL('U', "hide-unresolved", &request->hide_unresolved,
			 "drop samples in code with no name"),
		OPT_PERCENTAGE(&command->view.relative),
		OPT_BOOL(0, "group", &command->group, "put the events of a group side by side"),
		OPT_UINT(0, "group-sort-idx", &command->view.sort_slot, "n",
			 "which event of a group orders the rows; the first is 0"),
		OPT_BOOL(0, "skip-empty", &command->skip_empty,
			 "leave out events with no samples (default)"),
		OPT_ALWAYS_OFF('b', "branch-stack", "always off: rows are samples, not branches"),
		OPT_INLINE(&command->profile.inlined),
		OPT_BOOL(0, "mem-mode", &request->weigh_by_latency,
			 "weigh memory samples by their latency"),
	};

	option_parser__add(parser, options, ARRAY_SIZE(options));
}

static void add_call_graph_options(struct report_command *command, struct option_parser *parser)
{
	const struct cli_option options[] = {
		OPT_CALLBACK(
			'g', "call-graph", &command->call_graph,
			"style,percent[,most],order,key,value",
			"how callers are shown: graph|fractal|flat|folded|none, caller|callee, function|address|srcline, percent|period|count (default: graph,0.5,caller,function,percent)",
			option__set_string, .value_is_optional = true, .value_may_follow = true),
		OPT_BOOL('G', "inverted", &command->inverted,
			 "start call graphs at the outermost caller"),
		OPT_BOOL(
			0, "stitch-lbr", &command->profile.request.itrace.stitch_lbr,
			"lengthen LBR call stacks with the calls of each thread's earlier samples"),
		OPT_BOOL(0, "branch-history", &command->profile.request.itrace.branch_history,
			 "show the jumps that led to each sample as its callers"),
	};

	option_parser__add(parser, options, ARRAY_SIZE(options));
}

static void add_output_options(struct report_command *command, struct terminal *terminal,
			       struct option_parser *parser)
{
	const struct cli_option options[] = {
		OPT_STDIO_COLOR(terminal),
		OPT_BOOL(0, "json", &command->json, "print the rows as JSON"),
		OPT_STRING(0, "pprof", &command->pprof, "file",
			   "write a pprof profile whose leaf frames are the type and the field"),
		OPT_SEPARATOR('t', &command->style.table.separator),
		OPT_BOOL(0, "header", &command->style.shows_recording_header,
			 "start with how and where it was recorded"),
		OPT_BOOL(0, "header-only", &command->summary.header_only,
			 "print how and where it was recorded, and stop"),
		OPT_BOOL(0, "tasks", &command->summary.tasks,
			 "print the threads as a family tree, and stop"),
		OPT_BOOL(0, "mmaps", &command->summary.mmaps,
			 "like --tasks, with each process's mappings"),
		OPT_BOOL(0, "stats", &command->summary.stats,
			 "count the records of each kind, and stop"),
	};

	option_parser__add(parser, options, ARRAY_SIZE(options));
}

/* Each of these keys holds one word of -g. */
static void read_call_graph_config(struct call_graph_options *options, const struct config *config)
{
	static const char *const keys[] = { "call-graph.print-type", "call-graph.order",
					    "call-graph.sort-key", "call-graph.threshold",
					    "call-graph.print-limit" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const struct config_entry *entry = config__find(config, keys[i]);
		bool is_limit = i == ARRAY_SIZE(keys) - 1;
		struct error error;

		if (entry &&
		    (is_limit ? option__set_uint(&options->print_limit, entry->value, &error) :
				call_graph_options__parse(options, entry->value, &error)))
			message__warning("%s: skipped; %s: %s", entry->origin, entry->key,
					 error.message);
	}
}

void report_command__init(struct report_command *command, struct perf_context *context,
			  struct option_parser *parser)
{
	*command = (struct report_command){
		.format.children = true,
		.style.call_graph = CALL_GRAPH_DEFAULTS,
		.socket = ANY_SOCKET,
		.group = true,
		.skip_empty = true,
	};
	read_call_graph_config(&command->style.call_graph, &context->config);
	parser->lacking = REPORT_LACKING;
	parser->config = &context->config;
	parser->config_keys = "report.sort_order=sort " REPORT_CONFIG_KEYS;
	report_command__add_shared_options(command, context, parser);
	add_row_options(command, parser);
	add_call_graph_options(command, parser);
	add_output_options(command, &context->terminal, parser);
}

void report_command__deinit(struct report_command *command)
{
	textbuf__deinit(&command->sort_help);
	textbuf__deinit(&command->sort_with_parent);
	profile_command__deinit(&command->profile);
}
