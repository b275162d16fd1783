/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which function of the BTF each symbol is. BTF has names but no addresses, so a prototype is tied
 * to code only where the name leaves no doubt. It does not for
 *
 * - a clone such as `f.isra.0`, whose arguments the compiler changed;
 * - a name that several static functions have, of which BTF may list just one; or
 * - code with several names whose prototypes differ.
 */
#ifndef UTIL_BTF_FUNCTIONS_H
#define UTIL_BTF_FUNCTIONS_H

#include "util/btf/file.h"

/* Only read once it is made, so all threads share it. */
struct btf_functions {
	const struct symbol *symbols; /* as object__functions() gives them */
	size_t count;
	u32 *ids;	       /* for each symbol its BTF_KIND_FUNC, or 0 */
	struct u64map by_name; /* hash of a name -> index + 1, or more than `count` if shared */
};

/* The object and the file must outlive it. */
void btf_functions__init(struct btf_functions *functions, const struct object *object,
			 const struct btf_file *file);
/* Free the tables. */
void btf_functions__deinit(struct btf_functions *functions);

/* The symbol's BTF_KIND_FUNC; 0 if it has none, or is NULL or a stub. */
u32 btf_functions__id_of(const struct btf_functions *functions, const struct symbol *symbol);
/* Whether the object defines a function of this name. `*symbol` is NULL unless there is just one.
 */
bool btf_functions__find(const struct btf_functions *functions, const char *name,
			 const struct symbol **symbol);

#endif
