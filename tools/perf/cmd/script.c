// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/script.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/script-fields.h"
#include "ui/stdio/recording-summary.h"
#include "util/recording/task-events.h"
#include "util/trace/trace.h"

static bool is_listed(const char *list, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = list; (at = strstr(at, name)); at++) {
		if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
			return true;
	}
	return false;
}

static bool enters_graph_function(const struct script *script, const struct sample *sample)
{
	bool is_branch = event__is_branches(sample->event);
	struct location location = place__locate(
		is_branch ? thread__place_any(sample->thread, sample->addr) : sample->place);
	const char *name = script_style__symbol_name(&script->style, &location);

	if (!name || !*name || (is_branch && location.address != location.symbol->address))
		return false;
	return is_listed(script->graph_functions, name);
}

/*
 * Whether --graph-function lets a sample through: from a thread's entry into a listed function, to
 * its return at the same depth. It must see every sample, in order.
 */
static bool is_in_graph(struct script *script, const struct sample *sample)
{
	if (!script->graph_functions)
		return true;

	const u64 outside = UINT64_MAX;
	u64 key = sample->thread->tid ? sample->thread->index : BIT(32) | (u32)sample->cpu;
	u64 inside = u64map__get(&script->graph_depths, key) ?: outside;
	u64 depth = (u64)sample->stack_depth + 1;
	u32 flags = event__is_branches(sample->event) ? sample->flags : 0;

	if (!sample->event->is_synthesized)
		return inside != outside;
	/* A call's depth is its callee's. */
	if (depth < inside || (depth == inside && (flags & (SAMPLE_CALL | SAMPLE_ASYNC))))
		inside = enters_graph_function(script, sample) ? depth : outside;
	u64map__set(&script->graph_depths, key,
		    depth == inside && (flags & SAMPLE_RETURN) ? outside : inside);
	script->graph_matched |= inside != outside;
	return inside != outside;
}

static void print_error(void *context, const struct trace_error *error)
{
	((struct script *)context)->nr_errors++;
	trace_error__print(error, stdout);
}

static bool passes_filters(const struct script *script, const struct sample *sample)
{
	const struct sample_filter *filter = &script->filter;
	const struct dso *dso = sample->place.dso;
	struct location location = { 0 };

	if (!sample_filter__covers(filter, sample) ||
	    !sample_filter__accepts_thread(filter, sample->thread))
		return false;
	if (filter->symbols.len || script->request.hide_unresolved)
		location = place__locate(sample->place);
	if (script->request.hide_unresolved && !location.symbol)
		return false;
	return sample_filter__accepts_code(filter, dso ? dso->name : "[unknown]",
					   dso ? dso->long_name : "[unknown]",
					   script_style__symbol_name(&script->style, &location));
}

static int print_sample(void *context, const struct sample *sample)
{
	struct script *script = context;
	u64 fields = script_line__begin(&script->line, sample);

	if (!is_in_graph(script, sample) || !fields || !passes_filters(script, sample))
		return 0;
	if (fields & (FIELD(ADDR) | TYPE_FIELDS))
		script->line.sample = sample = sample__compute_address(
			sample, &script->address_finder, script->request.skid_choice);
	script_line__format(&script->line, script_types__text(&script->types, sample, fields));
	script->nr_printed++;
	return script_line__print(&script->line, stdout);
}

static int dump_sample(void *context, const struct sample *sample)
{
	struct script *script = context;
	u64 fields = FIELD(SYM) | (script->dump->shows_type ? FIELD(TYPEOFF) : 0);
	struct location code;

	if (!event__has(sample->event, PERF_SAMPLE_DATA_SRC) || !passes_filters(script, sample))
		return 0;
	if (!script->nr_printed++)
		mem_dump__print_titles(script->dump, stdout);
	code = place__locate(sample->place);
	return mem_dump__print(script->dump, sample,
			       script_style__symbol_name(&script->style, &code),
			       script_types__text(&script->types, sample, fields), stdout);
}

