// SPDX-License-Identifier: GPL-2.0-only
#include "ui/export.h"

int export__write(const char *path, struct textbuf *bytes, const struct profile *profile,
		  const struct source_files *sources, struct error *error)
{
	struct string_list quoted = { 0 };
	int result;

	if (profile__check_files(profile, error))
		return -1;
	vec__for_each(input, &profile->inputs)
		vec__push(&quoted, *input);
	for (size_t i = 0; sources && i < sources->files.len; i++) {
		if (sources->files.items[i]->lines.len)
			vec__push(&quoted, sources->files.items[i]->path);
	}
	result = output_file__write(path, bytes, &quoted, error);
	vec__deinit(&quoted);
	return result;
}
