/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where records stay until their turn comes, with a bound on resident memory.
 *
 * A file is mapped whole. What comes from a pipe or is decompressed goes to blocks, which past a
 * budget are pages of a temporary file. So every waiting record has a fixed address, and the pages
 * of either kind of file can be given back at any time: the kernel brings back those that are
 * needed.
 */
#ifndef UTIL_RECORDING_STORAGE_H
#define UTIL_RECORDING_STORAGE_H

#include "lib/error.h"
#include "lib/vec.h"
#include "util/recording/mapped-file.h"

#define BLOCK_SIZE (1 << 20)

struct block {
	u8 *bytes; /* BLOCK_SIZE of them */
	size_t nr_users;
	struct block *next_free;
};

struct storage {
	VEC(struct mapped_file *) files;
	VEC(struct block *) blocks;
	struct block *free_blocks;
	int spill_file;
	bool has_spill_file;
	bool has_changed; /* one of its files was cut short or overwritten, as of the last window */
	size_t touched;	  /* bytes, since pages were last given back */
};

/* Unmap and close every file, and free the blocks. A zeroed storage is an empty one. */
void storage__deinit(struct storage *storage);

/* Map `size` bytes of a file, which is the storage's to close. NULL and errno on failure. */
const u8 *storage__map(struct storage *storage, int fd, size_t size);
/*
 * Map a temporary copy of `head` followed by all that is left in a pipe. Sets `*size`, or gives
 * NULL and an error.
 */
const u8 *storage__map_pipe(struct storage *storage, const u8 *head, size_t head_size, int pipe,
			    size_t *size, struct error *error);

/* A block whose one user is the caller, or NULL and an error. */
struct block *storage__take_block(struct storage *storage, struct error *error);

/* Add a user to a block. NULL, which stands for a mapped file, is ignored. */
static inline void block__hold(struct block *block)
{
	if (block)
		block->nr_users++;
}

/* Remove a user likewise. A block with none left is used again. */
static inline void storage__release(struct storage *storage, struct block *block)
{
	if (block && !--block->nr_users) {
		block->next_free = storage->free_blocks;
		storage->free_blocks = block;
	}
}

/* Let the kernel drop the pages of all mapped files, and see whether any of them has changed. */
void storage__give_pages_back(struct storage *storage);

#define STORAGE_WINDOW (8 << 20)

/* Say that so many more bytes were read. After each STORAGE_WINDOW, pages are given back. */
static inline void storage__touch(struct storage *storage, size_t nr_bytes)
{
	storage->touched += nr_bytes;
	if (storage->touched >= STORAGE_WINDOW)
		storage__give_pages_back(storage);
}

#endif
