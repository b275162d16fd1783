/* SPDX-License-Identifier: GPL-2.0-only */
/* Where distributions keep kernels, modules and their debug info, and what to do without them. */
#ifndef UTIL_OBJECT_KERNEL_H
#define UTIL_OBJECT_KERNEL_H

#include "util/object/finder.h"

#define KERNEL_NAME "[kernel.kallsyms]"

/* Of the kernel that this process runs under; of size 0 if it cannot be read. */
struct build_id kernel__running_build_id(void);
/* Try the standard paths of the vmlinux or module, with debug info first. */
void kernel__try_paths(struct finder *finder);
/* Which package has the debug info, as a clause for a message. */
struct error kernel__remedy(const struct object *object);
/* With no file, take symbols from the recorded kernel's kallsyms, if that is to be had. */
void kernel__load_kallsyms(struct object *object);
/* Find the symbol by which the recording says where KASLR put the kernel. */
void kernel__find_anchor(struct object *object);

#endif
