// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each request is one message: the address of a format, then the raw data. Each answer is one too:
 * a byte of enum print_result, then the text.
 */
#include "util/recording/trace-printer.h"

#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <traceevent/event-parse.h>
#include <unistd.h>

#include "util/limits.h"
#include "util/recording/format.h"

#define DYNAMIC_OFFSET_BITS 16
/* For a sample's raw data and some zeros. It is a multiple of every page size. */
#define DATA_ROOM (256 << 10)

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

/* NULL if the format is damaged. */
static struct tep_event *parse_format(const struct trace_format_text *text)
{
	struct tep_handle *library = tep_alloc();

	if (!library)
		return NULL;
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_file_bigendian(library, text->big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(library, text->long_size);
	tep_parse_printk_formats(library, text->printk_formats);
	return tep_parse_event(library, text->format, strlen(text->format), text->system) ?
		       NULL :
		       tep_get_first_event(library);
}

/* Whether no value of a field can make it divide, or read anything but whole fields. */
static bool is_plain_argument(const struct tep_print_arg *argument)
{
	switch (argument ? argument->type : TEP_PRINT_FUNC) {
	case TEP_PRINT_NULL:
	case TEP_PRINT_ATOM:
		return true;
	case TEP_PRINT_FIELD:
		return argument->field.field;
	case TEP_PRINT_STRING:
		return argument->string.field &&
		       argument->string.field->flags & TEP_FIELD_IS_DYNAMIC;
	case TEP_PRINT_FLAGS:
		return is_plain_argument(argument->flags.field);
	case TEP_PRINT_SYMBOL:
		return is_plain_argument(argument->symbol.field);
	case TEP_PRINT_TYPE:
		return is_plain_argument(argument->typecast.item);
	case TEP_PRINT_OP:
		return !strpbrk(argument->op.op, "/%[") && is_plain_argument(argument->op.left) &&
		       is_plain_argument(argument->op.right);
	default:
		return false;
	}
}

static bool is_plain(const struct tep_event *event)
{
	/* A width may come from a field, and %pI4, %pM, %ph and their like follow a pointer. */
	if (event->flags || !event->print_fmt.format || strchr(event->print_fmt.format, '*') ||
	    !fnmatch("*%*([-+ #.0-9lhzZL])p[IiMmUh]*", event->print_fmt.format, FNM_EXTMATCH))
		return false;
	for (const struct tep_print_arg *each = event->print_fmt.args; each; each = each->next) {
		if (!is_plain_argument(each))
			return false;
	}
	return true;
}

/* A sample's data is copied, to be aligned and to be followed by zeros: a string may have no end.
 */
static size_t padded_size(size_t size)
{
	return ROUND_UP(size + 1, sizeof(u64));
}

/* `copy` has room for padded_size() of the data. */
static enum print_result print_fields(const struct tep_event *event, struct cursor raw, u8 *copy,
				      struct textbuf *text)
{
	size_t size = cursor__left(&raw);
	struct tep_record record = { .data = copy, .size = (int)size };
	struct trace_seq printed;

	if (!event)
		return PRINT_BAD_FORMAT;
	if (!fields_fit(event->format.common_fields, raw) ||
	    !fields_fit(event->format.fields, raw) || cursor__u16(&raw) != event->id)
		return PRINT_BAD_FIELDS;
	memset(mempcpy(copy, raw.start, size), 0, padded_size(size) - size);
	trace_seq_init(&printed);
	tep_print_event(event->tep, &printed, &record, "%s", TEP_PRINT_INFO);
	textbuf__add_bytes(text, printed.buffer,
			   strnlen(printed.buffer, MIN(printed.len, MAX_TRACEPOINT_TEXT)));
	trace_seq_destroy(&printed);
	return PRINT_DONE;
}

static bool send_both(int socket, const void *head, size_t head_size, const void *rest, size_t size)
{
	struct iovec parts[] = { { (void *)head, head_size }, { (void *)rest, size } };
	struct msghdr message = { .msg_iov = parts, .msg_iovlen = ARRAY_SIZE(parts) };

	return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) >= 0;
}

