/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The data address of a timer or PEBS sample, from the registers that `perf record --user-regs`,
 * `--intr-regs` or `--call-graph dwarf` saved with it. A wrong address is worse than none, so
 * wherever the code leaves a doubt there is none.
 *
 *	runs.c		which instructions ran just before the sample
 *	equations.c	from their operations and the registers, to the address
 */
#ifndef UTIL_ADDRESSES_FINDER_H
#define UTIL_ADDRESSES_FINDER_H

#include "lib/base.h"

struct address_finder;
struct event;
struct sample;

/* Whether the event's samples have registers from which to compute data addresses. */
bool event__has_computed_addresses(const struct event *event);
/*
 * Whether the user asked for registers and gets no addresses, since the event is precise. Those
 * that come with `--call-graph dwarf` were not asked for.
 */
bool event__has_useless_registers(const struct event *event);

/* A finder keeps what it learns of one recording's code. Destroy it before that is closed. */
struct address_finder *address_finder__create(void);
/* Free it. It may be NULL. */
void address_finder__destroy(struct address_finder *finder);

/*
 * A copy of a sample that `sampler`, such an event, took. It holds until the next call. Its `addr`
 * is that of the instruction before the sampled one if `is_late`, and else of the sampled one; or
 * 0.
 */
const struct sample *address_finder__amend(struct address_finder *finder,
					   const struct sample *sample, const struct event *sampler,
					   bool is_late);

#endif
