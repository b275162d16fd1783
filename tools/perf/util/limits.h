/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every cap on the work done for one input. Each is far above what real programs need, and exists
 * so that a huge or damaged file cannot take unbounded time or memory. The comment on each says
 * what happens past it.
 */
#ifndef UTIL_LIMITS_H
#define UTIL_LIMITS_H

/* Objects and their symbols: util/object/, arch/ */

/* Debug info and types: util/dwarf/, util/types/ */

/* The flow of values: util/flow/ */

/* The inference of types: util/infer/ */

/* Recordings and branch traces: util/recording/, util/trace/ */

/* Profiles, views and advice: util/profile/, util/view/, util/advice/ */

#endif
