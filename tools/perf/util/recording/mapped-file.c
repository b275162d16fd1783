// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/mapped-file.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/alloc.h"

/* False if the file no longer has that many bytes. */
static bool read_ending(const struct mapped_file *file, u8 *ending)
{
	size_t size = MIN(file->size, sizeof(file->ending));

	return pread(file->fd, ending, size, (off_t)(file->size - size)) == (ssize_t)size;
}

struct mapped_file *mapped_file__open(int fd, size_t size)
{
	u8 *bytes = mmap(NULL, MAX(size, 1), PROT_READ, MAP_PRIVATE, fd, 0);
	struct mapped_file *file;

	if (bytes == MAP_FAILED) {
		int cause = errno;

		close(fd);
		errno = cause;
		return NULL;
	}
	file = xmalloc(sizeof(*file));
	*file = (struct mapped_file){ .bytes = bytes, .size = size, .fd = fd };
	file->has_changed = !read_ending(file, file->ending);
	map_guard__init(&file->guard, bytes, size);
	return file;
}

void mapped_file__close(struct mapped_file *file)
{
	map_guard__deinit(&file->guard);
	munmap(file->bytes, MAX(file->size, 1));
	close(file->fd);
	free(file);
}

void mapped_file__refresh(struct mapped_file *file)
{
	u8 ending[sizeof(file->ending)] = { 0 };

	if (map_guard__has_faulted(&file->guard) || !read_ending(file, ending) ||
	    memcmp(ending, file->ending, sizeof(ending)) != 0)
		file->has_changed = true;
	/* Mapping afresh also frees the page tables, which MADV_DONTNEED would walk every time. */
	(void)mmap(file->bytes, file->size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file->fd, 0);
}
