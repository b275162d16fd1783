// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/file.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/cursor.h"
#include "util/limits.h"

#define AMBIGUOUS UINT32_MAX

const struct btf_type *btf_file__type(const struct btf_file *file, u32 id)
{
	return btf__type_by_id(file->btf, id);
}

const char *btf_file__name(const struct btf_file *file, u32 offset)
{
	const char *name = btf__name_by_offset(file->btf, offset);

	return *name ? name : NULL;
}

/* Where the strings of the BTF at `bytes` start and end; they come last. False if it has no header.
 */
static bool find_strings(const void *bytes, size_t size, u64 *start, u64 *end)
{
	struct cursor header = cursor__over(bytes, size, false);
	u16 magic = cursor__u16(&header);

	header.big_endian = magic != BTF_MAGIC;
	cursor__seek(&header, offsetof(struct btf_header, hdr_len));
	*start = cursor__u32(&header);
	cursor__seek(&header, offsetof(struct btf_header, str_off));
	*start += cursor__u32(&header);
	*end = *start + cursor__u32(&header);
	return (magic == BTF_MAGIC || magic == __builtin_bswap16(BTF_MAGIC)) && !header.overrun &&
	       *start >= sizeof(struct btf_header);
}

/* Complete BTF starts its strings with the empty one. Split BTF leaves that to its base. */
bool btf_file__needs_base(const struct btf_bytes *bytes)
{
	u64 start, end;

	return !bytes->stub_base.len &&
	       find_strings(bytes->data.items, bytes->data.len, &start, &end) &&
	       end <= bytes->data.len && (start == end || bytes->data.items[start]);
}

/* libbpf has btf__new_split() only from version 1.4, so split BTF goes through a file. */
static struct btf *parse(const struct textbuf *bytes, struct btf *base)
{
	char *path __autofree = NULL;
	struct btf *btf = NULL;
	int fd;

	if (!base)
		return btf__new(bytes->items, bytes->len);
	fd = memfd_create("btf", MFD_CLOEXEC);
	if (fd < 0)
		return NULL;
	path = xasprintf("/proc/self/fd/%d", fd);
	if (write(fd, bytes->items, bytes->len) == (ssize_t)bytes->len)
		btf = btf__parse_raw_split(path, base);
	close(fd);
	return btf;
}

/*
 * A name starts at a string's start. That also shows when a module's BTF was made on top of another
 * kernel's, since its offsets then fall inside strings.
 */
static bool is_sound_name(const struct btf_file *file, u32 offset)
{
	return btf__name_by_offset(file->btf, offset) &&
	       (!offset || !*btf__name_by_offset(file->btf, offset - 1));
}

static bool has_target(const struct btf_type *type)
{
	return btf_is_ptr(type) || btf_is_mod(type) || btf_is_typedef(type) || btf_is_func(type) ||
	       btf_is_func_proto(type) || btf_is_var(type);
}

/* libbpf checks the sizes of the records, but not what they refer to. */
static bool is_sound(const struct btf_file *file, const struct btf_type *type)
{
	u32 count = btf__type_cnt(file->btf);
	bool sound =
		is_sound_name(file, type->name_off) && (!has_target(type) || type->type < count);

	for (u16 i = 0; sound && i < btf_vlen(type); i++) {
		if (btf_is_composite(type))
			sound = is_sound_name(file, btf_members(type)[i].name_off) &&
				btf_members(type)[i].type < count;
		else if (btf_is_func_proto(type))
			sound = is_sound_name(file, btf_params(type)[i].name_off) &&
				btf_params(type)[i].type < count;
		else if (btf_is_datasec(type))
			sound = btf_var_secinfos(type)[i].type < count;
		else if (btf_is_any_enum(type))
			sound = is_sound_name(file, btf_is_enum(type) ?
							    btf_enum(type)[i].name_off :
							    btf_enum64(type)[i].name_off);
	}
	if (sound && btf_is_func(type))
		return btf_is_func_proto(btf_file__type(file, type->type));
	return sound && (!btf_is_array(type) || btf_array(type)->type < count);
}

