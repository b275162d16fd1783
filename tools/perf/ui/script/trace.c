// SPDX-License-Identifier: GPL-2.0-only
#include "ui/script/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define NSEC_PER_SEC 1000000000
#define CALL_TRACE_FIELDS "-ip,-addr,-event,-period,+callindent"
#define CALL_TRACE_DSO_WIDTH 50

static int set_itrace(void *target, const char *text, struct error *error)
{
	struct script_trace *trace = target;

	trace->skips_aux = false;
	return itrace_options__parse(&trace->itrace, text, ITRACE_FOR_SCRIPT, error);
}

static void clear_itrace(void *target)
{
	((struct script_trace *)target)->skips_aux = true;
}

/* An option that stands for --itrace, -F and --ns together. */
static int set_view(struct script_trace *trace, const char *letters, const char *fields,
		    struct error *error)
{
	trace->style->shows_nanoseconds = true;
	return set_itrace(trace, letters, error) ?:
		       field_choice__parse(&trace->style->fields, fields, error);
}

static int set_call_trace(void *target, const char *text __maybe_unused, struct error *error)
{
	((struct script_trace *)target)->style->dso_width = CALL_TRACE_DSO_WIDTH;
	return set_view(target, "ce", CALL_TRACE_FIELDS, error);
}

static int set_call_ret_trace(void *target, const char *text __maybe_unused, struct error *error)
{
	return set_view(target, "cre", CALL_TRACE_FIELDS ",+flags", error);
}

static int set_insn_trace(void *target, const char *text, struct error *error)
{
	bool is_raw = !text || !strcmp(text, "raw");

	if (!is_raw && strcmp(text, "disasm") != 0)
		return error__set(error, "'%s' is not raw or disasm", text);
	return set_view(target, "i0nse", is_raw ? "+insn,-event,-period" : "+disasm,-event,-period",
			error);
}

static void print_error(void *context, const struct trace_error *error)
{
	((struct script_trace *)context)->nr_errors++;
	printf(" instruction trace error type 1 time %" PRIu64, error->time / NSEC_PER_SEC);
	if (error->time)
		printf(".%09" PRIu64, error->time % NSEC_PER_SEC);
	printf(" cpu %d pid %d tid %d ip %#" PRIx64 " code %u: %s\n", error->cpu, error->pid,
	       error->tid, error->ip, error->code, error->message);
}

void script_trace__init(struct script_trace *trace, struct script_style *style,
			struct option_parser *parser)
{
	const struct cli_option options[] = {
		OPT_CALLBACK(
			0, "itrace", trace, "opts",
			"what to make of a hardware trace: i[period] instructions, b branches, c calls, r returns, e errors, g[n] call chains, l[n] last branches (default: ce); --no-itrace leaves it undecoded",
			set_itrace, .unset = clear_itrace, .value_is_optional = true),
		OPT_CALLBACK(0, "call-trace", trace, NULL,
			     "show a trace's calls, indented by depth", set_call_trace),
		OPT_CALLBACK(0, "call-ret-trace", trace, NULL, "show a trace's calls and returns",
			     set_call_ret_trace),
		OPT_CALLBACK(0, "insn-trace", trace, "raw|disasm", "show a trace's instructions",
			     set_insn_trace, .value_is_optional = true),
		OPT_STRING(0, "graph-function", &trace->graph_functions, "symbol[,symbol...]",
			   "only show these functions of a trace, and what they call"),
		OPT_BOOL(
			0, "stitch-lbr", &trace->itrace.stitch_lbr,
			"lengthen LBR call stacks with the calls of each thread's earlier samples"),
	};
	struct error ignored;

	*trace = (struct script_trace){ .itrace = { .report_error = print_error, .context = trace },
					.style = style };
	set_itrace(trace, NULL, &ignored); /* the defaults */
	option_parser__add(parser, options, ARRAY_SIZE(options));
}

void script_trace__deinit(struct script_trace *trace)
{
	u64map__deinit(&trace->graph_depths);
}

void script_trace__settle(struct script_trace *trace)
{
	trace->itrace.needs_depth =
		trace->graph_functions ||
		(trace->style->fields.kinds[KIND_HARDWARE].added & FIELD(CALLINDENT));
}

static bool is_listed(const char *list, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = list; (at = strstr(at, name)); at++) {
		if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
			return true;
	}
	return false;
}

static bool enters_graph_function(const struct script_trace *trace, const struct sample *sample)
{
	bool is_branch = event__is_branches(sample->event);
	struct location location = place__locate(
		is_branch ? thread__place_any(sample->thread, sample->addr) : sample->place);
	const char *name = location__symbol_name(&location);

	if (!name || !*name || (is_branch && location.address != location.symbol->address))
		return false;
	return is_listed(trace->graph_functions, name);
}

bool script_trace__follows(struct script_trace *trace, const struct sample *sample)
{
	if (!trace->graph_functions)
		return true;

	const u64 outside = UINT64_MAX;
	u64 key = sample->thread->tid ? sample->thread->index : BIT(32) | (u32)sample->cpu;
	u64 inside = u64map__get(&trace->graph_depths, key) ?: outside;
	u64 depth = (u64)sample->stack_depth + 1;
	u32 flags = event__is_branches(sample->event) ? sample->flags : 0;

	if (!sample->event->is_synthesized)
		return inside != outside;
	/* A call's depth is its callee's. */
	if (depth < inside || (depth == inside && (flags & (SAMPLE_CALL | SAMPLE_ASYNC))))
		inside = enters_graph_function(trace, sample) ? depth : outside;
	u64map__set(&trace->graph_depths, key,
		    depth == inside && (flags & SAMPLE_RETURN) ? outside : inside);
	trace->graph_matched |= inside != outside;
	return inside != outside;
}
