/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The BTF of one object: parsed by libbpf, checked, and indexed. Once open it is only read, so all
 * threads share it. A module's is split: its ids and strings go on from those of its kernel's.
 */
#ifndef UTIL_BTF_FILE_H
#define UTIL_BTF_FILE_H

#include <bpf/btf.h>

#include "lib/hash.h"
#include "lib/vec.h"
#include "util/object/find-btf.h"

/* How one type refers to another. */
enum btf_relation {
	BTF_NAMES, /* it is a typedef of it */
	BTF_HOLDS, /* it is a struct that has it as a member */
	BTF_USES,  /* the other has no name, and is its or a member's type, or behind that */
	NR_BTF_RELATIONS,
};

struct btf_link {
	u32 id;
	u32 next; /* index + 1, or 0 */
};

struct btf_file {
	struct btf *btf, *stub_base;
	const struct btf_file *base; /* of a module: the kernel's, or NULL if it has a stub */
	struct u64map by_name;	     /* hash of a kind and name -> id */
	struct u64map referrers;     /* id and relation -> index in `links` + 1 */
	VEC(struct btf_link) links;
};

struct btf_ids {
	u32 *items;
	size_t len, capacity;
};

/* Whether these bytes cannot be read without the kernel's BTF. */
bool btf_file__needs_base(const struct btf_bytes *bytes);
/* `base` must outlive it, and may be NULL. NULL if it is damaged; the error gives the cause only.
 */
struct btf_file *btf_file__open(const struct btf_bytes *bytes, const struct btf_file *base,
				struct error *error);
/* Takes NULL too. */
void btf_file__close(struct btf_file *file);

/* The type with an id that the file has given out; every such id is sound. */
const struct btf_type *btf_file__type(const struct btf_file *file, u32 id);
/* The string at an offset that the file has given out, or NULL if it is empty. */
const char *btf_file__name(const struct btf_file *file, u32 offset);

/*
 * The id of the BTF_KIND_FUNC, BTF_KIND_VAR or BTF_KIND_STRUCT with this name; a union counts as a
 * struct. 0 if there is none, or if there are several that differ.
 */
u32 btf_file__find(const struct btf_file *file, u8 kind, const char *name);
/* Whether the variable of this name is in the kernel's section of per-CPU variables. */
bool btf_file__is_per_cpu(const struct btf_file *file, const char *name);
/* Whether two functions have the same result and parameters, whatever those are called. */
bool btf_file__have_same_prototype(const struct btf_file *file, u32 a, u32 b);
/* Append up to `limit` types that have this relation to `id`, in the order of their ids. */
void btf_file__referrers(const struct btf_file *file, u32 id, enum btf_relation relation,
			 size_t limit, struct btf_ids *found);

#endif
