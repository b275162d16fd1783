// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/source.h"

#include <errno.h>
#include <unistd.h>

#include "util/limits.h"
#include "util/recording/format.h"

void source__deinit(struct source *source)
{
	ZSTD_freeDStream(source->decompressor);
	free(source->unpacked);
}

static size_t room_in_block(const struct source *source)
{
	return source->block ? source->block->bytes + BLOCK_SIZE - source->end : 0;
}

/* A record must be contiguous, so a full block hands its last, partial one to the next. */
static int make_room(struct source *source, struct storage *storage, struct error *error)
{
	size_t left = source__left(source);
	struct block *block;

	if (room_in_block(source))
		return 0;
	block = storage__take_block(storage, error);
	if (!block)
		return -1;
	if (left)
		memcpy(block->bytes, source->next, left);
	storage__release(storage, source->block);
	source->block = block;
	source->next = block->bytes;
	source->end = block->bytes + left;
	return 0;
}

int source__read_more(struct source *source, struct storage *storage, struct error *error)
{
	ssize_t got;

	if (source->pipe < 0)
		return 0;
	if (make_room(source, storage, error))
		return -1;
	got = TEMP_FAILURE_RETRY(read(source->pipe, (u8 *)source->end, room_in_block(source)));
	if (got < 0)
		return error__set(error, "%s: cannot read it: %s.", source->name, strerror(errno));
	source->end += got;
	if (!got)
		source->pipe = -1;
	return got > 0;
}

int source__need(struct source *source, struct storage *storage, size_t size, struct error *error)
{
	int result = 1;

	while (result > 0 && source__left(source) < size)
		result = source__read_more(source, storage, error);
	return result;
}

int source__read_all(struct source *source, struct storage *storage, struct error *error)
{
	const u8 *bytes;
	size_t size;

	if (source->pipe < 0)
		return 0;
	bytes = storage__map_pipe(storage, source->next, source__left(source), source->pipe, &size,
				  error);
	if (!bytes)
		return -1;
	/* The block is not released: the caller may still be reading a record in it. */
	source->block = NULL;
	source->next = bytes;
	source->end = bytes + size;
	source->pipe = -1;
	return 0;
}

int source__unpack(struct source *source, struct storage *storage, ZSTD_inBuffer *packed,
		   struct error *error)
{
	size_t was_at = packed->pos, status;
	struct source *unpacked;
	ZSTD_outBuffer out;

	if (!source->unpacked) {
		source->decompressor = ZSTD_createDStream();
		source->unpacked = xmalloc(sizeof(*source->unpacked));
		*source->unpacked = (struct source){ .name = source->name, .pipe = -1 };
	}
	unpacked = source->unpacked;
	if (unpacked->offset > UNPACKED_ALLOWANCE + source->packed_size * UNPACKED_MAX_RATIO)
		return error__set(
			error,
			"%s: its compressed data expands more than %d times, which no recording does. Record again.",
			source->name, UNPACKED_MAX_RATIO);
	if (make_room(unpacked, storage, error))
		return -1;
	out = (ZSTD_outBuffer){ (u8 *)unpacked->end, room_in_block(unpacked), 0 };
	status = ZSTD_decompressStream(source->decompressor, &out, packed);
	if (ZSTD_isError(status)) {
		source->is_abandoned = true;
		return 0;
	}
	unpacked->end += out.pos;
	source->packed_size += packed->pos - was_at;
	return packed->pos < packed->size || out.pos == out.size;
}
