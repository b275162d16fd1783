// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/debug-info.h"

#include <dwarf.h>
#include <pthread.h>
#include <stdatomic.h>

#include "lib/hash.h"
#include "lib/printable.h"
#include "lib/sort.h"
#include "util/dwarf/split-unit.h"
#include "util/object/dwarf-image.h"

#define GIVEN_BACK_AT_ONCE (8 << 20)

/* One worker's way into the DWARF, and into the dwz file that it refers to. */
struct handle {
	Dwarf *dwarf, *dwz;
	struct die_units units;
};

struct unit_range {
	u64 start, end;
	Dwarf_Off unit;
};

struct unit_index {
	VEC(struct unit_range) ranges; /* by start, and disjoint once sorted */
};

struct debug_info {
	struct object *object;
	struct dwarf_images images;
	Elf *elf, *dwz_elf;
	unsigned int nr_workers;
	struct handle *handles; /* one for each worker, and a last for `unlisted` */
	struct split_units split;
	struct outlines outlines;
	atomic_size_t nr_done_with; /* bytes of units */

	/*
	 * .debug_aranges lists the units' code without reading any unit. But clang writes none, and
	 * a program may mix compilers. So the first address that is not `listed` has us read the
	 * top DIE of every other unit, under `lock`.
	 */
	struct unit_index listed, unlisted;
	pthread_mutex_t lock;
	bool has_unlisted;
	const char *damage; /* that kept a unit out of `unlisted`, or NULL */
};

/* The text may have names from the files in it, so it is made printable. */
static int fail(const struct debug_info *info, struct error *error, const char *text)
{
	struct arena arena __cleanup(arena__deinit) = { 0 };

	return error__set(error, "%s: %s", object__path(info->object), printable(&arena, text));
}

int debug_info__fail(const struct debug_info *info, const char *damage, struct error *error)
{
	char *text __autofree = xasprintf("the DWARF in %s is damaged: %s; rebuild or reinstall it",
					  info->images.dwarf->path, damage);

	return fail(info, error, text);
}

static void add_range(const struct debug_info *info, struct unit_index *index,
		      struct unit_range range)
{
	/* A linker that drops a function leaves its range in, at 0 or another tombstone. */
	if (range.start < range.end && object__region(info->object, range.start) == REGION_CODE)
		vec__push(&index->ranges, range);
}

/* Several units may claim one copy of an inline function; the linker kept the first one's. */
static void sort_index(struct unit_index *index)
{
	size_t kept = 0;

	vec__sort_by(&index->ranges, unit);
	vec__sort_by(&index->ranges, start);
	vec__for_each(range, &index->ranges) {
		if (kept)
			range->start = MAX(range->start, index->ranges.items[kept - 1].end);
		if (range->start < range->end)
			index->ranges.items[kept++] = *range;
	}
	index->ranges.len = kept;
}

/* One unit's set of ranges (DWARF 5, section 6.1.2). False if it is damaged. */
static bool read_address_ranges(struct debug_info *info, struct cursor *section)
{
	size_t start = cursor__offset(section), header_size;
	u64 length = cursor__u32(section), offset;
	u8 offset_size = length == UINT32_MAX ? sizeof(u64) : sizeof(u32), address_size;
	struct cursor set =
		cursor__slice(section, offset_size == sizeof(u64) ? cursor__u64(section) : length);
	u16 version = cursor__u16(&set);
	Dwarf_Off next;

	offset = cursor__uint(&set, offset_size);
	address_size = cursor__u8(&set);
	if (version != 2 || (address_size != sizeof(u32) && address_size != sizeof(u64)) ||
	    cursor__u8(&set) ||
	    dwarf_nextcu(info->handles[info->nr_workers].dwarf, offset, &next, &header_size, NULL,
			 NULL, NULL))
		return false;
	/* The pairs are aligned to their size, counting from the set's length. */
	cursor__take(&set, (section->start + start - set.next) & (2 * address_size - 1));
	for (;;) {
		u64 low = cursor__uint(&set, address_size), size = cursor__uint(&set, address_size);

		if (!low && !size)
			return !set.overrun;
		add_range(info, &info->listed,
			  (struct unit_range){ low, low + size, offset + header_size });
	}
}

