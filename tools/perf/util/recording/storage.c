// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/storage.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define BLOCKS_IN_MEMORY 24

static const char *temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	/* Not /tmp, which is often memory. */
	return folder && *folder ? folder : "/var/tmp";
}

static int create_temporary_file(void)
{
	char *path __autofree = xasprintf("%s/perf-XXXXXX", temporary_folder());
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd >= 0)
		unlink(path);
	return fd;
}

static void explain_temporary_file(struct error *error)
{
	error__format(error,
		      "cannot keep a temporary file in %s: %s. Set TMPDIR to a folder with room.",
		      temporary_folder(), strerror(errno));
}

void storage__deinit(struct storage *storage)
{
	for (size_t i = 0; i < storage->blocks.len; i++) {
		if (i < BLOCKS_IN_MEMORY)
			free(storage->blocks.items[i]->bytes);
		else
			munmap(storage->blocks.items[i]->bytes, BLOCK_SIZE);
		free(storage->blocks.items[i]);
	}
	if (storage->has_spill_file)
		close(storage->spill_file);
	vec__for_each(file, &storage->files)
		mapped_file__close(*file);
	vec__deinit(&storage->files);
	vec__deinit(&storage->blocks);
}

const u8 *storage__map(struct storage *storage, int fd, size_t size)
{
	struct mapped_file *file = mapped_file__open(fd, size);

	if (!file)
		return NULL;
	vec__push(&storage->files, file);
	return file->bytes;
}

static bool write_all(int fd, const u8 *bytes, size_t size)
{
	while (size) {
		ssize_t written = write(fd, bytes, size);

		if (written < 0)
			return false;
		bytes += written;
		size -= written;
	}
	return true;
}

const u8 *storage__map_pipe(struct storage *storage, const u8 *head, size_t head_size, int pipe,
			    size_t *size, struct error *error)
{
	u8 *buffer __autofree = xmalloc(BLOCK_SIZE);
	int fd = create_temporary_file();
	bool copied = fd >= 0 && write_all(fd, head, head_size);
	const u8 *bytes = NULL;
	ssize_t got;

	*size = head_size;
	while (copied && (got = TEMP_FAILURE_RETRY(read(pipe, buffer, BLOCK_SIZE))) > 0) {
		copied = write_all(fd, buffer, got);
		*size += got;
	}
	if (copied)
		bytes = storage__map(storage, fd, *size);
	if (!bytes)
		explain_temporary_file(error);
	if (!copied && fd >= 0)
		close(fd);
	return bytes;
}

static u8 *map_spill_block(struct storage *storage, off_t offset)
{
	u8 *bytes;

	if (!storage->has_spill_file) {
		storage->spill_file = create_temporary_file();
		if (storage->spill_file < 0)
			return NULL;
		storage->has_spill_file = true;
	}
	/* Allocated now, so that a full disk is an error here and no SIGBUS later. */
	errno = posix_fallocate(storage->spill_file, offset, BLOCK_SIZE);
	if (errno)
		return NULL;
	bytes = mmap(NULL, BLOCK_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, storage->spill_file,
		     offset);
	return bytes == MAP_FAILED ? NULL : bytes;
}

struct block *storage__take_block(struct storage *storage, struct error *error)
{
	struct block *block = storage->free_blocks;
	size_t count = storage->blocks.len;

	if (block) {
		storage->free_blocks = block->next_free;
	} else {
		u8 *bytes = count < BLOCKS_IN_MEMORY ?
				    xmalloc(BLOCK_SIZE) :
				    map_spill_block(storage,
						    (off_t)(count - BLOCKS_IN_MEMORY) * BLOCK_SIZE);

		if (!bytes) {
			explain_temporary_file(error);
			return NULL;
		}
		block = *vec__push(&storage->blocks, xmalloc(sizeof(*block)));
		block->bytes = bytes;
	}
	block->nr_users = 1;
	return block;
}

void storage__give_pages_back(struct storage *storage)
{
	vec__for_each(file, &storage->files) {
		mapped_file__refresh(*file);
		storage->has_changed |= (*file)->has_changed;
	}
	for (size_t i = BLOCKS_IN_MEMORY; i < storage->blocks.len; i++)
		madvise(storage->blocks.items[i]->bytes, BLOCK_SIZE, MADV_DONTNEED);
	storage->touched = 0;
}