static void print_task_event(void *context, const struct task_event *event)
{
	bool is_mapping = event->type == PERF_RECORD_MMAP || event->type == PERF_RECORD_MMAP2;
	struct script *script = context;
	const struct sample writer = {
		.event = event->event,
		.thread = event->thread,
		.pid = event->writer_pid,
		.tid = event->writer_tid,
		.cpu = event->cpu,
		.time = event->time,
		.cpumode = event->misc & PERF_RECORD_MISC_CPUMODE_MASK,
	};

	if (!(is_mapping ? script->shows_mmap_events : script->shows_task_events) ||
	    !sample_filter__covers(&script->filter, &writer) ||
	    !sample_filter__accepts_thread(&script->filter, event->thread))
		return;
	script_line__begin(&script->line, &writer);
	script_line__format_task_event(&script->line, event);
	script_line__print(&script->line, stdout); /* terminal__deinit() tells of a failure */
	script->nr_printed++;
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
	const struct read_options read = {
		.order = ORDER_TIME,
		.skip_aux = script->request.skip_aux,
		.context = script,
		.sample = script->dump ? dump_sample : print_sample,
		.task_event = script->shows_task_events || script->shows_mmap_events ?
				      print_task_event :
				      NULL,
		/* A type may come from the caller, even where the chain is not printed. */
		.unwind = !script->style.hides_call_chains ||
			  field_choice__added(&script->style.fields) & TYPE_FIELDS,
		.progress = show_progress,
	};
	struct recording_warnings warnings;
	struct error error;
	int result;

	script->line = (struct script_line){ .style = &script->style, .recording = recording };
	progress__init(&script->progress, writes_to_file() ? "Writing samples" : NULL);
	result = trace__read_recording(recording, &read, &script->request.itrace, &error);
	progress__deinit(&script->progress);
	/* If stdout failed, terminal__deinit() says so. */
	if (result || recording__check_files(recording, &error))
		return ferror(stdout) ? EXIT_FAILURE : message__fail("%s", error.message);

	warnings = recording__warnings(recording);
	for (size_t i = 0; i < warnings.len; i++)
		message__warning("%s", warnings.items[i]);
	script_types__print_note(&script->types);
	if (script->nr_printed)
		return EXIT_SUCCESS;
	if (script->graph_functions && !script->graph_matched)
		return message__fail(
			"no trace in %s enters %s; `perf script --call-trace` shows what is called",
			recording__path(recording), script->graph_functions);
	if (!recording__counts(recording)->samples &&
	    itrace_options__want_only_errors(&script->request.itrace)) {
		if (!script->nr_errors)
			message__note("%s has no instruction trace errors",
				      recording__path(recording));
		return EXIT_SUCCESS;
	}
	if (script->dump)
		return message__fail(
			"%s has no memory samples that pass the filters; record with `perf mem record`",
			recording__path(recording));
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
	    profile_filters__check_inputs(&script->request.filters, 1, &error) ||
	    sample_filter__init(&script->filter, &script->request.filters, recording, 0, &error))
		return message__fail("%s", error.message);
	terminal__start_pager(terminal);
	if (script->shows_header || script->shows_only_header)
		recording__print_header(recording, stdout);
	return script->shows_only_header ? EXIT_SUCCESS : print_samples(script, recording);
}

int script__run(struct script *script, struct terminal *terminal)
{
	struct profile_request *request = &script->request;
	const struct recording_options options = { .search = request->search,
						   .force = request->force };
	struct error error;
	struct recording *recording =
		recording__open(script->input ?: recording__default_path(), &options, &error);
	int status;

	if (!recording)
		return message__fail("%s", error.message);
	request->itrace.report_error = print_error;
	request->itrace.context = script;
	request->itrace.needs_depth =
		script->graph_functions ||
		(script->style.fields.kinds[KIND_HARDWARE].added & FIELD(CALLINDENT));
	script->style.keeps_mangled = request->keep_mangled;
	script->types.skid_choice = request->skid_choice;
	script->types.owner_rules = request->owner_rules;
	status = run(script, terminal, recording);
	u64map__deinit(&script->graph_depths);
	script_types__deinit(&script->types);
	address_finder__destroy(script->address_finder);
	script_line__deinit(&script->line);
	sample_filter__deinit(&script->filter);
	recording__close(recording);
	return status;
}