bool btf_file__have_same_prototype(const struct btf_file *file, u32 a, u32 b)
{
	const struct btf_type *left = btf_file__type(file, btf_file__type(file, a)->type);
	const struct btf_type *right = btf_file__type(file, btf_file__type(file, b)->type);

	if (left->type != right->type || btf_vlen(left) != btf_vlen(right))
		return false;
	for (u16 i = 0; i < btf_vlen(left); i++) {
		if (btf_params(left)[i].type != btf_params(right)[i].type)
			return false;
	}
	return true;
}

/* A struct is repeated where units differ in which of the types that it points to they define. */
static bool have_same_members(const struct btf_type *a, const struct btf_type *b)
{
	if (a->size != b->size || a->info != b->info)
		return false;
	for (u16 i = 0; i < btf_vlen(a); i++) {
		if (btf_members(a)[i].name_off != btf_members(b)[i].name_off ||
		    btf_members(a)[i].offset != btf_members(b)[i].offset)
			return false;
	}
	return true;
}

static bool are_alike(const struct btf_file *file, u32 a, u32 b)
{
	const struct btf_type *left = btf_file__type(file, a), *right = btf_file__type(file, b);

	if (btf_is_func(left) && btf_is_func(right))
		return btf_file__have_same_prototype(file, a, b);
	return btf_is_composite(left) ? have_same_members(left, right) : left->type == right->type;
}

static void index_name(struct btf_file *file, u32 id, u8 kind, const char *name)
{
	u64 key = hash__add_string(kind, name), known = u64map__get(&file->by_name, key);

	if (!known || (known != AMBIGUOUS && !are_alike(file, known, id)))
		u64map__set(&file->by_name, key, known ? AMBIGUOUS : id);
}

/* Step through typedefs and qualifiers, and if `is_deep` through pointers and arrays. */
static u32 innermost(const struct btf_file *file, u32 id, bool is_deep)
{
	for (int i = 0; i < TYPE_MAX_DEPTH; i++) {
		const struct btf_type *type = btf_file__type(file, id);

		if (btf_is_mod(type) || btf_is_typedef(type) || (is_deep && btf_is_ptr(type)))
			id = type->type;
		else if (is_deep && btf_is_array(type))
			id = btf_array(type)->type;
		else
			return id;
	}
	return 0;
}

static void index_reference(struct btf_file *file, u32 from, enum btf_relation relation, u32 to)
{
	u32 id = innermost(file, to, relation == BTF_USES);
	const struct btf_type *type = btf_file__type(file, id);
	u64 key = (u64)id * NR_BTF_RELATIONS + relation, first;

	if (relation == BTF_USES && type->name_off)
		return;
	if (!btf_is_composite(type) && !(relation == BTF_NAMES && btf_is_any_enum(type)))
		return;
	first = u64map__get(&file->referrers, key);
	if (first && file->links.items[first - 1].id == from)
		return;
	vec__push(&file->links, (struct btf_link){ from, first });
	u64map__set(&file->referrers, key, file->links.len);
}

static void index_type(struct btf_file *file, u32 id)
{
	const struct btf_type *type = btf_file__type(file, id);
	const char *name = btf_file__name(file, type->name_off);

	if (name && (btf_is_composite(type) || btf_is_func(type) || btf_is_var(type)))
		index_name(file, id, btf_is_union(type) ? BTF_KIND_STRUCT : btf_kind(type), name);
	for (u16 i = 0;
	     btf_is_datasec(type) && name && !strcmp(name, ".data..percpu") && i < btf_vlen(type);
	     i++) {
		u32 variable = btf_var_secinfos(type)[i].type;

		u64map__set(&file->by_name,
			    hash__add_string(
				    BTF_KIND_DATASEC,
				    btf_file__name(file, btf_file__type(file, variable)->name_off)),
			    id);
	}
	if (btf_is_typedef(type) || btf_is_var(type))
		index_reference(file, id, btf_is_var(type) ? BTF_USES : BTF_NAMES, type->type);
	for (u16 i = 0; btf_is_composite(type) && i < btf_vlen(type); i++) {
		index_reference(file, id, BTF_HOLDS, btf_members(type)[i].type);
		index_reference(file, id, BTF_USES, btf_members(type)[i].type);
	}
}

