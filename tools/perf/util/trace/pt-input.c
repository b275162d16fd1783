// SPDX-License-Identifier: GPL-2.0-only
#include "util/trace/pt-input.h"

#define PSB "\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82"
#define PIECE_SIZE ((u64)256 * 1024)
#define MAX_PADDING 7 /* zeros that the recorder adds to a buffer */

void pt_input__deinit(struct pt_input *input)
{
	vec__deinit(&input->buffers);
	vec__deinit(&input->bytes);
}

size_t pt_input__find_psb(const struct pt_input *input, size_t offset)
{
	const u8 *bytes = input->bytes.items, *found = NULL;

	if (offset < input->window_size)
		found = memmem(bytes + offset, input->window_size - offset, PSB, PSB_SIZE);
	return found ? (size_t)(found - bytes) : input->window_size;
}

/* The last PSB that starts after `floor` and that no padding can be part of, or 0. */
static size_t find_last_psb(const struct pt_input *input, size_t floor)
{
	for (size_t end = input->bytes.len; end > floor + PSB_SIZE + MAX_PADDING; end--) {
		size_t at = end - PSB_SIZE - MAX_PADDING;

		if (!memcmp(input->bytes.items + at, PSB, PSB_SIZE))
			return at;
	}
	return 0;
}

/*
 * A snapshot holds whatever was in the AUX area, so it may repeat the end of the one before. If it
 * holds the bytes that are left over from that one, go on after them.
 */
static bool skip_overlap(struct pt_input *input, const struct aux_buffer *next)
{
	size_t len = input->bytes.len;
	const u8 *found;

	while (len && input->bytes.len - len < MAX_PADDING && !input->bytes.items[len - 1])
		len--;
	found = len > PSB_SIZE ? memmem(next->bytes, next->size, input->bytes.items, len) : NULL;
	if (!found)
		return false;
	input->bytes.len = len;
	input->taken = found - next->bytes + len;
	return true;
}

/* Move to the next buffer, and say whether it goes on from this one. */
static enum pt_window_end next_buffer(struct pt_input *input)
{
	const struct pt_buffer *last = &input->buffers.items[input->current++];

	input->taken = 0;
	if (last->is_truncated)
		return WINDOW_TRUNCATED;
	if (input->current == input->buffers.len)
		return WINDOW_STOPS;

	const struct aux_buffer *next = last[1].aux;
	u64 padding = last->aux->offset + last->aux->size - next->offset;

	if (padding <= MIN(MAX_PADDING, input->bytes.len)) {
		input->bytes.len -= padding;
		return WINDOW_GOES_ON;
	}
	return input->is_snapshots && skip_overlap(input, next) ? WINDOW_GOES_ON : WINDOW_STOPS;
}

static void take_piece(struct pt_input *input, struct recording *recording)
{
	const struct aux_buffer *buffer = input->buffers.items[input->current].aux;
	size_t size = MIN(buffer->size - input->taken, PIECE_SIZE);

	vec__reserve(&input->bytes, input->bytes.len + size);
	memcpy(input->bytes.items + input->bytes.len, buffer->bytes + input->taken, size);
	input->bytes.len += size;
	input->taken += size;
	input->reference = buffer->reference;
	recording__consumed(recording, size);
}

bool pt_input__next_window(struct pt_input *input, struct recording *recording)
{
	input->bytes.len -= input->window_size;
	if (input->bytes.len)
		memmove(input->bytes.items, input->bytes.items + input->window_size,
			input->bytes.len);
	input->window_size = 0;

	while (!input->window_size && input->current < input->buffers.len) {
		if (input->taken < input->buffers.items[input->current].aux->size) {
			size_t searched =
				input->bytes.len - MIN(input->bytes.len, PSB_SIZE + MAX_PADDING);

			take_piece(input, recording);
			input->window_end = WINDOW_GOES_ON;
			input->window_size = find_last_psb(input, searched);
		} else {
			input->window_end = next_buffer(input);
			if (input->window_end != WINDOW_GOES_ON)
				input->window_size = input->bytes.len;
		}
	}
	return input->window_size;
}
