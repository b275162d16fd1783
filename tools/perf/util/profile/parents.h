/* SPDX-License-Identifier: GPL-2.0-only */
/* The sort key `parent`: the nearest function in a sample's call chain that a pattern matches. */
#ifndef UTIL_PROFILE_PARENTS_H
#define UTIL_PROFILE_PARENTS_H

#include <regex.h>

#include "util/profile/profile.h"

/* Upstream's: the kernel's entries for system calls and page faults. */
#define DEFAULT_PARENT_PATTERN "^sys_|^do_page_fault"

/* Set each entry's `parent`. The profile must have PROFILE_CALL_CHAIN. */
void profile__find_parents(struct profile *profile, const regex_t *pattern);

#endif
