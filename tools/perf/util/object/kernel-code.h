/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The code of a kernel that has no debug package. It comes from memory or from the boot image, and
 * neither has symbols, so those come from kallsyms.
 */
#ifndef UTIL_OBJECT_KERNEL_CODE_H
#define UTIL_OBJECT_KERNEL_CODE_H

#include "util/object/finder.h"

/*
 * Unless a file is found already, try /proc/kcore, the boot image and the recording's own kcore. A
 * kcore that is found has its symbols loaded.
 */
void kernel_code__try_all(struct object *object, struct finder *finder);

/* If the file that was found is a raw boot image, load its symbols and sections, or refuse it. */
void kernel_code__finish_raw_image(struct object *object, struct finder *finder);

/* If the kernel's file has no symbols, give it those of kallsyms, or set a problem. */
void kernel_code__name_if_stripped(struct object *object);

#endif