/*
 * The child's loop, until the socket is closed. Each sample's data is put just before an unreadable
 * page, so that reading past it is a crash and not a line of rubbish.
 */
static void serve(int socket)
{
	u8 *room = mmap(NULL, 2UL * DATA_ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct {
		const struct trace_format_text *format;
		u8 raw[RECORD_MAX_SIZE];
	} request;
	struct u64map events = { 0 };
	struct textbuf text = { 0 };
	ssize_t got;

	if (mprotect(room, DATA_ROOM, PROT_READ | PROT_WRITE))
		return;
	while ((got = recv(socket, &request, sizeof(request), 0)) > 0) {
		struct tep_event *event = u64map__get_pointer(&events, (uintptr_t)request.format);
		struct cursor raw = cursor__over(request.raw, got - offsetof(typeof(request), raw),
						 request.format->big_endian);
		u8 result;

		if (!event && (event = parse_format(request.format)))
			u64map__set_pointer(&events, (uintptr_t)request.format, event);
		textbuf__truncate(&text, 0);
		result = print_fields(event, raw,
				      room + DATA_ROOM - padded_size(cursor__left(&raw)), &text);
		if (result == PRINT_DONE && is_plain(event))
			result = PRINT_PLAIN;
		send_both(socket, &result, sizeof(result), text.items, text.len);
	}
}

static bool start(struct trace_printer *printer)
{
	struct timeval patience = { .tv_sec = MAX_TRACEPOINT_SECONDS };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return false;
	printer->child = fork();
	if (!printer->child) {
		/* It dies quietly: no handler of ours, no core dump, and no file kept open. */
		for (int number = 1; number < SIGRTMIN; number++)
			signal(number, SIG_DFL);
		prctl(PR_SET_DUMPABLE, 0);
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(ends[1], 0);
		closefrom(1);
		serve(0);
		_exit(0);
	}
	close(ends[1]);
	printer->socket = ends[0];
	setsockopt(printer->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (printer->child > 0)
		return true;
	close(printer->socket);
	printer->child = 0;
	return false;
}

void trace_printer__stop(struct trace_printer *printer)
{
	if (!printer->child)
		return;
	kill(printer->child, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(printer->child, NULL, 0));
	close(printer->socket);
	printer->child = 0;
}

static enum print_result print_in_child(struct trace_printer *printer,
					const struct trace_format_text *format, const void *raw,
					u32 raw_size, struct textbuf *text)
{
	char answer[1 + MAX_TRACEPOINT_TEXT];
	ssize_t got = 0;

	if (!printer->child && !start(printer))
		return PRINT_BAD_FORMAT;
	if (send_both(printer->socket, &format, sizeof(void *), raw, raw_size))
		got = TEMP_FAILURE_RETRY(recv(printer->socket, answer, sizeof(answer), 0));
	if (got <= 0) {
		bool is_stuck = got && errno == EAGAIN;

		trace_printer__stop(printer);
		return is_stuck ? PRINT_BAD_FORMAT : PRINT_CRASHED;
	}
	textbuf__add_bytes(text, answer + 1, got - 1);
	return answer[0];
}

enum print_result trace_printer__print(struct trace_printer *printer,
				       const struct trace_format_text *format, const void *raw,
				       u32 raw_size, struct textbuf *text)
{
	struct tep_event *event = u64map__get_pointer(&printer->plain, (uintptr_t)format);
	enum print_result result;

	if (event) {
		u8 *copy __autofree = xmalloc(padded_size(raw_size));

		return print_fields(event, cursor__over(raw, raw_size, format->big_endian), copy,
				    text);
	}
	result = print_in_child(printer, format, raw, raw_size, text);
	if (result != PRINT_PLAIN)
		return result;
	event = parse_format(format);
	if (event)
		u64map__set_pointer(&printer->plain, (uintptr_t)format, event);
	return PRINT_DONE;
}

void trace_printer__deinit(struct trace_printer *printer)
{
	trace_printer__stop(printer);
	for (size_t i = 0; i < printer->plain.capacity; i++) {
		struct tep_event *event = (void *)(uintptr_t)printer->plain.entries[i].value;

		if (event)
			tep_free(event->tep);
	}
	u64map__deinit(&printer->plain);
}
