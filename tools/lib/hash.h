/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Hashing, and two open-addressed tables. A zeroed table is an empty one.
 *
 * `struct u64map` maps integers (or pointers) to integers (or pointers).
 * `struct hash_index` maps the hash of an item to its id: its index in an array that the caller
 * keeps. So it serves items of any kind.
 *
 * Neither table can remove a key. Several threads may read one while none changes it.
 */
#ifndef LIB_HASH_H
#define LIB_HASH_H

#include "lib/base.h"

/* `hash` with one more value folded into it. Start from a hash of 0. */
static inline u64 hash__add(u64 hash, u64 value)
{
	hash = (hash + value + 1) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

/* `hash` with `size` bytes folded into it. The result depends on the byte order of the host. */
u64 hash__add_bytes(u64 hash, const void *bytes, size_t size);
/* `hash` with `text` folded into it. NULL hashes as "". */
u64 hash__add_string(u64 hash, const char *text);

struct u64map_entry {
	u64 key;
	u64 value; /* 0 in an empty entry */
};

struct u64map {
	struct u64map_entry *entries;
	size_t len, capacity;
};

/* Free the table, but not what its values point to, and leave it empty and usable. */
void u64map__deinit(struct u64map *map);
/* Remove every key. The memory is kept for reuse, unless most of it was unused. */
void u64map__clear(struct u64map *map);
/* Make room for this many keys in all. */
void u64map__reserve(struct u64map *map, size_t len);
/* Add `key`, or replace its value. `value` must not be 0, which stands for "absent". */
void u64map__set(struct u64map *map, u64 key, u64 value);

/*
 * The entry of `key`, or the empty one where it belongs. For the functions of this file only: the
 * table must have been allocated.
 */
static inline struct u64map_entry *u64map__probe(const struct u64map *map, u64 key)
{
	size_t at = hash__add(0, key) & (map->capacity - 1);

	while (map->entries[at].value && map->entries[at].key != key)
		at = (at + 1) & (map->capacity - 1);
	return &map->entries[at];
}

/* The value of `key`, or 0 if it is absent. */
static inline u64 u64map__get(const struct u64map *map, u64 key)
{
	return map->len ? u64map__probe(map, key)->value : 0;
}

/* Start to fetch what u64map__get() will read first. */
static inline void u64map__prefetch(const struct u64map *map, u64 key)
{
	if (map->len)
		__builtin_prefetch(&map->entries[hash__add(0, key) & (map->capacity - 1)]);
}

/* The pointer stored under `key`, or NULL if it is absent. */
static inline void *u64map__get_pointer(const struct u64map *map, u64 key)
{
	return (void *)(uintptr_t)u64map__get(map, key);
}

/* Store a pointer under `key`. It must not be NULL, and the map does not own it. */
static inline void u64map__set_pointer(struct u64map *map, u64 key, const void *value)
{
	u64map__set(map, key, (uintptr_t)value);
}

#define HASH_INDEX_NONE UINT32_MAX

struct hash_index_entry {
	u32 hash;
	u32 id_plus_one;
};

struct hash_index {
	struct hash_index_entry *entries;
	size_t len, capacity;
};

/* Free the index, and leave it empty and usable. */
void hash_index__deinit(struct hash_index *index);
/* Add `id`, which must not be HASH_INDEX_NONE. Duplicates are not noticed, so look first. */
void hash_index__add(struct hash_index *index, u64 hash, u32 id);

/* Start to fetch what hash_index__find() will read first. */
static inline void hash_index__prefetch(const struct hash_index *index, u64 hash)
{
	if (index->len)
		__builtin_prefetch(&index->entries[hash & (index->capacity - 1)]);
}

/*
 * An id that was added under `hash` and for which `matches(wanted, id)` is true, or
 * HASH_INDEX_NONE. `matches` compares the items themselves, since two can share a hash.
 */
static inline u32 hash_index__find(const struct hash_index *index, u64 hash,
				   bool (*matches)(const void *wanted, u32 id), const void *wanted)
{
	size_t mask = index->capacity - 1;

	for (size_t at = hash & mask; index->len && index->entries[at].id_plus_one;
	     at = (at + 1) & mask) {
		const struct hash_index_entry *entry = &index->entries[at];

		if (entry->hash == (u32)hash && matches(wanted, entry->id_plus_one - 1))
			return entry->id_plus_one - 1;
	}
	return HASH_INDEX_NONE;
}

#endif
