/* SPDX-License-Identifier: GPL-2.0-only */
/* Run numbered jobs on several threads. */
#ifndef LIB_PARALLEL_H
#define LIB_PARALLEL_H

#include "lib/base.h"

/* How many CPUs this process may run on. */
unsigned int parallel__nr_cpus(void);

/*
 * Call `run(context, worker, job)` for every job below `nr_jobs`, starting them in order. Each
 * `worker`, below `nr_workers`, is one thread; worker 0 is the caller.
 */
void parallel__run(unsigned int nr_workers, size_t nr_jobs,
		   void (*run)(void *context, unsigned int worker, size_t job), void *context);

#endif
