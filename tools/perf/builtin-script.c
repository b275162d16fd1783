// SPDX-License-Identifier: GPL-2.0-only
/* perf script: print each sample of a recording, in time order. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builtin.h"
#include "lib/cli/progress.h"
#include "ui/script/line.h"
#include "ui/script/trace.h"
#include "ui/script/types.h"
#include "cmd/skid-option.h"
#include "ui/stdio/recording-summary.h"
#include "util/profile/filter.h"
#include "util/trace/trace.h"

#define LACKING                                                                                    \
	"-a,--all-cpus -d,--debug-mode -D,--dump-raw-trace -g,--gen-script -I,--show-info "        \
	"-L,--Latency -l,--list -s,--script -v,--verbose --addr-range --addr2line --demangle "     \
	"--demangle-kernel --dlarg --dlfilter --dump-unsorted-raw-trace --guest-code "             \
	"--guestkallsyms --guestmodules --guestmount --guestvmlinux "                              \
	"--kallsyms --list-dlfilters --max-blocks --merge-callchains --per-event-dump "            \
	"--show-bpf-events --show-cgroup-events --show-kernel-path --show-lost-events "            \
	"--show-mmap-events --show-namespace-events --show-on-off-events --show-round-events "     \
	"--show-switch-events --show-task-events --show-text-poke-events --stop-bt --switch-off "  \
	"--switch-on --unwind-style --xed"

#define DEFAULT_MAX_STACK 127

struct script {
	const char *input;
	struct recording_options open;
	struct read_options read;
	struct script_trace trace;
	struct profile_filters typed_filters;
	struct script_style style;
	bool shows_header, shows_only_header;

	struct sample_filter filter;
	struct script_line line;
	struct script_types types;
	struct progress progress;
	u64 nr_printed;
};

static void parse_options(struct script *script, int argc, char **argv)
{
	struct option_parser parser = { .usage = "perf script [<options>]", .lacking = LACKING };
	struct profile_filters *filters = &script->typed_filters;
	struct script_style *style = &script->style;
	const struct cli_option options[] = {
		OPT_STRING('i', "input", &script->input, "file", "input file name"),
		OPT_BOOL('f', "force", &script->open.force,
			 "read a file that belongs to another user"),
		OPT_CALLBACK(
			'F', "fields", &style->fields, "[kind:]field[,field...]",
			"the fields to print, or with + and - to add and remove: comm,pid,tid,cpu,time,event,period,ip,sym,symoff,dso,addr,weight,data_src,brstack,trace,type,typeoff and more",
			field_choice__parse),
		OPT_BOOL('G', "hide-call-graph", &style->hides_call_chains,
			 "do not print call chains"),
		OPT_UINT(0, "max-stack", &style->max_stack, "n",
			 "print no more frames of a call chain (default: 127)"),
		OPT_ALWAYS_OFF(0, "inline", "always off: inlined functions get no frames"),
		OPT_BOOL(0, "ns", &style->shows_nanoseconds, "use 9 decimal places for times"),
		OPT_BOOL(0, "reltime", &style->time_from_start, "show times from the first sample"),
		OPT_BOOL(0, "deltatime", &style->time_from_previous,
			 "show times from the previous sample"),
		OPT_BOOL(0, "full-source-path", &style->shows_full_source_path,
			 "show whole paths in the srcline field"),
		OPT_BOOL(0, "header", &script->shows_header, "show the recording's header"),
		OPT_BOOL(0, "header-only", &script->shows_only_header,
			 "show only the recording's header"),
		OPT_STRING('k', "vmlinux", &script->open.search.vmlinux, "file",
			   "vmlinux pathname"),
		OPT_STRING(0, "symfs", &script->open.search.symfs, "directory",
			   "look for files with symbols relative to this directory"),
		OPT_STRING('c', "comms", &filters->comms, "comm[,comm...]",
			   "only show samples of these comms"),
		OPT_STRING(0, "dsos", &filters->dsos, "dso[,dso...]",
			   "only show samples in these dsos"),
		OPT_STRING('S', "symbols", &filters->symbols, "symbol[,symbol...]",
			   "only show samples in these symbols"),
		OPT_STRING(0, "pid", &filters->pids, "pid[,pid...]",
			   "only show samples of these processes"),
		OPT_STRING(0, "tid", &filters->tids, "tid[,tid...]",
			   "only show samples of these threads"),
		OPT_STRING('C', "cpu", &filters->cpus, "cpu", "only show samples of these cpus"),
		OPT_STRING(0, "time", &filters->time, "str",
			   "time span of interest (start,stop or 10%/2 or 0%-10%)"),
		OPT_SKID_CORRECTION(&script->types.skid_choice),
	};

	option_parser__add(&parser, options, ARRAY_SIZE(options));
	script_trace__init(&script->trace, style, &parser);
	option_parser__parse(&parser, argc, argv);
	script_trace__settle(&script->trace);
}

static bool passes_filters(const struct sample_filter *filter, const struct sample *sample)
{
	const struct dso *dso = sample->place.dso;
	struct location location = { 0 };

	if (!sample_filter__covers(filter, sample) ||
	    !sample_filter__accepts_thread(filter, sample->thread))
		return false;
	if (filter->symbols.len)
		location = place__locate(sample->place);
	return sample_filter__accepts_code(filter, dso ? dso->name : "[unknown]",
					   dso ? dso->long_name : "[unknown]",
					   location__symbol_name(&location));
}

static int print_sample(void *context, const struct sample *sample)
{
	struct script *script = context;
	const struct textbuf *text = &script->line.text;
	u64 fields = script_line__begin(&script->line, sample);

	if (!script_trace__follows(&script->trace, sample) || !fields ||
	    !passes_filters(&script->filter, sample))
		return 0;
	script_line__format(&script->line, script_types__text(&script->types, sample, fields));
	script->nr_printed++;
	return fwrite_unlocked(text->items, text->len, 1, stdout) ? 0 : -1;
}

static void show_progress(void *context, size_t done, size_t total)
{
	progress__update(&((struct script *)context)->progress, done, total);
}

/* Lines that reach the terminal, even through a pipe, show the progress themselves. */
static bool writes_to_file(void)
{
	struct stat status;

	return !fstat(STDOUT_FILENO, &status) && S_ISREG(status.st_mode);
}