/* dwarf_getaranges() would allocate and sort each range twice, and keep them all. */
static void index_listed_units(struct debug_info *info)
{
	const struct elf_file *file = info->images.dwarf;
	struct cursor section = elf_file__cursor(file, elf_file__section(file, ".debug_aranges"));

	while (cursor__left(&section)) {
		if (!read_address_ranges(info, &section)) {
			info->listed.ranges.len = 0;
			break;
		}
	}
	sort_index(&info->listed);
}

static void index_unlisted_unit(struct debug_info *info, Dwarf *dwarf, Dwarf_Off unit)
{
	struct unit_range range = { .unit = unit };
	ptrdiff_t next = 0;
	Dwarf_Addr base;
	Dwarf_Die die;

	if (!dwarf_offdie(dwarf, unit, &die) || dwarf_tag(&die) == DW_TAG_invalid) {
		info->damage = "a unit's first entry cannot be decoded";
		return;
	}
	/* Asked for ranges that a skeleton lacks, libdw would go and open its .dwo file. */
	if (!dwarf_hasattr(&die, DW_AT_high_pc) && !dwarf_hasattr(&die, DW_AT_ranges))
		return;
	while ((next = dwarf_ranges(&die, next, &base, &range.start, &range.end)) > 0)
		add_range(info, &info->unlisted, range);
	if (next < 0)
		info->damage = "the ranges of a unit's code cannot be read";
}

/* Each unit's length leads to the next, and the last one's to the end of the section. */
static void index_unlisted_units(struct debug_info *info)
{
	const struct elf_section *section = elf_file__section(info->images.dwarf, ".debug_info");
	Dwarf *dwarf = info->handles[info->nr_workers].dwarf;
	struct u64map listed __cleanup(u64map__deinit) = { 0 };
	Dwarf_Off start = 0, next;
	size_t header_size;

	vec__for_each(range, &info->listed.ranges)
		u64map__set(&listed, range->unit, true);
	for (; !dwarf_nextcu(dwarf, start, &next, &header_size, NULL, NULL, NULL) && next > start;
	     start = next) {
		if (!u64map__get(&listed, start + header_size))
			index_unlisted_unit(info, dwarf, start + header_size);
	}
	if (!section || start != section->header.sh_size)
		info->damage = "the length of a unit is wrong";
	sort_index(&info->unlisted);
}

static const struct unit_index *unlisted_units(struct debug_info *info)
{
	pthread_mutex_lock(&info->lock);
	if (!info->has_unlisted)
		index_unlisted_units(info);
	info->has_unlisted = true;
	pthread_mutex_unlock(&info->lock);
	return &info->unlisted;
}

static Dwarf_Off find_in_index(const struct unit_index *index, u64 address)
{
	const struct unit_range *range =
		sorted__floor(index->ranges.items, index->ranges.len, start, address);

	return range && address < range->end ? range->unit : 0;
}

Dwarf_Off debug_info__find_unit(struct debug_info *info, u64 address)
{
	return find_in_index(&info->listed, address) ?:
						       find_in_index(unlisted_units(info), address);
}

int debug_info__check_units(struct debug_info *info, struct error *error)
{
	unlisted_units(info);
	return info->damage ? debug_info__fail(info, info->damage, error) : 0;
}

static Elf *open_image(const struct elf_file *image)
{
	return elf_memory((char *)image->bytes, image->size);
}

