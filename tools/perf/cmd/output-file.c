// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/output-file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* A page's doctype, or a gzip header, which gzip(1) fills in differently. */
#define SIGNATURE_SIZE 10

static bool is_input(const struct stat *file, const struct profile_request *request)
{
	for (size_t index = 0; index < request->nr_inputs; index++) {
		struct stat input;

		if (!stat(request->inputs[index], &input) && input.st_dev == file->st_dev &&
		    input.st_ino == file->st_ino)
			return true;
	}
	return false;
}

/* What an existing file is, if it is something to keep; else NULL. */
static const char *why_precious(const char *path, const struct profile_request *request,
				const void *bytes, size_t size)
{
	char start[SIGNATURE_SIZE];
	struct stat status;
	size_t length = 0;
	FILE *file;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size)
		return NULL;
	if (is_input(&status, request))
		return "an input";
	file = fopen(path, "re");
	if (file) {
		length = fread(start, 1, sizeof(start), file);
		fclose(file);
	}
	if (length == MIN(size, sizeof(start)) && !memcmp(start, bytes, length))
		return NULL;
	return "no earlier output of this kind";
}

int output_file__write(const char *path, const struct profile_request *request, const void *bytes,
		       size_t size, struct error *error)
{
	const char *precious;
	bool is_written;
	FILE *file;

	if (!strcmp(path, "-")) {
		fwrite(bytes, 1, size, stdout); /* stdout is checked at exit */
		return 0;
	}
	precious = why_precious(path, request, bytes, size);
	if (precious)
		return error__set(error, "%s is %s and will not be overwritten; name another file",
				  path, precious);
	file = fopen(path, "we");
	is_written = file && fwrite(bytes, 1, size, file) == size;
	if ((file && fclose(file)) || !is_written)
		return error__set(error, "cannot write %s: %s", path, strerror(errno));
	return 0;
}
