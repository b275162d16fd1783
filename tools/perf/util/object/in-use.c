// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/in-use.h"

#include "lib/printable.h"
#include "util/object/internal.h"

void object__watch_file(const struct object *object, const struct elf_file *file)
{
	struct object_cache *cache = object->cache;
	bool is_known = false;

	pthread_mutex_lock(&cache->lock);
	vec__for_each(watched, &cache->watched)
		is_known |= !strcmp(watched->path, file->path);
	if (!is_known)
		vec__push(&cache->watched,
			  (struct watched_file){ arena__strdup(&cache->arena, file->path),
						 file->status });
	pthread_mutex_unlock(&cache->lock);
}

static const char *find_changed_path(const struct object *object)
{
	const struct elf_file *files[] = { object->binary, object->debug_file, object->dwz_file };

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		if (files[i] && elf_file__has_changed(files[i]))
			return files[i]->path;
	}
	vec__for_each(watched, &object->cache->watched) {
		if (regular_file__was_rewritten(watched->path, &watched->status))
			return watched->path;
	}
	return NULL;
}

const char *object__change(const struct object *object)
{
	struct object_cache *cache = object->cache;
	const char *path, *change;

	pthread_mutex_lock(&cache->lock);
	path = cache->change ? NULL : find_changed_path(object);
	if (path)
		cache->change = arena__printf(
			&cache->arena,
			"%s was cut short or overwritten while it was being read; restore it, and try again",
			printable(&cache->arena, path));
	change = cache->change ?: cache->late_damage;
	pthread_mutex_unlock(&cache->lock);
	return change;
}
