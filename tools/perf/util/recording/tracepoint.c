// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/tracepoint.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <traceevent/event-parse.h>
#include <unistd.h>

#include "lib/printable.h"

#define TRACING_MAGIC "\027\010\104tracing"
#define NAME_LABEL "name: "
#define ID_LABEL "\nID: "
#define DYNAMIC_OFFSET_BITS 16
#define TRIAL_SECONDS 5

struct tracepoint {
	const struct tracepoints *table;
	u64 id;
	const char *name, *system, *format;
	bool was_tried;
	struct tep_handle *library;
	struct tep_event *parsed; /* NULL until a sample is printed, or if the format is damaged */
};

void tracepoints__deinit(struct tracepoints *tracepoints)
{
	vec__for_each(each, &tracepoints->all)
		tep_free((*each)->library);
	vec__deinit(&tracepoints->all);
	arena__deinit(&tracepoints->arena);
}

static const char *read_text(struct arena *arena, struct cursor *data, u64 size)
{
	struct cursor bytes = cursor__slice(data, size);

	return memcpy(arena__alloc(arena, cursor__left(&bytes) + 1), bytes.next,
		      cursor__left(&bytes));
}

static void read_formats(struct tracepoints *tracepoints, struct cursor *data, const char *system)
{
	struct arena *arena = &tracepoints->arena;

	system = arena__printf(arena, "%.*s", NAME_MAX, system ?: "");
	for (u32 left = cursor__u32(data); left && !data->overrun; left--) {
		const char *format = read_text(arena, data, cursor__u64(data));
		const char *id = strstr(format, ID_LABEL), *name;
		struct tracepoint *tracepoint;

		if (!id || strncmp(format, NAME_LABEL, strlen(NAME_LABEL)) != 0)
			continue;
		name = format + strlen(NAME_LABEL);
		tracepoint = *vec__push(&tracepoints->all, arena__new(arena, struct tracepoint));
		*tracepoint = (struct tracepoint){
			.table = tracepoints,
			.id = strtoull(id + strlen(ID_LABEL), NULL, 10),
			.name = printable(arena, arena__printf(arena, "%s:%.*s", system,
							       (int)(id - name), name)),
			.system = system,
			.format = format,
		};
	}
}

bool tracepoints__read(struct tracepoints *tracepoints, struct cursor data)
{
	const void *magic = cursor__take(&data, strlen(TRACING_MAGIC));

	if (!magic || memcmp(magic, TRACING_MAGIC, strlen(TRACING_MAGIC)) != 0)
		return false;
	cursor__string(&data); /* the version */
	tracepoints->big_endian = data.big_endian = cursor__u8(&data);
	tracepoints->long_size = cursor__u8(&data) == sizeof(u32) ? sizeof(u32) : sizeof(u64);
	cursor__u32(&data); /* the page size */
	/* "header_page" and "header_event" describe ftrace's own buffer. */
	for (int i = 0; i < 2; i++) {
		cursor__string(&data);
		cursor__take(&data, cursor__u64(&data));
	}
	read_formats(tracepoints, &data, "ftrace");
	for (u32 left = cursor__u32(&data); left && !data.overrun; left--)
		read_formats(tracepoints, &data, cursor__string(&data));
	cursor__take(&data, cursor__u32(&data)); /* kallsyms, which perf leaves empty */
	tracepoints->printk_formats = read_text(&tracepoints->arena, &data, cursor__u32(&data));
	return !data.overrun;
}

struct tracepoint *tracepoints__find(const struct tracepoints *tracepoints, u64 id)
{
	vec__for_each(each, &tracepoints->all) {
		if ((*each)->id == id)
			return *each;
	}
	return NULL;
}

const char *tracepoint__name(const struct tracepoint *tracepoint)
{
	return tracepoint->name;
}

static void parse_format(struct tracepoint *tracepoint)
{
	const struct tracepoints *table = tracepoint->table;

	tep_set_loglevel(TEP_LOG_NONE);
	tracepoint->library = tep_alloc();
	if (!tracepoint->library)
		return;
	tep_set_file_bigendian(tracepoint->library,
			       table->big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tracepoint->library, table->long_size);
	tep_parse_printk_formats(tracepoint->library, table->printk_formats);
	if (!tep_parse_event(tracepoint->library, tracepoint->format, strlen(tracepoint->format),
			     tracepoint->system))
		tracepoint->parsed = tep_get_first_event(tracepoint->library);
}

/* libtraceevent trusts the offsets in a format and in a sample, so check them for it. */
static bool fields_fit(const struct tep_format_field *field, struct cursor raw)
{
	for (; field; field = field->next) {
		cursor__seek(&raw, (u32)field->offset);
		if (field->flags & TEP_FIELD_IS_DYNAMIC) {
			u32 where = cursor__u32(&raw);

			if (!(field->flags & TEP_FIELD_IS_RELATIVE))
				cursor__seek(&raw, 0);
			cursor__take(&raw, (u16)where + (where >> DYNAMIC_OFFSET_BITS));
		} else {
			cursor__take(&raw, (u32)field->size);
		}
	}
	return !raw.overrun;
}

static bool print_fields(const struct tracepoint *tracepoint, const struct sample *sample,
			 struct textbuf *text)
{
	struct cursor raw =
		cursor__over(sample->raw, sample->raw_size, tracepoint->table->big_endian);
	const struct tep_event *parsed = tracepoint->parsed;
	u8 *data __autofree = NULL;
	struct tep_record record;
	struct trace_seq printed;

	if (!parsed || !fields_fit(parsed->format.common_fields, raw) ||
	    !fields_fit(parsed->format.fields, raw) || cursor__u16(&raw) != parsed->id)
		return false;
	/* A copy is aligned, and ends in a NUL for a string that has none. */
	data = xcalloc(sample->raw_size + sizeof(u64), 1);
	memcpy(data, sample->raw, sample->raw_size);
	record = (struct tep_record){ .data = data,
				      .size = (int)sample->raw_size,
				      .cpu = sample->cpu };
	trace_seq_init(&printed);
	tep_print_event(tracepoint->library, &printed, &record, "%s", TEP_PRINT_INFO);
	textbuf__add_bytes(text, printed.buffer, strnlen(printed.buffer, printed.len));
	trace_seq_destroy(&printed);
	return true;
}

/* A damaged format can crash libtraceevent, so each is first tried in a process of its own. */
static bool prints_in_child(struct tracepoint *tracepoint, const struct sample *sample)
{
	pid_t child = fork();
	int status;

	if (!child) {
		for (int number = 1; number < SIGRTMIN; number++)
			signal(number, SIG_DFL);
		prctl(PR_SET_DUMPABLE, 0);
		close(STDOUT_FILENO);
		close(STDERR_FILENO);
		alarm(TRIAL_SECONDS);
		parse_format(tracepoint);
		print_fields(tracepoint, sample, &(struct textbuf){ 0 });
		_exit(!tracepoint->parsed);
	}
	return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && !status;
}

void sample__add_trace_text(const struct sample *sample, struct textbuf *text)
{
	struct tracepoint *tracepoint = sample->event->tracepoint;

	if (!tracepoint || !sample->raw)
		return;
	if (!tracepoint->was_tried && prints_in_child(tracepoint, sample))
		parse_format(tracepoint);
	tracepoint->was_tried = true;
	if (!print_fields(tracepoint, sample, text))
		textbuf__add(text, tracepoint->parsed ? "[damaged fields]" : "[damaged format]");
}
