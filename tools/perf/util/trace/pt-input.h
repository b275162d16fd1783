/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One CPU's or thread's Intel PT bytes, as windows that libipt can read. The recorder cuts the
 * trace into buffers anywhere, even inside a packet. A window is contiguous, and where the trace
 * goes on past it, the next window starts with a PSB, the packet that decoding can start from.
 */
#ifndef UTIL_TRACE_PT_INPUT_H
#define UTIL_TRACE_PT_INPUT_H

#include "lib/vec.h"
#include "util/recording/aux.h"

#define PSB_SIZE 16

struct pt_buffer {
	const struct aux_buffer *aux;
	bool is_truncated; /* the AUX area filled up at its end */
};

enum pt_window_end {
	WINDOW_GOES_ON,
	WINDOW_STOPS, /* the end of the trace, or of one snapshot */
	WINDOW_TRUNCATED,
};

/* Zeroed, with its buffers pushed in order, it is ready. */
struct pt_input {
	VEC(struct pt_buffer) buffers;
	bool is_snapshots; /* so buffers may overlap */
	size_t current;	   /* buffer */
	u64 taken;	   /* of its bytes */

	VEC(u8) bytes; /* the window, and then the start of the next */
	size_t window_size;
	enum pt_window_end window_end;
	u64 reference; /* the time stamp counter when the window's last buffer was saved */
};

/* Free the window and the list of buffers. It may be called again. */
void pt_input__deinit(struct pt_input *input);
/* Replace the window by the next one. False at the end of the trace. */
bool pt_input__next_window(struct pt_input *input, struct recording *recording);
/* The offset of the window's first PSB at or after `offset`, or the window's size. */
size_t pt_input__find_psb(const struct pt_input *input, size_t offset);

#endif
