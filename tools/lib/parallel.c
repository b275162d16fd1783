// SPDX-License-Identifier: GPL-2.0-only
#include "lib/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "lib/alloc.h"

struct job_queue {
	void (*run)(void *context, unsigned int worker, size_t job);
	void *context;
	size_t nr_jobs;
	atomic_size_t next_job;
	atomic_uint next_worker;
};

unsigned int parallel__nr_cpus(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : CPU_COUNT(&cpus);
}

static void drain(struct job_queue *queue, unsigned int worker)
{
	size_t job;

	while ((job = atomic_fetch_add(&queue->next_job, 1)) < queue->nr_jobs)
		queue->run(queue->context, worker, job);
}

static void *thread_main(void *argument)
{
	struct job_queue *queue = argument;

	drain(queue, atomic_fetch_add(&queue->next_worker, 1));
	return NULL;
}

void parallel__run(unsigned int nr_workers, size_t nr_jobs,
		   void (*run)(void *context, unsigned int worker, size_t job), void *context)
{
	struct job_queue queue = { run, context, nr_jobs, 0, 1 };
	pthread_t *threads = xcalloc(nr_workers, sizeof(*threads));
	size_t started = 0;

	/* A thread that cannot start only leaves more jobs to the others. */
	while (started + 1 < MIN(nr_workers, nr_jobs) &&
	       !pthread_create(&threads[started], NULL, thread_main, &queue))
		started++;
	drain(&queue, 0);
	while (started)
		pthread_join(threads[--started], NULL);
	free(threads);
}

static void *background_main(void *argument)
{
	struct background_job *job = argument;

	job->run(job->context);
	return NULL;
}

void background_job__start(struct background_job *job, void (*run)(void *context), void *context)
{
	job->run = run;
	job->context = context;
	job->is_running = !pthread_create(&job->thread, NULL, background_main, job);
	if (!job->is_running)
		run(context);
}

void background_job__wait(struct background_job *job)
{
	if (job->is_running)
		pthread_join(job->thread, NULL);
	job->is_running = false;
}
