// SPDX-License-Identifier: GPL-2.0-only
#include "lib/hash.h"

#include <string.h>

#include "lib/alloc.h"

#define FIRST_CAPACITY 16

u64 hash__add_bytes(u64 hash, const void *bytes, size_t size)
{
	const char *next = bytes;
	u64 word;

	for (; size >= sizeof(word); size -= sizeof(word), next += sizeof(word)) {
		memcpy(&word, next, sizeof(word));
		hash = hash__add(hash, word);
	}
	for (word = size; size; size--)
		word = word << 8 | (u8)next[size - 1];
	return hash__add(hash, word);
}

u64 hash__add_string(u64 hash, const char *text)
{
	return hash__add_bytes(hash, text, text ? strlen(text) : 0);
}

void u64map__deinit(struct u64map *map)
{
	free(map->entries);
	*map = (struct u64map){ 0 };
}

void u64map__clear(struct u64map *map)
{
	/* A table that was once huge and is now nearly empty is cheaper to free than to zero. */
	if (map->capacity > 8 * MAX(map->len, FIRST_CAPACITY))
		u64map__deinit(map);
	else if (map->len)
		memset(map->entries, 0, map->capacity * sizeof(*map->entries));
	map->len = 0;
}

void u64map__reserve(struct u64map *map, size_t len)
{
	struct u64map old = *map;

	if (len * 2 <= map->capacity)
		return;
	while (len * 2 > map->capacity)
		map->capacity = MAX(map->capacity * 2, FIRST_CAPACITY);
	map->entries = xcalloc_table(map->capacity, sizeof(*map->entries));
	for (size_t i = 0; i < old.capacity; i++) {
		if (old.entries[i].value)
			*u64map__probe(map, old.entries[i].key) = old.entries[i];
	}
	free(old.entries);
}

void u64map__set(struct u64map *map, u64 key, u64 value)
{
	struct u64map_entry *entry;

	if (map->len * 2 >= map->capacity)
		u64map__reserve(map, map->len + 1);
	entry = u64map__probe(map, key);
	map->len += !entry->value;
	*entry = (struct u64map_entry){ key, value };
}

void hash_index__deinit(struct hash_index *index)
{
	free(index->entries);
	*index = (struct hash_index){ 0 };
}

static void hash_index__place(struct hash_index *index, struct hash_index_entry entry)
{
	size_t at = entry.hash & (index->capacity - 1);

	while (index->entries[at].id_plus_one)
		at = (at + 1) & (index->capacity - 1);
	index->entries[at] = entry;
}

void hash_index__add(struct hash_index *index, u64 hash, u32 id)
{
	if (index->len * 2 >= index->capacity) {
		struct hash_index old = *index;

		index->capacity = MAX(old.capacity * 2, FIRST_CAPACITY);
		index->entries = xcalloc_table(index->capacity, sizeof(*index->entries));
		for (size_t i = 0; i < old.capacity; i++) {
			if (old.entries[i].id_plus_one)
				hash_index__place(index, old.entries[i]);
		}
		free(old.entries);
	}
	hash_index__place(index, (struct hash_index_entry){ (u32)hash, id + 1 });
	index->len++;
}
