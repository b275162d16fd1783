// SPDX-License-Identifier: GPL-2.0-only
/* What the records that map memory mean for a machine. */
#include <fnmatch.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>

#include "util/object/process.h"
#include "util/recording/machine.h"

/* No kernel's text, data and .bss together are larger. */
#define KERNEL_IMAGE_SPAN (256ULL << 20)

#define SMALL_PAGE 4096
#define HUGE_PAGE (2ULL << 20)

struct mmap_record {
	u64 time;
	s32 pid, tid;
	struct map map;
	struct file_identity identity;
	const char *path;
};

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static u64 end_of(u64 start, u64 size)
{
	return start + size < start ? UINT64_MAX : start + size;
}

static void read_identity(struct cursor *body, u16 misc, struct file_identity *identity)
{
	if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		struct cursor size = cursor__slice(body, sizeof(u32));
		struct cursor bytes = cursor__slice(body, BUILD_ID_MAX);
		u8 stated = cursor__u8(&size);

		identity->build_id.size = MIN(stated, BUILD_ID_MAX);
		cursor__copy(&bytes, identity->build_id.bytes, identity->build_id.size);
	} else {
		u32 major = cursor__u32(body), minor = cursor__u32(body);

		identity->device = makedev(major, minor);
		identity->inode = cursor__u64(body);
		identity->inode_generation = cursor__u64(body);
	}
}

/*
 * The device and inode, or the build id, tell one file from another; shared anonymous memory has an
 * inode too. The generation is left out, since perf gives 0 for a process that was already running.
 */
static void share_mapping(struct map *map, struct cursor identity)
{
	u64 first = cursor__u64(&identity), second = cursor__u64(&identity);

	if (!first && !second)
		return;
	map->shared_id = hash__add(hash__add(0, first), second) | 1;
	map->shared_bias = map->offset - map->start;
}

static bool read_mmap(const struct sideband *record, struct mmap_record *mmap)
{
	struct cursor body = record->body;

	mmap->pid = (s32)cursor__u32(&body);
	mmap->tid = (s32)cursor__u32(&body);
	mmap->map.start = cursor__u64(&body);
	mmap->map.end = end_of(mmap->map.start, cursor__u64(&body));
	mmap->map.offset = cursor__u64(&body);
	mmap->map.is_executable = !(record->misc & PERF_RECORD_MISC_MMAP_DATA);
	if (record->type == PERF_RECORD_MMAP2) {
		struct cursor identity = body;

		read_identity(&body, record->misc, &mmap->identity);
		/* Linux 3.12 to 3.15 left the protection 0. */
		mmap->map.is_executable &= !!((cursor__u32(&body) ?: PROT_EXEC) & PROT_EXEC);
		if (cursor__u32(&body) & MAP_SHARED)
			share_mapping(&mmap->map, identity);
	}
	mmap->path = cursor__string(&body);
	return !body.overrun;
}

static void map_kernel(struct machine *machine, struct mmap_record *mmap)
{
	struct dso_entry *kernel =
		dso_table__get(&machine->dsos, DSO_KERNEL, mmap->path, &mmap->identity);
	struct map map = { mmap->map.start, mmap->map.end, mmap->map.start, &kernel->dso,
			   .is_executable = true };
	u64 text = mmap->map.offset ?: map.start;

	kernel->kernel_start = map.start;
	kernel->kernel_anchor = mmap->map.offset;
	/* Under kptr_restrict perf records zeros. */
	if (!map.start && !map.end)
		map.end = UINT64_MAX;
	maps__insert(&machine->kernel_maps, map);
	if (text)
		machine->kernel_image = (struct map){ text, end_of(text, KERNEL_IMAGE_SPAN), text,
						      map.dso, .is_executable = true };
}

static void map_module(struct machine *machine, struct mmap_record *mmap)
{
	mmap->map.dso =
		&dso_table__get(&machine->dsos, DSO_MODULE, mmap->path, &mmap->identity)->dso;
	mmap->map.offset = 0;
	maps__insert(&machine->kernel_maps, mmap->map);
}

static bool is_anonymous(const char *path)
{
	return !strcmp(path, "//anon") || starts_with(path, "/dev/zero") ||
	       starts_with(path, "/anon_hugepage") || starts_with(path, "/SYSV") ||
	       starts_with(path, "[anon") || starts_with(path, "[stack") || !strcmp(path, "[heap]");
}

static struct dso_entry *user_dso(struct dso_table *dsos, const struct mmap_record *mmap)
{
	const char *path = mmap->path;

	if (is_anonymous(path) && mmap->map.is_executable)
		return dso_table__get_jit(dsos, mmap->pid);
	if (is_anonymous(path) || !*path || (path[0] == '[' && !starts_with(path, "[vdso")))
		return dso_table__get(dsos, DSO_MEMORY, path, &(struct file_identity){ 0 });
	return dso_table__get(dsos, DSO_FILE, path, &mmap->identity);
}

/* A copy of the map at `address`, with no dso if there is none. */
static struct map map_at(struct maps *maps, u64 address)
{
	const struct map *map = maps__find(maps, address);

	return map ? *map : (struct map){ 0 };
}

