// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/batch.h"

#include <stdatomic.h>

#include "lib/parallel.h"
#include "lib/sort.h"

/*
 * A job is one unit, since each worker that takes part of a unit reads its types again. Only a unit
 * with a large share of the code, such as an amalgamation, is worth splitting.
 */
#define JOBS_PER_WORKER 16
#define SMALLEST_SPLIT_JOB 8192 /* bytes of code */

struct job {
	struct task *tasks;
	size_t len;
	u64 size; /* bytes of code */
	bool is_long;
};

struct run {
	struct batch *batch;
	VEC(struct job) jobs;
	atomic_size_t nr_done;
};

/* By object, unit and address. */
static void sort_tasks(struct batch *batch)
{
	vec__sort_by(&batch->tasks, address);
	vec__for_each(task, &batch->tasks)
		task->unit |= task->program ? debug_program__unit_of(task->program, task->address) %
						      BIT(TASK_RANK_SHIFT) :
					      0;
	vec__sort_by(&batch->tasks, unit);
}

static void answer_function(struct batch *batch, struct inference *infer, const struct job *job)
{
	size_t nr_ranges;
	const struct address_range *ranges = infer__ranges(infer, &nr_ranges);

	for (const struct address_range *range = ranges; range < ranges + nr_ranges; range++) {
		const struct task *before =
			sorted__floor(job->tasks, job->len, address, range->low - 1);
		size_t i = range->low && before ? before - job->tasks + 1 : 0;

		for (; i < job->len && job->tasks[i].address < range->high; i++) {
			if (!job->tasks[i].is_done)
				batch->answer(batch->context, infer, &job->tasks[i]);
			job->tasks[i].is_done = true;
		}
	}
}

static void run_job(void *context, unsigned int worker, size_t number)
{
	struct run *run = context;
	struct batch *batch = run->batch;
	const struct job *job = &run->jobs.items[number];
	struct inference *infer = batch->workers[worker];
	size_t nr_done;

	for (struct task *task = job->tasks; task < job->tasks + job->len; task++)
		task->worker = worker;
	for (struct task *task = job->tasks; task < job->tasks + job->len; task++) {
		if (task->is_done)
			continue;
		if (batch->analyse)
			infer = batch->analyse(batch->context, task);
		else
			infer__begin(infer, task->object,
				     task->program ? debug_program__reader(task->program, worker) :
						     NULL,
				     task->address);
		batch->answer(batch->context, infer, task);
		task->is_done = true;
		answer_function(batch, infer, job);
	}
	nr_done = atomic_fetch_add(&run->nr_done, job->len) + job->len;
	if (batch->progress)
		batch->progress(batch->progress_context, nr_done, batch->tasks.len);
}

/* Set each task's `new_code`, and give their sum. */
static u64 measure_code(struct batch *batch)
{
	const struct symbol *function = NULL;
	u64 total = 0;

	vec__for_each(task, &batch->tasks) {
		if (function && task->object == task[-1].object &&
		    task->address - function->address < function->size)
			continue;
		function = object__find_function(task->object, task->address);
		task->new_code = function ? MIN(function->size, INT32_MAX) : 0;
		total += task->new_code;
	}
	return total;
}

static void split_into_jobs(struct run *run, u64 job_size)
{
	struct job *job = NULL;

	vec__for_each(task, &run->batch->tasks) {
		u64 added = task->new_code;

		if (!job || task->object != task[-1].object || task->unit != task[-1].unit ||
		    (added && job->size >= job_size))
			job = vec__push(&run->jobs, (struct job){ .tasks = task });
		job->size += added;
		job->is_long = job->size > 2 * job_size;
		job->len++;
	}
}

/* A long job that started last would leave the other workers idle. */
static int compare_jobs(const void *left, const void *right)
{
	const struct job *a = left, *b = right;

	return a->is_long || b->is_long ? COMPARE(b->size, a->size) : COMPARE(a->tasks, b->tasks);
}

void batch__run(struct batch *batch)
{
	struct run run = { .batch = batch };
	u64 job_size;

	sort_tasks(batch);
	job_size = measure_code(batch) / JOBS_PER_WORKER / batch->nr_workers;
	split_into_jobs(&run, MAX(job_size, SMALLEST_SPLIT_JOB));
	vec__sort(&run.jobs, compare_jobs);
	parallel__run(batch->nr_workers, run.jobs.len, run_job, &run);
	vec__deinit(&run.jobs);
	batch->tasks.len = 0;
}
