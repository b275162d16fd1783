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

#define RANK_SHIFT 40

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

void batch__add(struct batch *batch, u32 rank, u64 address, u32 query)
{
	*vec__push_blank(&batch->tasks) =
		(struct task){ address, (u64)rank << RANK_SHIFT, .query = query };
}

static const struct batch_object *object_of(const struct batch *batch, const struct task *task)
{
	return &batch->objects.items[task->unit >> RANK_SHIFT];
}

/* By object, unit and address. */
static void sort_tasks(struct batch *batch)
{
	vec__sort_by(&batch->tasks, address);
	vec__for_each(task, &batch->tasks) {
		struct debug_program *program = object_of(batch, task)->program;

		if (program)
			task->unit |=
				debug_program__unit_of(program, task->address) % BIT(RANK_SHIFT);
	}
	vec__sort_by(&batch->tasks, unit);
}

static struct assignment assign(const struct batch *batch, const struct task *task,
				unsigned int worker)
{
	const struct batch_object *in = object_of(batch, task);

	return (struct assignment){ in->object,
				    in->program,
				    task->address,
				    task->query,
				    task[task != vec__last(&batch->tasks)].query,
				    worker };
}

static void answer(struct batch *batch, struct inference *infer, struct task *task,
		   unsigned int worker)
{
	struct assignment assignment = assign(batch, task, worker);

	if (!task->is_done)
		batch->answer(batch->context, infer, &assignment);
	task->is_done = true;
}

static void answer_function(struct batch *batch, struct inference *infer, const struct job *job,
			    unsigned int worker)
{
	size_t nr_ranges;
	const struct address_range *ranges = infer__ranges(infer, &nr_ranges);

	for (const struct address_range *range = ranges; range < ranges + nr_ranges; range++) {
		const struct task *before =
			sorted__floor(job->tasks, job->len, address, range->low - 1);
		size_t i = range->low && before ? before - job->tasks + 1 : 0;

		for (; i < job->len && job->tasks[i].address < range->high; i++)
			answer(batch, infer, &job->tasks[i], worker);
	}
}

static struct inference *analyse(struct batch *batch, struct assignment task)
{
	if (batch->analyse)
		return batch->analyse(batch->context, &task);
	infer__begin(batch->workers[task.worker], task.object,
		     task.program ? debug_program__reader(task.program, task.worker) : NULL,
		     task.address);
	return batch->workers[task.worker];
}

static void run_job(void *context, unsigned int worker, size_t number)
{
	struct run *run = context;
	struct batch *batch = run->batch;
	const struct job *job = &run->jobs.items[number];
	size_t nr_done;

	for (struct task *task = job->tasks; task < job->tasks + job->len; task++) {
		struct inference *infer;

		if (task->is_done)
			continue;
		infer = analyse(batch, assign(batch, task, worker));
		answer(batch, infer, task, worker);
		answer_function(batch, infer, job, worker);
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
		if (function && object_of(batch, task) == object_of(batch, task - 1) &&
		    task->address - function->address < function->size)
			continue;
		function = object__find_function(object_of(batch, task)->object, task->address);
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

		if (!job || task->unit != task[-1].unit || (added && job->size >= job_size))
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
