// SPDX-License-Identifier: GPL-2.0-only
#include "ui/script/line.h"

#include <inttypes.h>
#include <string.h>

#include "lib/printable.h"
#include "ui/stdio/tasks.h"
#include "util/profile/sort-key.h"
#include "util/recording/data-source.h"
#include "util/recording/tracepoint.h"
#include "util/short-names.h"

#define NSEC_PER_SEC 1000000000ULL
#define NSEC_PER_USEC 1000

void script_line__deinit(struct script_line *line)
{
	textbuf__deinit(&line->text);
	vec__deinit(&line->event_fields);
	vec__deinit(&line->inlined);
	source_lines__deinit(&line->source_lines);
}

static bool has_call_chain(const struct script_line *line)
{
	const struct sample *sample = line->sample;

	return !line->style->hides_call_chains &&
	       (sample->nr_callchain || event__has(sample->event, PERF_SAMPLE_CALLCHAIN));
}

static bool shows_call_chain(const struct script_line *line)
{
	return line->fields & FIELD(IP) && has_call_chain(line);
}

/* Events can appear while reading. */
static void learn_events(struct script_line *line)
{
	for (size_t i = line->event_fields.len / 2; i < recording__nr_events(line->recording);
	     i++) {
		const struct event *event = recording__event(line->recording, i);

		vec__push(&line->event_fields,
			  field_choice__for_event(&line->style->fields, event, false));
		vec__push(&line->event_fields,
			  field_choice__for_event(&line->style->fields, event, true));
		line->event_width = MAX(line->event_width, (int)strlen(event->name));
	}
}

u64 script_line__begin(struct script_line *line, const struct sample *sample)
{
	size_t slot = 2 * (size_t)sample->event->index;

	if (slot >= line->event_fields.len)
		learn_events(line);
	line->sample = sample;
	line->fields = line->event_fields.items[slot + has_call_chain(line)];
	return line->fields;
}

static void add_printable(struct script_line *line, const char *text)
{
	struct arena arena __cleanup(arena__deinit) = { 0 };

	textbuf__add(&line->text, printable(&arena, text));
}

static void add_line_number(struct script_line *line, const struct source_line *source)
{
	add_printable(line, line->style->shows_full_source_path ? source->path : source->name);
	textbuf__printf(&line->text, ":%u", source->number);
}

static void add_source_line(struct script_line *line, struct place place,
			    const struct location *location)
{
	struct source_line source;

	if (!place.dso)
		return;
	textbuf__add(&line->text, "\n  ");
	if (location->object &&
	    source_lines__find(&line->source_lines, location->object, location->address, &source))
		add_line_number(line, &source);
	else
		textbuf__printf(&line->text, "%s[%" PRIx64 "]", place.dso->name, location->address);
}

static void add_code(struct script_line *line, u64 address, struct place place)
{
	struct location location = { 0 };

	/* Only these open the object. */
	if (line->fields & (FIELD(SYM) | FIELD(SRCLINE)))
		location = place__locate(place);
	script_line__add_hex(line, address);
	script_line__add_symbol(line, &location);
	script_line__add_dso(line, place);
	if (line->fields & FIELD(SRCLINE))
		add_source_line(line, place, &location);
}

/* As upstream has it: the offset is from the real function, and the mark replaces the file. */
static void add_source_frame(struct script_line *line, u64 address, struct place place,
			     struct location location, const struct source_frame *frame)
{
	textbuf__add(&line->text, "\t");
	script_line__add_hex(line, address);
	if (frame->inlined && line->fields & FIELD(SYM)) {
		textbuf__printf(&line->text, " %s",
				line->style->keeps_mangled ?
					frame->inlined->name :
					object__symbol_name(location.object, frame->inlined));
		if (line->fields & FIELD(SYMOFF))
			textbuf__printf(&line->text, "+0x%" PRIx64,
					location.address - location.symbol->address);
	} else if (!frame->inlined) {
		script_line__add_symbol(line, &location);
		script_line__add_dso(line, place);
	}
	if (line->fields & FIELD(SRCLINE) && frame->line.number) {
		textbuf__add(&line->text, "\n  ");
		add_line_number(line, &frame->line);
	}
	textbuf__add(&line->text, frame->inlined ? INLINED_SUFFIX "\n" : "\n");
}

