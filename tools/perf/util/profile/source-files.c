// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/source-files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/printable.h"
#include "lib/textbuf.h"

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

/* Gives the reason for failing, or NULL. */
static const char *read_lines(struct source_file *file, const char *path, struct arena *arena)
{
	struct stat status;
	FILE *stream;
	char *text;

	if (stat(path, &status))
		return strerrordesc_np(errno);
	/* Debug info can name a pipe or a device, and opening those can block. */
	if (!S_ISREG(status.st_mode))
		return "Not a regular file";
	if (status.st_size > SOURCE_FILE_MAX_SIZE)
		return strerrordesc_np(EFBIG);
	stream = fopen(path, "re");
	if (!stream)
		return strerrordesc_np(errno);
	file->modified_at = status.st_mtime;
	text = arena__alloc(arena, status.st_size + 1);
	split_lines(file, text, fread(text, 1, status.st_size, stream));
	fclose(stream);
	return NULL;
}

const struct source_file *source_files__open(struct source_files *files, const char *path)
{
	struct source_file *file;

	path = strpool__intern(&files->paths, path);
	file = u64map__get_pointer(&files->by_path, (uintptr_t)path);
	if (file)
		return file;
	file = arena__new(&files->arena, struct source_file);
	u64map__set_pointer(&files->by_path, (uintptr_t)path, file);
	vec__push(&files->files, file);

	path = relocate(files, path);
	file->path = printable(&files->arena, path);
	file->problem = read_lines(file, path, &files->arena);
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
