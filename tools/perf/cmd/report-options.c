// SPDX-License-Identifier: GPL-2.0-only
/* The options of `perf report`. cmd/report.c acts on them. */
#include <ctype.h>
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

static int demangle(void *target, const char *text __maybe_unused,
		    struct error *error __maybe_unused)
{
	*(bool *)target = false;
	return 0;
}

static void keep_mangled(void *target)
{
	*(bool *)target = true;
}

static void add_row_options(struct report_command *command, struct option_parser *parser)
{
	struct profile_request *request = &command->profile.request;
	const struct cli_option options[] = {
		OPT_STRING(
			's', "sort", &command->format.sort, "key[,key2...]",
			"sort by key(s): type typeoff typecln symoff sym dso comm pid tgid cpu srcline srcfile addr mem snoop tlb locked blocked weight local_weight ins_lat local_ins_lat p_stage_cyc local_p_stage_cyc symbol_daddr dso_daddr dcacheline"),
		OPT_STRING(
			'F', "fields", &command->format.fields, "key[,keys...]",
			"output field(s): any sort key, and overhead overhead_sys overhead_us overhead_children sample period weight1 weight2 weight3 op cache memory snoop dtlb"),
		OPT_BOOL('H', "hierarchy", &command->format.hierarchy,
			 "show entries in a hierarchy"),
		OPT_STRING('c', "comms", &request->filters.comms, "comm[,comm...]",
			   "only consider symbols in these comms"),
		OPT_STRING('S', "symbols", &request->filters.symbols, "symbol[,symbol...]",
			   "only consider these symbols"),
		OPT_BOOL('U', "hide-unresolved", &request->hide_unresolved,
			 "only display entries resolved to a symbol"),
		OPT_PERCENT(0, "percent-limit", &command->view.percent_limit,
			    "don't show entries under that percent"),
		OPT_CALLBACK(0, "percentage", &command->view.relative, "relative|absolute",
			     "how to display percentage of filtered entries",
			     option__set_percentage),
		OPT_BOOL(0, "group", &command->group, "show event group information together"),
		OPT_UINT(0, "group-sort-idx", &command->view.sort_slot, "n",
			 "sort the output by the event at the index n in group"),
		OPT_BOOL(0, "skip-empty", &command->skip_empty,
			 "do not display empty (or dummy) events (default)"),
		OPT_CALLBACK(0, "demangle", &request->keep_mangled, NULL,
			     "demangle symbols (default)", demangle, .unset = keep_mangled),
		OPT_ALWAYS_OFF('b', "branch-stack", "always off: rows are samples, not branches"),
		OPT_ALWAYS_OFF(0, "inline", "always off: inlined code counts for its caller"),
		OPT_BOOL(0, "mem-mode", &request->weigh_by_latency,
			 "memory access profile: weigh samples by their latency"),
	};

	option_parser__add(parser, options, ARRAY_SIZE(options));
}

static void add_call_graph_options(struct report_command *command, struct option_parser *parser)
{
	const struct cli_option options[] = {
		OPT_CALLBACK(
			'g', "call-graph", &command->call_graph,
			"print_type,threshold[,print_limit],order,sort_key,value",
			"display call graphs: graph|fractal|flat|folded|none, caller|callee, function|address|srcline, percent|period|count (default: graph,0.5,caller,function,percent)",
			option__set_string, .value_is_optional = true, .value_may_follow = true),
		OPT_BOOL('G', "inverted", &command->inverted,
			 "start call graphs at the outermost caller"),
		OPT_BOOL(
			0, "children", &command->format.children,
			"also count each sample for its callers (default, but for data type keys and -H)"),
		OPT_UINT(0, "max-stack", &command->profile.request.max_stack, "n",
			 "ignore call chains beyond this depth (default: 127)"),
		OPT_BOOL(
			0, "stitch-lbr", &command->profile.request.itrace.stitch_lbr,
			"lengthen LBR call stacks with the calls of each thread's earlier samples"),
		OPT_BOOL(0, "branch-history", &command->profile.request.itrace.branch_history,
			 "add the last branches taken to each call graph"),
	};

	option_parser__add(parser, options, ARRAY_SIZE(options));
}

static void add_output_options(struct report_command *command, struct terminal *terminal,
			       struct option_parser *parser)
{
	const struct cli_option options[] = {
		OPT_BOOL(0, "stdio", &command->stdio, "use the stdio interface"),
		OPT_STDIO_COLOR(terminal),
		OPT_BOOL(0, "json", &command->json, "print the rows as JSON"),
		OPT_STRING(0, "pprof", &command->pprof, "file",
			   "write a pprof profile whose leaf frames are the type and the field"),
		OPT_BOOL('n', "show-nr-samples", &command->format.show_samples,
			 "show a column with the number of samples"),
		OPT_BOOL(0, "show-total-period", &command->format.show_period,
			 "show a column with the sum of periods"),
		OPT_BOOL(0, "show-cpu-utilization", &command->format.show_cpu_modes,
			 "show sample percentage for different cpu modes"),
		OPT_CALLBACK('t', "field-separator", &command->style.table.separator, "separator",
			     "separator for columns; '.' is reserved", option__set_separator),
		OPT_CALLBACK('w', "column-widths", command->style.column_widths, "width[,width...]",
			     "don't try to adjust column width, use these fixed values",
			     set_column_widths),
		OPT_BOOL(0, "header", &command->style.shows_recording_header, "show data header"),
		OPT_BOOL(0, "header-only", &command->header_only, "show only data header"),
		OPT_BOOL(0, "stats", &command->stats, "display event stats"),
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
		.group = true,
		.skip_empty = true,
	};
	read_call_graph_config(&command->style.call_graph, &context->config);
	parser->lacking = REPORT_LACKING;
	parser->config = &context->config;
	parser->config_keys = "report.sort_order=sort " REPORT_CONFIG_KEYS;
	profile_command__add_options(&command->profile, context, parser);
	add_row_options(command, parser);
	add_call_graph_options(command, parser);
	add_output_options(command, &context->terminal, parser);
	code_options__init(&command->code, &context->config);
	code_options__add_shared(&command->code, parser);
}

void report_command__deinit(struct report_command *command)
{
	profile_command__deinit(&command->profile);
}
