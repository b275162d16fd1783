/* SPDX-License-Identifier: GPL-2.0-only */
/* The bounds of functions in a stripped file, which its table for unwinding still has. */
#ifndef UTIL_OBJECT_UNNAMED_CODE_H
#define UTIL_OBJECT_UNNAMED_CODE_H

#include "util/object/object.h"

/* Give the bounds of the function that holds `address`. False if .eh_frame_hdr lists none there. */
bool object__find_unnamed_code(const struct object *object, u64 address, u64 *low, u64 *high);

#endif
