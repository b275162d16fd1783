/* SPDX-License-Identifier: GPL-2.0-only */
/* BTF's types as `struct type`, made as they are asked for. */
#ifndef UTIL_BTF_TYPES_H
#define UTIL_BTF_TYPES_H

#include "lib/arena.h"
#include "util/btf/file.h"
#include "util/types/type.h"

/* One thread's types. To start, set `file` and zero the rest. A type's `origin` is its id. */
struct btf_types {
	const struct btf_file *file;
	struct arena arena;
	struct u64map by_id;
	unsigned int member_depth; /* of nested calls that load members */
};

/* Frees every type. */
void btf_types__deinit(struct btf_types *types);

/* The type with an id that the file has given out; of a variable, its type. Never NULL. */
struct type *btf_types__get(struct btf_types *types, u32 id);
/* A fresh prototype that says nothing of the parameters or the result. */
struct type *btf_types__unknown_function(struct btf_types *types);

#endif
