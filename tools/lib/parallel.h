/* SPDX-License-Identifier: GPL-2.0-only */
/* Run numbered jobs on several threads. */
#ifndef LIB_PARALLEL_H
#define LIB_PARALLEL_H

#include <pthread.h>

#include "lib/base.h"

/* How many CPUs this process may run on; 1 if the kernel does not say. */
unsigned int parallel__nr_cpus(void);

/*
 * Call `run(context, worker, job)` once for every job below `nr_jobs`, and return when all have
 * finished. Jobs start in order, on up to `nr_workers` threads. `worker` is the number of the
 * thread, so `run` can use it to index state that needs no lock. Worker 0 is the caller.
 */
void parallel__run(unsigned int nr_workers, size_t nr_jobs,
		   void (*run)(void *context, unsigned int worker, size_t job), void *context);

/* One job that runs beside its caller. A zeroed one is idle. */
struct background_job {
	pthread_t thread;
	void (*run)(void *context);
	void *context;
	bool is_running;
};

/* Start an idle one. If there can be no further thread, it has run by the time this returns. */
void background_job__start(struct background_job *job, void (*run)(void *context), void *context);

/* Return once it is idle. */
void background_job__wait(struct background_job *job);

#endif
