// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/source-files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/printable.h"
#include "lib/textbuf.h"
#include "util/limits.h"
#include "util/object/elf-file.h"
#include "util/object/object.h"

#define TAB_WIDTH 8

void source_files__deinit(struct source_files *files)
{
	vec__for_each(file, &files->files)
		vec__deinit(&(*file)->lines);
	vec__deinit(&files->files);
	u64map__deinit(&files->by_path);
	strpool__deinit(&files->paths);
	arena__deinit(&files->arena);
}

static const char *relocate(struct source_files *files, const char *path)
{
	if (!files->prefix)
		return path;
	path += strspn(path, "/");
	for (unsigned int i = 0; i < files->prefix_strip && strchr(path, '/'); i++) {
		path = strchr(path, '/');
		path += strspn(path, "/");
	}
	return arena__printf(&files->arena, "%s/%s", files->prefix, path);
}

static void split_lines(struct source_file *file, char *text, size_t size)
{
	for (char *line = text, *end; line < text + size; line = end + 1) {
		end = memchr(line, '\n', text + size - line) ?: text + size;
		*end = '\0';
		if (end > line && end[-1] == '\r')
			end[-1] = '\0';
		vec__push(&file->lines, line);
	}
}

static int read_lines(struct source_file *file, const char *path, struct arena *arena,
		      struct error *error)
{
	struct stat status;
	int fd = regular_file__open(path, &status, error);
	ssize_t size = -1;
	char *text;

	if (fd < 0)
		return -1;
	file->modified_at = status.st_mtime;
	errno = EFBIG;
	if (status.st_size <= SOURCE_FILE_MAX_SIZE) {
		text = arena__alloc(arena, status.st_size + 1);
		size = read(fd, text, status.st_size);
		split_lines(file, text, MAX(size, 0));
	}
	if (size < 0)
		error__format(error, "%m");
	close(fd);
	return size < 0 ? -1 : 0;
}

static struct source_file *find_or_read(struct source_files *files, const char *path)
{
	struct source_file *file;
	struct error error;

	path = strpool__intern(&files->paths, path);
	file = u64map__get_pointer(&files->by_path, (uintptr_t)path);
	if (file)
		return file;
	file = arena__new(&files->arena, struct source_file);
	u64map__set_pointer(&files->by_path, (uintptr_t)path, file);
	vec__push(&files->files, file);

	path = relocate(files, path);
	file->path = printable(&files->arena, path);
	if (read_lines(file, path, &files->arena, &error))
		file->problem = arena__strdup(&files->arena, error.message);
	return file;
}

const struct source_file *source_files__open(struct source_files *files,
					     const struct object *object, const char *path)
{
	struct source_file *file = find_or_read(files, path);

	/* Copies have new dates; by naming their place the user vouches for them. */
	file->is_newer |= !files->prefix && file->modified_at > object__modified_at(object);
	return file;
}

const char *source_file__line(const struct source_file *file, unsigned int number,
			      struct arena *arena)
{
	struct textbuf expanded __cleanup(textbuf__deinit) = { 0 };

	if (!number || number > file->lines.len)
		return NULL;
	for (const char *rest = file->lines.items[number - 1]; *rest;) {
		size_t length = strcspn(rest, "\t\f");

		textbuf__add_bytes(&expanded, rest, length);
		rest += length;
		if (*rest) {
			textbuf__printf(&expanded, "%*s",
					(int)(TAB_WIDTH - expanded.len % TAB_WIDTH), "");
			rest++;
		}
	}
	return printable(arena, arena__strdup(arena, textbuf__text(&expanded)));
}
