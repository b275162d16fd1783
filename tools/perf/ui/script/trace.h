/* SPDX-License-Identifier: GPL-2.0-only */
/* The options of `perf script` that are for branch traces, and --graph-function's filter. */
#ifndef UI_SCRIPT_TRACE_H
#define UI_SCRIPT_TRACE_H

#include "lib/cli/options.h"
#include "lib/hash.h"
#include "ui/script/line.h"
#include "util/trace/options.h"

struct script_trace {
	struct itrace_options itrace;
	bool skips_aux;
	struct script_style *style;

	const char *graph_functions; /* between commas */
	struct u64map graph_depths;  /* by thread: 1 + the depth at which it is in one of them */
	bool graph_matched;

	u64 nr_errors; /* printed */
};

/* Adds --itrace, --call-trace, --call-ret-trace, --insn-trace, --graph-function, --stitch-lbr. */
void script_trace__init(struct script_trace *trace, struct script_style *style,
			struct option_parser *parser);
void script_trace__deinit(struct script_trace *trace);

/* After parsing. */
void script_trace__settle(struct script_trace *trace);

/* Whether --graph-function lets a sample through. It must see every sample, in order. */
bool script_trace__follows(struct script_trace *trace, const struct sample *sample);

#endif
