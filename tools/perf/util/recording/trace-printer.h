/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libtraceevent, kept from crashing us.
 *
 * A tracepoint's format is a small program, such as `__print_hex(REC->data, REC->len / REC->step)`,
 * and the library runs it with few checks. A damaged format or sample can make it divide by zero,
 * read out of bounds or loop. So it runs in a child process. That takes ten times as long, so a
 * format that only shows its fields, as most do, is run here once the child has survived it.
 */
#ifndef UTIL_RECORDING_TRACE_PRINTER_H
#define UTIL_RECORDING_TRACE_PRINTER_H

#include <sys/types.h>

#include "lib/hash.h"
#include "lib/textbuf.h"

/* The child reads these through its copy of our memory: they must be older than it. */
struct trace_format_text {
	const char *system, *format, *printk_formats;
	bool big_endian;
	u8 long_size;
};

/* Zeroed, it is ready. Its child is started when it is first needed, and again after it died. */
struct trace_printer {
	pid_t child;
	int socket;
	struct u64map plain; /* the formats that are run here, parsed, by their address */
};

enum print_result {
	PRINT_DONE,
	PRINT_BAD_FORMAT, /* also if the library does not come back, or no child can be started */
	PRINT_BAD_FIELDS,
	PRINT_CRASHED,
	PRINT_PLAIN, /* only from the child: done, and the format needs no child */
};

/* End the child, and free the parsed formats. */
void trace_printer__deinit(struct trace_printer *printer);
/* End the child, if there is one. The printer can be used again. */
void trace_printer__stop(struct trace_printer *printer);

/* Append what the format makes of a sample's raw data. Nothing is appended unless it succeeds. */
enum print_result trace_printer__print(struct trace_printer *printer,
				       const struct trace_format_text *format, const void *raw,
				       u32 raw_size, struct textbuf *text);

#endif
