/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding how the address of an access changes from one iteration of its loop to the next. */
#ifndef UTIL_FLOW_MOTION_H
#define UTIL_FLOW_MOTION_H

#include "util/flow/flow.h"
#include "util/motion.h"

/* In the innermost loop in which it moves at all. The flow must be solved. */
struct motion flow__motion(const struct flow *flow, const struct access *access);

#endif
