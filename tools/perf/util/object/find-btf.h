/* SPDX-License-Identifier: GPL-2.0-only */
/* The bytes of BTF that belong to an object: its own section, sysfs, or the file of --btf. */
#ifndef UTIL_OBJECT_FIND_BTF_H
#define UTIL_OBJECT_FIND_BTF_H

#include "lib/textbuf.h"
#include "util/object/object.h"

struct btf_bytes {
	struct textbuf data;
	struct textbuf
		stub_base; /* a module's .BTF.base, which stands in for the kernel's; or empty */
	char *path;
	bool is_unproven; /* only the user says that it is this object's */
};

/*
 * Fill in a zeroed `found`. Returns 1 if there is BTF, 0 if there is none, and -1, with the cause
 * and remedy, if it cannot be read or is another kernel's. Free it in any case.
 */
int object__find_btf(const struct object *object, struct btf_bytes *found, struct error *error);
void btf_bytes__deinit(struct btf_bytes *bytes);

/* Open the kernel that a module was recorded in, as far as the module's request tells. */
struct object *object__open_kernel_of(const struct object *module);

/* Whether GCC alone compiled it. clang may change a static function's arguments under its name. */
bool object__is_from_gcc(const struct object *object);

#endif
