// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "lib/printable.h"
#include "util/recording/dso-table.h"

#define JIT_MAP_PATH "/tmp/perf-%d.map"

void dso_table__deinit(struct dso_table *table)
{
	vec__for_each(entry, &table->dsos) {
		if ((*entry)->object)
			object__close((*entry)->object);
	}
	vec__deinit(&table->dsos);
	u64map__deinit(&table->by_path);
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

static bool may_be_equal(u64 a, u64 b)
{
	return !a || !b || a == b;
}

static bool may_be_same_file(const struct file_identity *a, const struct file_identity *b)
{
	if (a->build_id.size && b->build_id.size)
		return !memcmp(&a->build_id, &b->build_id, sizeof(a->build_id));
	return may_be_equal(a->inode, b->inode) &&
	       may_be_equal(a->inode_generation, b->inode_generation);
}

struct dso_entry *dso_table__get(struct dso_table *table, enum dso_kind kind, const char *path,
				 const struct file_identity *identity)
{
	struct dso_entry *newest, *entry;

	path = strpool__intern(&table->paths, path);
	newest = u64map__get_pointer(&table->by_path, (uintptr_t)path);
	for (entry = newest; entry; entry = entry->same_path) {
		if (entry->dso.kind == kind && may_be_same_file(&entry->identity, identity))
			return entry;
	}
	entry = arena__new(&table->paths.arena, struct dso_entry);
	*entry = (struct dso_entry){
		.dso = { .index = table->dsos.len, .kind = kind },
		.table = table,
		.path = path,
		.identity = *identity,
		.same_path = newest,
	};
	name_dso(entry);
	u64map__set_pointer(&table->by_path, (uintptr_t)path, entry);
	vec__push(&table->dsos, entry);
	return entry;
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

	if (kind == DSO_KERNEL && path[0] != '/' && path[0] != '[' && !strstr(path, "vmlinux"))
		return; /* a BPF program */
	if (kind == DSO_KERNEL && path[0] != '[')
		table->vmlinux = strpool__intern(&table->paths, path);
	u64map__set_pointer(&table->build_ids, build_id_key(table, kind, path),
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

static bool was_recorded_here(const struct recording_facts *facts)
{
	struct utsname here;

	return facts->hostname && facts->kernel_release && !uname(&here) &&
	       !strcmp(facts->hostname, here.nodename) &&
	       !strcmp(facts->kernel_release, here.release);
}

struct object *dso__object(struct dso *dso)
{
	struct dso_entry *entry = dso__entry(dso);
	const struct recording_facts *facts = entry->table->facts;
	struct object_request request;

	if (entry->object || dso->kind == DSO_MEMORY)
		return entry->object;
	request = (struct object_request){
		.path = entry->path,
		.kind = dso->kind == DSO_KERNEL ? OBJECT_KERNEL :
			dso->kind == DSO_MODULE ? OBJECT_MODULE :
						  OBJECT_USER,
		.build_id = *dso__build_id(dso),
		.kernel_release = facts->kernel_release,
		.machine = facts->arch,
		.inode = entry->identity.inode,
		.inode_generation = entry->identity.inode_generation,
		.recorded_at = facts->recorded_at,
		.address_is_hidden =
			dso->kind == DSO_KERNEL && !entry->kernel_start && !entry->kernel_anchor,
		.recorded_here = was_recorded_here(facts),
	};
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
	else if (place.dso)
		location.symbol = dso__entry(place.dso)->symbol;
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
	if (!location->symbol)
		return NULL;
	return location->object ? object__symbol_name(location->object, location->symbol) :
				  location->symbol->name;
}
