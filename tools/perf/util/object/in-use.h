/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An object reads its files through mappings, and only as they are needed. If one is overwritten in
 * place meanwhile, as by `cp`, later answers come from another build, or from zeros. A file that is
 * deleted, or has another renamed over it, stays as it was.
 */
#ifndef UTIL_OBJECT_IN_USE_H
#define UTIL_OBJECT_IN_USE_H

#include "util/object/elf-file.h"

/* Have object__change() check a further file, which the caller has mapped. On any thread. */
void object__watch_file(const struct object *object, const struct elf_file *file);

/*
 * If a file of the object has changed since it was opened, or a part that is read late has proved
 * damaged, a message that names it and lives as long as the object; else NULL. Call it after the
 * work whose results are to be trusted.
 */
const char *object__change(const struct object *object);

#endif
