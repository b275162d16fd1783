// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/tracepoint.h"

#include <limits.h>
#include <stdlib.h>

#include "lib/printable.h"

#define TRACING_MAGIC "\027\010\104tracing"
#define NAME_LABEL "name: "
#define ID_LABEL "\nID: "

struct tracepoint {
	struct tracepoints *table;
	u64 id;
	const char *name;
	struct trace_format_text text;
	u32 nr_crashes;
	bool is_damaged; /* so none of its samples is tried any more */
};

void tracepoints__deinit(struct tracepoints *tracepoints)
{
	trace_printer__deinit(&tracepoints->printer);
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
			.text = { .system = system, .format = format },
		};
	}
}

bool tracepoints__read(struct tracepoints *tracepoints, struct cursor data)
{
	const void *magic = cursor__take(&data, strlen(TRACING_MAGIC));
	size_t first = tracepoints->all.len;
	const char *printk_formats;
	u8 long_size;

	if (!magic || memcmp(magic, TRACING_MAGIC, strlen(TRACING_MAGIC)) != 0)
		return false;
	cursor__string(&data); /* the version */
	data.big_endian = cursor__u8(&data);
	long_size = cursor__u8(&data) == sizeof(u32) ? sizeof(u32) : sizeof(u64);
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
	printk_formats = read_text(&tracepoints->arena, &data, cursor__u32(&data));
	for (size_t i = first; i < tracepoints->all.len; i++) {
		struct trace_format_text *text = &tracepoints->all.items[i]->text;

		text->printk_formats = printk_formats;
		text->big_endian = data.big_endian;
		text->long_size = long_size;
	}
	/* In a pipe, formats can come after samples. A child that is running cannot see them. */
	trace_printer__stop(&tracepoints->printer);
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

void sample__add_trace_text(const struct sample *sample, struct textbuf *text)
{
	struct tracepoint *tracepoint = sample->event->tracepoint;
	enum print_result result = PRINT_BAD_FORMAT;

	if (!tracepoint || !sample->raw)
		return;
	if (!tracepoint->is_damaged)
		result = trace_printer__print(&tracepoint->table->printer, &tracepoint->text,
					      sample->raw, sample->raw_size, text);
	if (result == PRINT_DONE)
		return;
	tracepoint->nr_crashes += result == PRINT_CRASHED;
	tracepoint->is_damaged =
		result == PRINT_BAD_FORMAT || tracepoint->nr_crashes >= MAX_TRACEPOINT_CRASHES;
	tracepoint->table->nr_damaged++;
	textbuf__add(text, tracepoint->is_damaged ? "[damaged format]" : "[damaged fields]");
}