/* False, with nothing added, if no inlined function is to be shown there. */
static bool add_inlined_frames(struct script_line *line, struct frame frame, struct place place,
			       bool is_caller)
{
	const struct sample *sample = line->sample;
	struct location location;

	if (!(line->fields & (FIELD(SYM) | FIELD(SRCLINE))) ||
	    !inline_choice__covers(line->style->inlined, sample->event,
				   frame.cpumode == CPUMODE_USER))
		return false;
	location = place__locate(place);
	if (!location.object || !location.symbol)
		return false;
	/* A return address may be past the end of the inlined code that made the call. */
	source_lines__find_inlined(
		&line->source_lines, location.object,
		location.address - (is_caller && sample->chain_kind == CHAIN_OF_RETURN_ADDRESSES),
		&line->inlined);
	vec__for_each(each, &line->inlined)
		add_source_frame(line, frame.address, place, location, each);
	return line->inlined.len;
}

static void add_call_chain(struct script_line *line)
{
	struct frame_walk walk = sample__frames(line->sample);
	struct frame frame;

	textbuf__add(&line->text, "\n");
	for (unsigned int depth = 0;
	     depth < line->style->max_stack && frame_walk__next(&walk, &frame); depth++) {
		struct place place =
			thread__place(line->sample->thread, frame.cpumode, frame.address);

		if (add_inlined_frames(line, frame, place, depth))
			continue;
		textbuf__add(&line->text, "\t");
		add_code(line, frame.address, place);
		textbuf__add(&line->text, "\n");
	}
}

static void add_time(struct script_line *line)
{
	const struct script_style *style = line->style;
	u64 now = line->sample->time, shown;

	if ((style->time_from_start || style->time_from_previous) && !line->time_origin)
		line->time_origin = now;
	shown = now - MIN(now, line->time_origin);
	if (style->time_from_previous)
		line->time_origin = now;
	textbuf__printf(&line->text, "%5llu.%0*llu: ", shown / NSEC_PER_SEC,
			style->shows_nanoseconds ? 9 : 6,
			shown % NSEC_PER_SEC / (style->shows_nanoseconds ? 1 : NSEC_PER_USEC));
}

static void add_origin(struct script_line *line)
{
	static const char *const modes[PERF_RECORD_MISC_CPUMODE_MASK + 1] = { "",  "K", "U", "H",
									      "G", "g", "",  "" };
	const struct sample *sample = line->sample;
	struct textbuf *text = &line->text;
	u64 fields = line->fields;

	if (fields & FIELD(COMM))
		textbuf__printf(text, shows_call_chain(line) ? "%s " : "%16s ",
				sample->thread->comm);
	if (fields & FIELD(PID) && fields & FIELD(TID))
		textbuf__printf(text, "%7d/%-7d ", sample->pid, sample->tid);
	else if (fields & (FIELD(PID) | FIELD(TID)))
		textbuf__printf(text, "%7d ", fields & FIELD(PID) ? sample->pid : sample->tid);
	if (fields & FIELD(CPU))
		textbuf__printf(text, "[%03d] ", sample->cpu);
	if (fields & FIELD(MISC))
		textbuf__printf(text, "%-6s", modes[sample->cpumode]);
	if (fields & FIELD(TIME))
		add_time(line);
	if (fields & FIELD(PERIOD))
		textbuf__printf(text, "%10" PRIu64 " ", sample->period);
	if (fields & FIELD(EVENT))
		textbuf__printf(text, "%*s: ", line->event_width, sample->event->name);
}

static void add_trace(struct script_line *line)
{
	struct textbuf fields __cleanup(textbuf__deinit) = { 0 };

	sample__add_trace_text(line->sample, &fields);
	while (fields.len && fields.items[fields.len - 1] == '\n')
		textbuf__truncate(&fields, fields.len - 1);
	add_printable(line, textbuf__text(&fields));
}

