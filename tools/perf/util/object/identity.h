/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whether a file is the one that ran, where a build id cannot say so: the recording has none, or
 * its id was read too late. Another build would give plausible, wrong answers, so any sign of a
 * change counts against a file.
 */
#ifndef UTIL_OBJECT_IDENTITY_H
#define UTIL_OBJECT_IDENTITY_H

#include <glob.h>

#include "util/object/internal.h"

/* By its inode and its times, why the file cannot be the one that was mapped; or NULL. */
const char *identity__sign_of_change(const struct object *object, const struct elf_file *file);

/*
 * Whether the file at the recorded path changed after it was mapped, but before the recorder read
 * its build id. That id is then the new file's.
 */
bool identity__changed_while_recording(const struct object *object);

/*
 * The files that the build-id cache has under the recorded path, each ".../BUILD_ID/elf". Free them
 * with globfree(). `perf record` makes them as hard links where it can, so one may be the very
 * inode that was mapped.
 */
glob_t identity__cached_builds(const struct object *object);

#endif
