/* SPDX-License-Identifier: GPL-2.0-only */
/* Where distributions keep kernels, modules and their debug info, and what to do without them. */
#ifndef UTIL_OBJECT_KERNEL_H
#define UTIL_OBJECT_KERNEL_H

#include <sys/utsname.h>

#include "util/object/finder.h"

#define KERNEL_NAME "[kernel.kallsyms]"
#define LIVE_KALLSYMS "/proc/kallsyms"

/* Of the kernel that this process runs under; of size 0 if it cannot be read. */
struct build_id kernel__running_build_id(void);
/* Whether the kernel or module that is running now is the one that was recorded. */
bool kernel__is_running(const struct object *object);
/* The recorded kernel's release, which may be kept in `*host`; NULL if it is not known. */
const char *kernel__release(const struct object *object, struct utsname *host);
/* Try the standard paths of the vmlinux or module, with debug info first. */
void kernel__try_paths(struct finder *finder);
/* Which package has the debug info, as a clause for a message. */
struct error kernel__remedy(const struct object *object);
/* Take symbols from a kallsyms of the recorded kernel, from any boot. False if none is to be had.
 */
bool kernel__load_kallsyms(struct object *object);
/* The same from that of `perf record --kcore` alone. `module` is "[NAME]", or NULL for the kernel.
 */
bool kernel__load_recorded_kallsyms(struct object *object, const char *module);
/* Find the symbol by which the recording says where KASLR put the kernel. */
void kernel__find_anchor(struct object *object);

#endif
