/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What `perf report` and `perf mem report` share: their options, and the way from them to output.
 */
#ifndef CMD_REPORT_H
#define CMD_REPORT_H

#include <limits.h>

#include "cmd/code-flags.h"
#include "cmd/summary.h"
#include "ui/stdio/report.h"

#define REPORT_MEMORY_SORT                                                                         \
	"local_weight,mem,sym,dso,symbol_daddr,dso_daddr,snoop,tlb,locked,blocked,local_ins_lat,local_p_stage_cyc"

#define REPORT_LACKING                                                                             \
	"-D,--dump-raw-trace -I,--show-info -T,--threads --addr2line --addr2line-style "           \
	"--disable-order --ignore-callees --ignore-vmlinux --latency --objdump --parallelism "     \
	"--pretty --raw-trace --samples --show-on-off-events --show-ref-call-graph "               \
	"--switch-off --switch-on --total-cycles --unwind-style --gtk"

#define REPORT_CONFIG_KEYS                                                                         \
	"report.percent-limit=percent-limit report.children=children "                             \
	"report.group=group report.skip-empty=skip-empty hist.percentage=percentage"

/* mem report gives -p and -x to other options, so each command adds its own to these. */
#define REPORT_LETTERS "c=comms C=cpu d=dsos F=fields m=modules S=symbols"

#define ANY_SOCKET UINT_MAX

struct report_command {
	struct profile_command profile;
	struct report_format_options format;
	struct report_view_options view;
	struct report_style style;
	struct code_options code; /* for the TUI */
	const char *call_graph;	  /* the argument of -g; "" for none */
	struct summary_options summary;
	const char *pprof;
	const char *symbol_part; /* of --symbol-filter */
	bool excludes_other;
	unsigned int socket; /* of --socket-filter, or ANY_SOCKET */
	struct textbuf sort_help, sort_with_parent;
	bool group, skip_empty, inverted;
	bool stdio, json;
};

/*
 * Add the options that `perf top` has too: those of cmd/profile.h and of code, and those that
 * choose keys and columns. It sets no default, but for those of code.
 */
void report_command__add_shared_options(struct report_command *command,
					struct perf_context *context, struct option_parser *parser);
/* Returns 0, or the exit status after saying that --max-stack is out of range. */
int report_command__check_max_stack(const struct report_command *command,
				    const struct option_parser *parser);
/* As code_options__settle(), and it warns of flags for code if the output is text. */
int report_command__choose_interface(struct report_command *command,
				     const struct perf_context *context,
				     const struct option_parser *parser, const char *tui_key,
				     const char *const *text_flags);

/* Set the defaults and add the options; the caller may add more before it parses. */
void report_command__init(struct report_command *command, struct perf_context *context,
			  struct option_parser *parser);
/* Frees what parsing allocated. */
void report_command__deinit(struct report_command *command);

/* After parsing: check the options, collect and show. Returns the exit status. */
int report_command__run(struct report_command *command, struct perf_context *context,
			const struct option_parser *parser);

/* The setters of the two options below, which diff has too. */
option_setter option__set_percentage, option__set_separator;

#define OPT_PERCENTAGE(is_relative)                                                                \
	OPT_CALLBACK(0, "percentage", is_relative, "relative|absolute",                            \
		     "100% is what passed the filters, or all (default)", option__set_percentage)
#define OPT_SEPARATOR(letter, text)                                                                \
	OPT_CALLBACK(letter, "field-separator", text, "separator",                                 \
		     "join columns with this; in a name it becomes '.'", option__set_separator)

#endif