static u32 first_id(const struct btf_file *file)
{
	return file->base ? btf__type_cnt(file->base->btf) : 1;
}

static int check(const struct btf_file *file, struct error *error)
{
	if (!file->btf)
		return error__set(error, "it is damaged, or of a newer kind than libbpf knows");
	for (u32 id = first_id(file); id < btf__type_cnt(file->btf); id++) {
		if (!is_sound(file, btf_file__type(file, id)))
			return error__set(error,
					  "it is damaged%s: type %u refers to no type or name",
					  file->base ? ", or made for another kernel" : "", id);
	}
	return 0;
}

/* The linker puts the BTF of a program's units end to end, and libbpf reads only the first. */
static int add_other_units(struct btf_file *file, const struct textbuf *bytes, struct error *error)
{
	u32 count = btf__type_cnt(file->btf);
	u64 strings, size;

	if (!find_strings(bytes->items, bytes->len, &strings, &size))
		return 0;
	for (u64 at = size; at < bytes->len; at += size) {
		struct btf_file unit = { 0 };
		int status;

		size = 1;
		if (!bytes->items[at]) /* padding */
			continue;
		/* pahole leaves the tail of a longer file that it writes over. */
		if (!find_strings(bytes->items + at, bytes->len - at, &strings, &size))
			break;
		unit.btf = btf__new(bytes->items + at, MIN(size, bytes->len - at));
		status = check(&unit, error);
		if (!status && btf__add_btf(file->btf, unit.btf) < 0)
			status = error__set(error, "its units cannot be joined");
		btf__free(unit.btf);
		if (status)
			return status;
	}
	if (btf__type_cnt(file->btf) > count && btf__dedup(file->btf, NULL))
		return error__set(error, "its units cannot be joined");
	return 0;
}

struct btf_file *btf_file__open(const struct btf_bytes *bytes, const struct btf_file *base,
				struct error *error)
{
	struct btf_file *file = xcalloc(1, sizeof(*file));
	libbpf_print_fn_t print = libbpf_set_print(NULL);
	bool has_failed;

	file->base = base;
	if (bytes->stub_base.len)
		file->stub_base = parse(&bytes->stub_base, NULL);
	if (file->stub_base || !bytes->stub_base.len)
		file->btf = parse(&bytes->data, base ? base->btf : file->stub_base);
	has_failed = check(file, error) ||
		     (!base && !file->stub_base && add_other_units(file, &bytes->data, error));
	libbpf_set_print(print);
	if (has_failed) {
		btf_file__close(file);
		return NULL;
	}
	/* Backwards, so that each list of links is in the order of ids. */
	for (u32 id = btf__type_cnt(file->btf); id-- > first_id(file);)
		index_type(file, id);
	return file;
}

void btf_file__close(struct btf_file *file)
{
	if (!file)
		return;
	btf__free(file->btf);
	btf__free(file->stub_base);
	u64map__deinit(&file->by_name);
	u64map__deinit(&file->referrers);
	vec__deinit(&file->links);
	free(file);
}

u32 btf_file__find(const struct btf_file *file, u8 kind, const char *name)
{
	u64 id = u64map__get(&file->by_name, hash__add_string(kind, name));

	if (!id && file->base)
		return btf_file__find(file->base, kind, name);
	return id == AMBIGUOUS ? 0 : id;
}

bool btf_file__is_per_cpu(const struct btf_file *file, const char *name)
{
	return btf_file__find(file, BTF_KIND_DATASEC, name);
}

void btf_file__referrers(const struct btf_file *file, u32 id, enum btf_relation relation,
			 size_t limit, struct btf_ids *found)
{
	u64 number = u64map__get(&file->referrers, (u64)id * NR_BTF_RELATIONS + relation);

	if (file->base)
		btf_file__referrers(file->base, id, relation, limit, found);
	for (; number && found->len < limit; number = file->links.items[number - 1].next)
		vec__push(found, file->links.items[number - 1].id);
}
