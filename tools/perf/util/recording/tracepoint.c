// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/tracepoint.h"

#include <limits.h>
#include <traceevent/event-parse.h>

#define TRACING_MAGIC "\027\010\104tracing"
#define DYNAMIC_OFFSET_BITS 16

static void read_formats(struct tep_handle *formats, struct cursor *data, const char *system)
{
	for (u32 left = cursor__u32(data); left && !data->overrun; left--) {
		struct cursor format = cursor__slice(data, cursor__u64(data));

		if (!data->overrun)
			tep_parse_event(formats, (const char *)format.next, cursor__left(&format),
					system);
	}
}

static void read_printk_formats(struct tep_handle *formats, struct cursor *data)
{
	struct cursor bytes = cursor__slice(data, cursor__u32(data));
	char *text __autofree = xstrndup((const char *)bytes.next, cursor__left(&bytes));

	tep_parse_printk_formats(formats, text);
}

bool tracepoints__read(struct tep_handle **formats, struct cursor data)
{
	const void *magic = cursor__take(&data, strlen(TRACING_MAGIC));

	if (!magic || memcmp(magic, TRACING_MAGIC, strlen(TRACING_MAGIC)) != 0)
		return false;
	if (!*formats && !(*formats = tep_alloc()))
		return false;
	tep_set_loglevel(TEP_LOG_NONE);
	cursor__string(&data); /* the version */
	data.big_endian = cursor__u8(&data);
	tep_set_file_bigendian(*formats, data.big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(*formats, cursor__u8(&data) == sizeof(u32) ? sizeof(u32) : sizeof(u64));
	cursor__u32(&data); /* the page size */
	/* "header_page" and "header_event" describe ftrace's own buffer. */
	for (int i = 0; i < 2; i++) {
		cursor__string(&data);
		cursor__take(&data, cursor__u64(&data));
	}
	read_formats(*formats, &data, "ftrace");
	for (u32 left = cursor__u32(&data); left && !data.overrun; left--)
		read_formats(*formats, &data, cursor__string(&data));
	cursor__take(&data, cursor__u32(&data)); /* kallsyms, which perf leaves empty */
	read_printk_formats(*formats, &data);
	return !data.overrun;
}

void tracepoints__destroy(struct tep_handle *formats)
{
	tep_free(formats);
}

struct tep_event *tracepoints__find(struct tep_handle *formats, u64 id)
{
	return formats && id <= INT_MAX ? tep_find_event(formats, (int)id) : NULL;
}

char *tracepoint__name(const struct tep_event *tracepoint)
{
	return xasprintf("%s:%s", tracepoint->system, tracepoint->name);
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

void sample__add_trace_text(const struct sample *sample, struct textbuf *text)
{
	struct tep_event *tracepoint = sample->event->tracepoint;
	u8 *data __autofree = NULL;
	struct tep_record record;
	struct trace_seq printed;
	struct cursor raw;

	if (!tracepoint || !sample->raw)
		return;
	raw = cursor__over(sample->raw, sample->raw_size, tep_is_file_bigendian(tracepoint->tep));
	if (!fields_fit(tracepoint->format.common_fields, raw) ||
	    !fields_fit(tracepoint->format.fields, raw) ||
	    cursor__uint(&raw, sizeof(u16)) != (u64)tracepoint->id) {
		textbuf__add(text, "[damaged fields]");
		return;
	}
	/* A copy is aligned, and ends in a NUL for a string that has none. */
	data = xcalloc(sample->raw_size + sizeof(u64), 1);
	memcpy(data, sample->raw, sample->raw_size);
	record = (struct tep_record){ .data = data,
				      .size = (int)sample->raw_size,
				      .cpu = sample->cpu };
	trace_seq_init(&printed);
	tep_print_event(tracepoint->tep, &printed, &record, "%s", TEP_PRINT_INFO);
	textbuf__add_bytes(text, printed.buffer, strnlen(printed.buffer, printed.len));
	trace_seq_destroy(&printed);
}
