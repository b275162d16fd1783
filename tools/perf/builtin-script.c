// SPDX-License-Identifier: GPL-2.0-only
/* perf script: print each sample of a recording, in time order. */
#include <string.h>

#include "builtin.h"
#include "cmd/script-fields.h"
#include "cmd/script.h"

#define LACKING                                                                                    \
	"-a,--all-cpus -d,--debug-mode -D,--dump-raw-trace -g,--gen-script -I,--show-info "        \
	"-L,--Latency -l,--list -s,--script --addr-range --addr2line --dlarg "                     \
	"--dlfilter --dump-unsorted-raw-trace --guest-code --guestkallsyms --guestmodules "        \
	"--guestmount --guestvmlinux --list-dlfilters --max-blocks --merge-callchains "            \
	"--per-event-dump --show-bpf-events --show-cgroup-events --show-kernel-path "              \
	"--show-lost-events --show-namespace-events --show-on-off-events --show-round-events "     \
	"--show-switch-events --show-text-poke-events --stop-bt --switch-off --switch-on "         \
	"--unwind-style --xed"

#define DEFAULT_MAX_STACK 127
#define CALL_TRACE_FIELDS "-ip,-addr,-event,-period,+callindent"
#define CALL_TRACE_DSO_WIDTH 50

static int set_itrace(void *target, const char *text, struct error *error)
{
	struct script *script = target;

	script->request.skip_aux = false;
	return itrace_options__parse(&script->request.itrace, text, ITRACE_FOR_SCRIPT, error);
}

static void clear_itrace(void *target)
{
	((struct script *)target)->request.skip_aux = true;
}

/* An option that stands for --itrace, -F and --ns together. */
static int set_view(struct script *script, const char *letters, const char *fields,
		    struct error *error)
{
	script->style.shows_nanoseconds = true;
	return set_itrace(script, letters, error) ?:
		       field_choice__parse(&script->style.fields, fields, error);
}

static int set_call_trace(void *target, const char *text __maybe_unused, struct error *error)
{
	((struct script *)target)->style.dso_width = CALL_TRACE_DSO_WIDTH;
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

static void add_options(struct script *script, struct option_parser *parser)
{
	struct script_style *style = &script->style;
	const struct cli_option options[] = {
		OPT_STRING('i', "input", &script->input, "file",
			   "the recording (default: perf.data)"),
		OPT_CALLBACK(
			'F', "fields", &style->fields, "[kind:]field[,field...]",
			"the fields to print, or with + and - to add and remove: comm,pid,tid,cpu,time,event,period,ip,sym,symoff,dso,addr,weight,data_src,brstack,trace,type,typeoff and more",
			field_choice__parse),
		OPT_COUNT('v', "verbose", &script->types.verbose,
			  "list every cause of unknown types and symbols"),
		OPT_BOOL('G', "hide-call-graph", &style->hides_call_chains,
			 "leave out the callers"),
		OPT_UINT(0, "max-stack", &style->max_stack, "n",
			 "print no more frames of a call chain (default: 127)"),
		OPT_INLINE(&style->inlined),
		OPT_BOOL(0, "short-names", &style->short_names,
			 "spell types as people do: std::string"),
		OPT_BOOL(0, "ns", &style->shows_nanoseconds, "give times to the nanosecond"),
		OPT_BOOL(0, "reltime", &style->time_from_start, "count time from the first sample"),
		OPT_BOOL(0, "deltatime", &style->time_from_previous,
			 "count time from the sample before"),
		OPT_BOOL(0, "full-source-path", &style->shows_full_source_path,
			 "keep the folders in the srcline field"),
		OPT_BOOL(0, "show-task-events", &script->shows_task_events,
			 "also print where threads start, change their names and end"),
		OPT_BOOL(0, "show-mmap-events", &script->shows_mmap_events,
			 "also print each mapping as it is made"),
		OPT_BOOL(0, "header", &script->shows_header,
			 "start with how and where it was recorded"),
		OPT_BOOL(0, "header-only", &script->shows_only_header,
			 "print how and where it was recorded, and stop"),
		OPT_CALLBACK(
			0, "itrace", script, "opts",
			"what to make of a hardware trace: i[period] instructions, b branches, c calls, r returns, e errors, g[n] call chains, l[n] last branches (default: ce); of Arm SPE, f L1, m last level, t TLB, a remote, M all accesses; --no-itrace leaves it undecoded",
			set_itrace, .unset = clear_itrace, .value_is_optional = true),
		OPT_CALLBACK(0, "call-trace", script, NULL,
			     "show a trace's calls, indented by depth", set_call_trace),
		OPT_CALLBACK(0, "call-ret-trace", script, NULL, "show a trace's calls and returns",
			     set_call_ret_trace),
		OPT_CALLBACK(0, "insn-trace", script, "raw|disasm", "show a trace's instructions",
			     set_insn_trace, .value_is_optional = true),
		OPT_STRING(0, "graph-function", &script->graph_functions, "symbol[,symbol...]",
			   "keep these functions of a trace, and what they call"),
		OPT_BOOL(
			0, "stitch-lbr", &script->request.itrace.stitch_lbr,
			"lengthen LBR call stacks with the calls of each thread's earlier samples"),
	};

	set_itrace(script, NULL, &(struct error){ 0 }); /* the defaults */
	option_parser__add(parser, options, ARRAY_SIZE(options));
}

int cmd_script(struct perf_context *context, int argc, char **argv)
{
	static const char *const for_samples[] = { "fields",
						   "comms",
						   "dsos",
						   "symbols",
						   "pid",
						   "tid",
						   "cpu",
						   "time",
						   "itrace",
						   "call-trace",
						   "call-ret-trace",
						   "insn-trace",
						   "graph-function",
						   "show-task-events",
						   "show-mmap-events",
						   NULL };
	static const char *const for_owners[] = { "own-code", "library-code", NULL };
	struct option_parser parser = { .usage = "perf script [<options>]",
					.lacking = LACKING,
					.letters = "c=comms C=cpu S=symbols" };
	struct script script = { .style.max_stack = DEFAULT_MAX_STACK };

	profile_request__add_options(&script.request, context, &parser);
	add_options(&script, &parser);
	option_parser__parse(&parser, argc, argv);
	if (script.style.time_from_start && script.style.time_from_previous)
		return message__usage("give either --reltime or --deltatime");
	if (script.shows_only_header && option_parser__first_given(&parser, for_samples))
		return message__usage("--%s cannot be used with --header-only",
				      option_parser__first_given(&parser, for_samples));
	if (option_parser__first_given(&parser, for_owners) &&
	    !(field_choice__added(&script.style.fields) & OWNER_FIELDS))
		message__warning("--own-code and --library-code only change owners; add -F +owner");
	return script__run(&script, &context->terminal);
}