static int print_samples(struct script *script, struct recording *recording)
{
	struct recording_warnings warnings;
	struct error error;
	int result;

	script->line = (struct script_line){ .style = &script->style, .recording = recording };
	script->read.order = ORDER_TIME;
	script->read.skip_aux = script->trace.skips_aux;
	script->read.context = script;
	script->read.sample = print_sample;
	script->read.unwind = !script->style.hides_call_chains;
	script->read.progress = writes_to_file() ? show_progress : NULL;
	progress__init(&script->progress, "Writing samples");
	result = trace__read_recording(recording, &script->read, &script->trace.itrace, &error);
	progress__deinit(&script->progress);
	/* A failure to write is told of when stdout is closed. */
	if (result)
		return ferror(stdout) ? EXIT_FAILURE : message__fail("%s", error.message);

	warnings = recording__warnings(recording);
	for (size_t i = 0; i < warnings.len; i++)
		message__warning("%s", warnings.items[i]);
	script_types__print_note(&script->types);
	if (script->nr_printed)
		return EXIT_SUCCESS;
	if (script->trace.graph_functions && !script->trace.graph_matched)
		return message__fail(
			"no trace in %s enters %s; `perf script --call-trace` shows what is called",
			recording__path(recording), script->trace.graph_functions);
	if (!recording__counts(recording)->samples &&
	    itrace_options__want_only_errors(&script->trace.itrace)) {
		if (!script->trace.nr_errors)
			message__note("%s has no instruction trace errors",
				      recording__path(recording));
		return EXIT_SUCCESS;
	}
	if (recording__counts(recording)->samples)
		return message__fail(
			"none of the samples of %s is left by the filters and fields given",
			recording__path(recording));
	return message__fail("%s has no samples; %s", recording__path(recording),
			     trace__remedy_for_no_samples(recording));
}

static int run(struct script *script, struct terminal *terminal, struct recording *recording)
{
	struct error error;

	if (field_choice__check(&script->style.fields, recording, &error) ||
	    sample_filter__init(&script->filter, &script->typed_filters, recording, &error))
		return message__fail("%s", error.message);
	terminal__start_pager(terminal);
	if (script->shows_header || script->shows_only_header)
		recording__print_header(recording, stdout);
	return script->shows_only_header ? EXIT_SUCCESS : print_samples(script, recording);
}

int cmd_script(struct perf_context *context, int argc, char **argv)
{
	struct script script = {
		.open.search.buildid_dir = context->buildid_dir,
		.style.max_stack = DEFAULT_MAX_STACK,
	};
	struct recording *recording;
	struct error error;
	int status;

	parse_options(&script, argc, argv);
	if (script.style.time_from_start && script.style.time_from_previous)
		return message__usage("give either --reltime or --deltatime");
	recording =
		recording__open(script.input ?: recording__default_path(), &script.open, &error);
	if (!recording)
		return message__fail("%s", error.message);
	status = run(&script, &context->terminal, recording);
	script_trace__deinit(&script.trace);
	script_types__deinit(&script.types);
	script_line__deinit(&script.line);
	sample_filter__deinit(&script.filter);
	recording__close(recording);
	return status;
}
