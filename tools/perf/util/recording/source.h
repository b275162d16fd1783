/* SPDX-License-Identifier: GPL-2.0-only */
/* One stream of records: a mapped file's data section, a pipe, or what either decompresses to. */
#ifndef UTIL_RECORDING_SOURCE_H
#define UTIL_RECORDING_SOURCE_H

#include <zstd.h>

#include "util/recording/storage.h"

struct source {
	const char *name;     /* the file, for messages */
	const u8 *next, *end; /* the bytes at hand */
	u64 offset;	      /* of `next`, in the file or the decompressed stream */
	struct block *block;  /* that holds them; NULL if they are mapped */
	int pipe;	      /* -1 if there is no more to read */

	ZSTD_DStream *decompressor;
	struct source *unpacked; /* what its COMPRESSED records hold */
	u64 packed_size;
	bool is_abandoned; /* of `unpacked`: it is damaged, so nothing more can be decompressed */

	u64 damaged_bytes, first_damage;
	u64 missing_bytes; /* that the header counts, past the end of the file */
};

/* How many bytes are at hand, without reading more. */
static inline size_t source__left(const struct source *source)
{
	return source->end - source->next;
}

/* Pass over `size` bytes, which must be at hand. */
static inline void source__skip(struct source *source, size_t size)
{
	source->next += size;
	source->offset += size;
}

/* Free what it decompresses with. Its bytes belong to the storage. */
void source__deinit(struct source *source);

/*
 * Read what the pipe has now. Gives 1, 0 at its end, or -1. Fewer than RECORD_MAX_SIZE bytes must
 * be at hand.
 */
int source__read_more(struct source *source, struct storage *storage, struct error *error);
/* Read until `size` (at most RECORD_MAX_SIZE) bytes are at hand. Gives 1, 0 or -1 likewise. */
int source__need(struct source *source, struct storage *storage, size_t size, struct error *error);
/*
 * Read a pipe to its end, so that all the rest is at hand until the storage is freed. Gives 0 or
 * -1.
 */
int source__read_all(struct source *source, struct storage *storage, struct error *error);

/*
 * Decompress some of `packed` into `source->unpacked`. Gives 1 if it should be called again once
 * that has been read, 0 if not, or -1.
 */
int source__unpack(struct source *source, struct storage *storage, ZSTD_inBuffer *packed,
		   struct error *error);

#endif