/* Whether a mapping could be the huge pages that a program has copied its code to. */
static bool may_hold_moved_code(const struct map *map)
{
	if (!map->dso)
		return false;
	if (map->dso->kind == DSO_FILE && !strstr(dso__entry(map->dso)->path, DELETED_SUFFIX))
		return false;
	return map->is_executable || (map->start | map->end) % HUGE_PAGE == 0;
}

/*
 * Whether `cover` is just the whole huge pages in a segment of code or, if that was linked to start
 * on one, those that hold it.
 */
static bool fits_huge_pages(const struct map *cover, const struct map *code)
{
	if (cover->start == code->start && cover->end == ROUND_UP(code->end, HUGE_PAGE))
		return code->start % HUGE_PAGE == 0;
	return cover->start == ROUND_UP(code->start, HUGE_PAGE) &&
	       cover->end == code->end - code->end % HUGE_PAGE;
}

/* If `part` maps some of the code that has moved to `cover`, map all of that segment around it. */
static void restore_code(struct maps *maps, struct map part, const struct map *cover)
{
	u64 start = part.offset, end = part.offset + (part.end - part.start);
	struct object *object;

	if (!part.dso || part.dso->kind != DSO_FILE || !part.is_executable)
		return;
	object = dso__object(part.dso);
	if (!object__code_segment(object, &start, &end))
		return;
	start -= start % SMALL_PAGE;
	part.start += start - part.offset;
	part.end = end_of(part.start, ROUND_UP(end, SMALL_PAGE) - start);
	if (!object__traits(object)->is_program && !fits_huge_pages(cover, &part))
		return;
	part.offset = start;
	maps__insert(maps, part);
}

/*
 * To run from huge pages, a program maps anonymous memory or a deleted hugetlbfs file over its own
 * code, and copies the code there. That code is still the file's. For a process that did so before
 * the recording began, perf lists what is left: [file] [anonymous] [file], or two of the three.
 *
 * A library may have been unloaded, which no record tells, and its addresses given to a JIT. So its
 * code counts as moved only if the new mapping fits it exactly.
 */
static void insert_user_map(struct maps *maps, struct map map)
{
	const u64 edges[] = { map.start - 1, map.start, map.end - 1, map.end };
	struct map touched[ARRAY_SIZE(edges)] = { 0 }, below = map_at(maps, edges[0]);

	for (size_t i = 0; i < ARRAY_SIZE(edges) && may_hold_moved_code(&map); i++)
		touched[i] = map_at(maps, edges[i]);
	maps__insert(maps, map);
	for (size_t i = 0; i < ARRAY_SIZE(edges); i++)
		if (touched[i].dso != map.dso)
			restore_code(maps, touched[i], &map);
	if (below.dso != map.dso && may_hold_moved_code(&below))
		restore_code(maps, map, &below);
}

static void map_user(struct machine *machine, struct mmap_record *mmap)
{
	struct dso_entry *entry = user_dso(&machine->dsos, mmap);

	if (!entry->nr_mappers)
		entry->is_injected = !fnmatch("*/jitted-[0-9]*-[0-9]*.so", mmap->path, 0);
	dso_entry__note_mapping(entry, mmap->pid, mmap->time);
	mmap->map.dso = &entry->dso;
	if (entry->dso.kind != DSO_FILE)
		mmap->map.offset = mmap->map.start;
	else if (starts_with(mmap->path, "[vdso"))
		mmap->map.offset = 0; /* old kernels give its address */
	insert_user_map(&machine__thread(machine, mmap->pid, mmap->tid)->space->maps, mmap->map);
}

/* Code that the kernel made at run time: a BPF program or an ftrace trampoline. */
static bool apply_ksymbol(struct machine *machine, struct cursor body)
{
	u64 start = cursor__u64(&body);
	u32 size = cursor__u32(&body);
	__maybe_unused u16 kind = cursor__u16(&body);
	u16 flags = cursor__u16(&body);
	const char *name = cursor__string(&body);
	struct map map = { .start = start, .end = end_of(start, size) };

	if (body.overrun)
		return false;
	if (!(flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER)) {
		struct dso_entry *entry = dso_table__get(&machine->dsos, DSO_MEMORY, name,
							 &(struct file_identity){ 0 });

		entry->is_ksymbol = true;
		map.dso = &entry->dso;
	}
	maps__insert(&machine->kernel_maps, map);
	return true;
}

bool machine__apply_mapping(struct machine *machine, const struct sideband *record)
{
	enum cpumode cpumode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct mmap_record mmap = { .time = record->time };

	if (record->type == PERF_RECORD_KSYMBOL)
		return apply_ksymbol(machine, record->body);
	if (record->type != PERF_RECORD_MMAP && record->type != PERF_RECORD_MMAP2)
		return true;
	if (!read_mmap(record, &mmap))
		return false;
	if (cpumode == CPUMODE_GUEST_KERNEL || cpumode == CPUMODE_GUEST_USER)
		return true;
	if (cpumode != CPUMODE_KERNEL)
		map_user(machine, &mmap);
	else if (path__is_module(mmap.path))
		map_module(machine, &mmap);
	else if (mmap.path[0] == '[' || mmap.path[0] == '/')
		map_kernel(machine, &mmap);
	return true;
}