static int open_handles(struct debug_info *info)
{
	info->elf = open_image(info->images.dwarf);
	if (info->images.dwz)
		info->dwz_elf = open_image(info->images.dwz);
	for (unsigned int i = 0; i <= info->nr_workers; i++) {
		struct handle *handle = &info->handles[i];

		handle->dwarf = dwarf_begin_elf(info->elf, DWARF_C_READ, NULL);
		if (!handle->dwarf)
			return -1;
		if (!info->dwz_elf)
			continue;
		handle->dwz = dwarf_begin_elf(info->dwz_elf, DWARF_C_READ, NULL);
		if (!handle->dwz)
			return -1;
		dwarf_setalt(handle->dwarf, handle->dwz);
	}
	return 0;
}

struct debug_info *debug_info__open(struct object *object, unsigned int nr_workers,
				    struct error *error)
{
	struct debug_info *info;
	const char *message;

	if (object__problem(object, &message)) {
		error__format(error, "%s", message);
		return NULL;
	}
	info = xcalloc(1, sizeof(*info));
	info->object = object;
	info->images = object__dwarf_images(object);
	info->nr_workers = nr_workers;
	info->handles = xcalloc(nr_workers + 1, sizeof(*info->handles));
	info->split = (struct split_units){ &info->images, .nr_workers = nr_workers };
	pthread_mutex_init(&info->split.lock, NULL);
	pthread_mutex_init(&info->outlines.lock, NULL);
	pthread_mutex_init(&info->lock, NULL);
	if (open_handles(info)) {
		debug_info__fail(info, dwarf_errmsg(-1), error);
		debug_info__close(info);
		return NULL;
	}
	index_listed_units(info);
	return info;
}

void debug_info__close(struct debug_info *info)
{
	if (!info)
		return;
	for (unsigned int i = 0; i <= info->nr_workers; i++) {
		die_units__deinit(&info->handles[i].units);
		dwarf_end(info->handles[i].dwarf);
		dwarf_end(info->handles[i].dwz);
	}
	outlines__deinit(&info->outlines);
	split_units__deinit(&info->split);
	elf_end(info->dwz_elf);
	elf_end(info->elf);
	vec__deinit(&info->listed.ranges);
	vec__deinit(&info->unlisted.ranges);
	pthread_mutex_destroy(&info->lock);
	free(info->handles);
	free(info);
}

Dwarf *debug_info__handle(struct debug_info *info, unsigned int worker)
{
	return info->handles[worker].dwarf;
}

struct die_units *debug_info__units(struct debug_info *info, unsigned int worker)
{
	return &info->handles[worker].units;
}

struct outlines *debug_info__outlines(struct debug_info *info)
{
	return &info->outlines;
}

/* Each call into the kernel interrupts all other threads, so the section goes back all at once. */
void debug_info__give_back(struct debug_info *info, const struct die_unit *unit)
{
	const struct elf_section *section = elf_file__section(info->images.dwarf, ".debug_info");
	size_t size = unit->end - unit->start, before = atomic_fetch_add(&info->nr_done_with, size);

	if (section && before / GIVEN_BACK_AT_ONCE != (before + size) / GIVEN_BACK_AT_ONCE)
		elf_file__give_back(info->images.dwarf, section->bytes, section->header.sh_size);
}

int debug_info__open_unit(struct debug_info *info, unsigned int worker, Dwarf_Off unit,
			  struct die *skeleton, struct die *full, struct error *error)
{
	struct die_units *units = debug_info__units(info, worker);
	Dwarf_Die found, top;
	struct error cause;

	/* A unit whose length is too great swallows the next, and libdw takes that for an entry in
	 * it. */
	if (!dwarf_offdie(debug_info__handle(info, worker), unit, &found) ||
	    !dwarf_diecu(&found, &top, NULL, NULL) || top.addr != found.addr)
		return debug_info__fail(info, "a unit is not where the index says", error);
	*skeleton = *full = die__from_libdw(units, &top);
	if (!die__has(skeleton, DW_AT_dwo_name) && !die__has(skeleton, DW_AT_GNU_dwo_name))
		return 0;
	if (split_units__follow(&info->split, worker, &top, &cause))
		return fail(info, error, cause.message);
	*full = die__from_libdw(units, &top);
	return 0;
}
