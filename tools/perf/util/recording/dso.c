// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "lib/printable.h"
#include "util/dwarf/symbol-names.h"
#include "util/object/build-id.h"
#include "util/recording/dso-table.h"
#include "util/recording/host-clock.h"

#define JIT_MAP_PATH "/tmp/perf-%d.map"

void dso_table__deinit(struct dso_table *table)
{
	vec__for_each(entry, &table->dsos) {
		if ((*entry)->object)
			object__close((*entry)->object);
	}
	vec__deinit(&table->dsos);
	u64map__deinit(&table->by_identity);
	u64map__deinit(&table->last_mapped);
	u64map__deinit(&table->has_two_ids);
	u64map__deinit(&table->build_ids);
	strpool__deinit(&table->paths);
}

static const char *module_suffix(const char *path)
{
	const char *suffix = strstr(basename(path), ".ko");

	return suffix && (!suffix[strlen(".ko")] || suffix[strlen(".ko")] == '.') ? suffix : NULL;
}

bool path__is_module(const char *path)
{
	return path[0] == '[' ? strncmp(path, KERNEL_NAME, strlen(KERNEL_NAME) - 1) != 0 :
				module_suffix(path) != NULL;
}

/* "/lib/modules/6.1/snd-pcm.ko.xz" is "[snd_pcm]". */
static const char *module_name(struct arena *arena, const char *path)
{
	const char *file = basename(path), *suffix = module_suffix(path);
	char *name;

	if (!suffix)
		return path;
	name = arena__printf(arena, "[%.*s]", (int)(suffix - file), file);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

static void name_dso(struct dso_entry *entry)
{
	struct arena *arena = &entry->table->paths.arena;
	const char *name = basename(entry->path), *long_name = entry->path;

	if (entry->dso.kind == DSO_KERNEL) {
		name = KERNEL_NAME;
		long_name = entry->table->search.vmlinux ?: entry->table->vmlinux ?: KERNEL_NAME;
	} else if (entry->dso.kind == DSO_MODULE) {
		name = module_name(arena, entry->path);
	}
	entry->dso.name = printable(arena, *name ? name : long_name);
	entry->dso.long_name = printable(arena, long_name);
}

/*
 * A dso is filed under three keys: its whole identity, that without the generation, and its path
 * alone. The last two lead to the newest such dso, for mappings that say less of their file: perf
 * gives no generation for a process that was already running, and an old MMAP record has no inode.
 */
enum key_detail {
	KEY_WHOLE,
	KEY_INODE,
	KEY_PATH,
	NR_KEYS
};

static u64 identity_key(enum dso_kind kind, const char *path, const struct file_identity *identity,
			enum key_detail detail)
{
	u64 key = hash__add(hash__add(0, kind), (uintptr_t)path);

	if (detail == KEY_PATH || (!identity->inode && !identity->build_id.size))
		return key;
	key = hash__add_bytes(hash__add(key, identity->inode), identity->build_id.bytes,
			      identity->build_id.size);
	return detail == KEY_INODE || !identity->inode_generation ?
		       key :
		       hash__add(key, identity->inode_generation);
}

/* Whether `known` says nothing of its file beyond this level of detail. */
static bool says_no_more(const struct dso_entry *known, enum key_detail detail)
{
	return identity_key(known->dso.kind, known->path, &known->identity, KEY_WHOLE) ==
	       identity_key(known->dso.kind, known->path, &known->identity, detail);
}

struct dso_entry *dso_table__get(struct dso_table *table, enum dso_kind kind, const char *path,
				 const struct file_identity *identity)
{
	struct dso_entry *entry = NULL;

	path = strpool__intern(&table->paths, path);
	for (enum key_detail detail = 0; detail < NR_KEYS; detail++) {
		entry = u64map__get_pointer(&table->by_identity,
					    identity_key(kind, path, identity, detail));
		if (entry && says_no_more(entry, detail))
			return entry;
	}
	entry = arena__new(&table->paths.arena, struct dso_entry);
	*entry = (struct dso_entry){
		.dso = { .index = table->dsos.len, .kind = kind },
		.table = table,
		.path = path,
		.identity = *identity,
	};
	name_dso(entry);
	for (enum key_detail detail = 0; detail < NR_KEYS; detail++)
		u64map__set_pointer(&table->by_identity, identity_key(kind, path, identity, detail),
				    entry);
	vec__push(&table->dsos, entry);
	return entry;
}

/*
 * A file that is mapped from the path of another, on the same device, has replaced it. If the older
 * one is mapped again, both exist, as in two containers.
 */
static void note_replacement(struct dso_entry *entry, u64 time)
{
	u64 key = hash__add(hash__add(0, (uintptr_t)entry->path), entry->identity.device);
	struct dso_entry *last = u64map__get_pointer(&entry->table->last_mapped, key);

	if (last && time && !entry->nr_mappers)
		last->was_replaced = true;
	entry->was_replaced = false;
	u64map__set_pointer(&entry->table->last_mapped, key, entry);
}

void dso_entry__note_mapping(struct dso_entry *entry, s32 pid, u64 time)
{
	if (entry->identity.inode)
		note_replacement(entry, time);
	if (!entry->nr_mappers)
		entry->first_mapped_at = time;
	for (size_t i = 0; i < MAX_MAPPERS; i++)
		if (entry->mappers[i] == pid)
			return;
	entry->mappers[entry->nr_mappers ? 1 + (entry->nr_mappers - 1) % (MAX_MAPPERS - 1) : 0] =
		pid;
	entry->nr_mappers++;
}

void dso_table__note_recording(struct dso_table *table, struct timespec written)
{
	table->saved_at = MAX(table->saved_at, timespec__nanoseconds(written));
}

struct dso_entry *dso_table__get_jit(struct dso_table *table, s32 pid)
{
	char *path __autofree = xasprintf(JIT_MAP_PATH, pid);
	size_t nr_known = table->dsos.len;
	struct dso_entry *entry =
		dso_table__get(table, DSO_JIT, path, &(struct file_identity){ 0 });

	if (table->dsos.len > nr_known)
		entry->dso.name = arena__printf(&table->paths.arena, "[JIT] tid %d", pid);
	return entry;
}

/* The header may know the kernel by its file, and a module by its file or by its name. */
static u64 build_id_key(struct dso_table *table, enum dso_kind kind, const char *path)
{
	if (kind == DSO_KERNEL)
		path = KERNEL_NAME;
	else if (kind == DSO_MODULE)
		path = module_name(&table->paths.arena, path);
	return (uintptr_t)strpool__intern(&table->paths, path);
}

void dso_table__add_build_id(struct dso_table *table, const char *path, bool in_kernel,
			     const struct build_id *build_id)
{
	enum dso_kind kind = !in_kernel		   ? DSO_FILE :
			     path__is_module(path) ? DSO_MODULE :
						     DSO_KERNEL;
	u64 key = build_id_key(table, kind, path);
	const struct build_id *earlier = u64map__get_pointer(&table->build_ids, key);

	if (kind == DSO_KERNEL && path[0] != '/' && path[0] != '[' && !strstr(path, "vmlinux"))
		return; /* a BPF program */
	if (kind == DSO_KERNEL && path[0] != '[')
		table->vmlinux = strpool__intern(&table->paths, path);
	if (earlier && !build_id__equal(earlier, build_id))
		u64map__set(&table->has_two_ids, key, true);
	u64map__set_pointer(&table->build_ids, key,
			    arena__copy(&table->paths.arena, build_id, sizeof(*build_id)));
}

const struct build_id *dso__build_id(const struct dso *dso)
{
	struct dso_entry *entry = dso__entry(dso);
	const struct build_id *in_header;

	if (entry->identity.build_id.size)
		return &entry->identity.build_id;
	in_header = u64map__get_pointer(&entry->table->build_ids,
					build_id_key(entry->table, dso->kind, entry->path));
	return in_header ?: &entry->identity.build_id;
}

/* What the recording shows of a user's file, beyond its name and build id. */
static void describe_file(const struct dso_entry *entry, struct object_request *request)
{
	const struct dso_table *table = entry->table;
	const struct recording_facts *facts = table->facts;
	u64 time = entry->first_mapped_at ?: facts->first_sample_time ?: *table->first_sample_time;

	memcpy(request->mappers, entry->mappers, sizeof(request->mappers));
	request->device = entry->identity.device;
	request->inode = entry->identity.inode;
	/* Such a file is younger than the samples, and its generation is made up. */
	if (entry->is_injected) {
		request->recorded_at = facts->modified_at;
		return;
	}
	request->inode_generation = entry->identity.inode_generation;
	request->saved_at = table->saved_at;
	if (!request->inode)
		return;
	request->build_id_is_late = request->build_id.size;
	request->path_is_reused =
		entry->was_replaced || u64map__get(&table->has_two_ids, (uintptr_t)entry->path);
	if (request->recorded_here && time)
		host_clock__bounds(facts, table->saved_at, time, &request->mapped_after,
				   &request->mapped_before);
}

struct object *dso__object(struct dso *dso)
{
	struct dso_entry *entry = dso__entry(dso);
	const struct recording_facts *facts = entry->table->facts;
	struct object_request request;

	if (entry->object || (dso->kind == DSO_MEMORY && !entry->is_ksymbol))
		return entry->object;
	request = (struct object_request){
		.path = entry->path,
		.kind = dso->kind == DSO_KERNEL ? OBJECT_KERNEL :
			dso->kind == DSO_MODULE ? OBJECT_MODULE :
						  OBJECT_USER,
		.build_id = *dso__build_id(dso),
		.kernel_release = facts->kernel_release,
		.kcore = facts->kcore_path,
		.machine = facts->arch,
		.recorded_at = facts->recorded_at,
		.address_is_hidden =
			dso->kind == DSO_KERNEL && !entry->kernel_start && !entry->kernel_anchor,
		.is_ksymbol = entry->is_ksymbol,
		.recorded_here = host_clock__is_this_host(facts),
	};
	if (request.kind == OBJECT_USER)
		describe_file(entry, &request);
	entry->object = object__open(&request, &entry->table->search);
	return entry->object;
}

/* False if the object does not hold the place. */
static bool find_address(struct place place, struct location *location)
{
	struct dso_entry *entry = dso__entry(place.dso);
	u64 address;
	bool found;

	if (place.dso->kind == DSO_FILE)
		found = object__address_of_offset(location->object, place.offset, &address);
	else
		found = object__address_in_mapping(location->object, entry->kernel_start,
						   entry->kernel_anchor, place.offset, &address);
	if (found)
		location->address = address;
	return found;
}

static struct location open_place(struct place place)
{
	return (struct location){ .object = place.dso ? dso__object(place.dso) : NULL,
				  .address = place.offset };
}

struct location place__locate(struct place place)
{
	struct location location = open_place(place);

	if (location.object && find_address(place, &location))
		location.symbol = object__find_function(location.object, location.address);
	return location;
}

struct location place__address(struct place place)
{
	struct location location = open_place(place);

	if (location.object)
		find_address(place, &location);
	return location;
}

struct location place__locate_data(struct place place)
{
	struct location location = open_place(place);

	if (location.object && (place.dso->kind == DSO_FILE || find_address(place, &location)))
		location.symbol = object__find_variable(location.object, location.address);
	return location;
}

const char *location__symbol_name(const struct location *location)
{
	return location->symbol ? symbol__display_name(location->object, location->symbol) : NULL;
}