static bool is_page_fault(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_PAGE_FAULTS ||
						    attr->config == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
						    attr->config == PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

/* Upstream names the address only for a page fault, which may be on code or on data. */
static void add_data_address(struct script_line *line)
{
	const struct sample *sample = line->sample;
	struct location location;
	struct place place;

	script_line__add_hex(line, sample->addr);
	if (!is_page_fault(&sample->event->attr))
		return;
	place = thread__place_any(sample->thread, sample->addr);
	location = place__locate(place);
	if (!location.symbol) {
		struct place data = thread__place_data(sample->thread, sample->addr);

		location = place__locate_data(data);
		place = location.symbol ? data : place;
	}
	script_line__add_symbol(line, &location);
	script_line__add_dso(line, place);
}

static void add_data_source(struct script_line *line)
{
	size_t start = line->text.len;
	int width;

	script_line__add_hex(line, line->sample->data_src);
	textbuf__add(&line->text, " ");
	data_source__add_all(line->sample->data_src, &line->text);
	width = (int)(line->text.len - start);
	line->data_source_width = MAX(line->data_source_width, width);
	textbuf__printf(&line->text, "%*s", line->data_source_width - width, "");
}

static void add_memory_access(struct script_line *line)
{
	const struct sample *sample = line->sample;

	if ((line->fields & FIELD(ADDR)) && !event__is_branches(sample->event))
		add_data_address(line);
	if (line->fields & FIELD(DATA_SRC))
		add_data_source(line);
	if (line->fields & FIELD(WEIGHT))
		textbuf__printf(&line->text, "%16" PRIu64, sample->weight);
	if (line->fields & FIELD(INS_LAT))
		textbuf__printf(&line->text, "%16u", sample->instruction_latency);
	if (line->fields & FIELD(RETIRE_LAT))
		textbuf__printf(&line->text, "%16u", sample->weight3);
}

static void add_page_size(struct script_line *line, u64 size)
{
	textbuf__add(&line->text, " ");
	page_size__describe(size, &line->text);
}

static void add_hardware_state(struct script_line *line)
{
	const struct sample *sample = line->sample;

	if (line->fields & FIELD(IREGS))
		script_line__add_registers(line, &sample->interrupt_regs);
	if (line->fields & FIELD(UREGS))
		script_line__add_registers(line, &sample->user_regs);
	script_line__add_branches(line);
	if (line->fields & FIELD(PHYS_ADDR))
		script_line__add_hex(line, sample->phys_addr);
	if (line->fields & FIELD(DATA_PAGE_SIZE))
		add_page_size(line, sample->data_page_size);
	if (line->fields & FIELD(CODE_PAGE_SIZE))
		add_page_size(line, sample->code_page_size);
}

static void add_type(struct script_line *line, const char *type)
{
	if (type)
		textbuf__printf(&line->text, "%s%s", line->text.len ? " " : "", type);
}

void script_line__format(struct script_line *line, const char *type)
{
	/* The type stays on the sample's own line: at its end, unless more lines follow. */
	bool has_more_lines = shows_call_chain(line) || line->fields & FIELD(SRCLINE);

	textbuf__truncate(&line->text, 0);
	add_origin(line);
	if (line->fields & FIELD(TRACE))
		add_trace(line);
	script_line__add_branch_kind(line);
	add_memory_access(line);
	add_type(line, has_more_lines ? type : NULL);
	if (shows_call_chain(line)) {
		add_call_chain(line);
	} else if (line->fields & FIELD(IP)) {
		textbuf__add(&line->text, " ");
		add_code(line, line->sample->ip, line->sample->place);
	}
	if ((line->fields & FIELD(ADDR)) && event__is_branches(line->sample->event))
		script_line__add_branch_target(line);
	add_hardware_state(line);
	script_line__add_instruction(line);
	add_type(line, has_more_lines ? NULL : type);
	textbuf__add(&line->text, "\n");
	if (line->style->short_names)
		short_names__apply(&line->text, 0);
}

void script_line__format_task_event(struct script_line *line, const struct task_event *event)
{
	line->fields &= ~(FIELD(PERIOD) | FIELD(EVENT));
	textbuf__truncate(&line->text, 0);
	add_origin(line);
	task_event__describe(event, &line->text);
	textbuf__add(&line->text, "\n");
}

int script_line__print(const struct script_line *line, FILE *out)
{
	return fwrite_unlocked(line->text.items, line->text.len, 1, out) ? 0 : -1;
}

void trace_error__print(const struct trace_error *error, FILE *out)
{
	fprintf(out, " instruction trace error type 1 time %llu", error->time / NSEC_PER_SEC);
	if (error->time)
		fprintf(out, ".%09llu", error->time % NSEC_PER_SEC);
	fprintf(out, " cpu %d pid %d tid %d ip %#" PRIx64 " code %u: %s\n", error->cpu, error->pid,
		error->tid, error->ip, error->code, error->message);
}
