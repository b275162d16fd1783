/* SPDX-License-Identifier: GPL-2.0-only */
/* Many questions about code, answered on several threads with one analysis for each function. */
#ifndef UTIL_INFER_BATCH_H
#define UTIL_INFER_BATCH_H

#include "util/infer/infer.h"

#define TASK_RANK_SHIFT 40

struct task {
	struct object *object;
	struct debug_program *program; /* NULL if the object has no debug info */
	u64 address;
	/* Its object's place in the order of work << TASK_RANK_SHIFT. batch__run() adds the unit.
	 */
	u64 unit;
	u32 query;
	u32 worker;	   /* set by batch__run() */
	u32 new_code : 31; /* likewise: the size of its function, if it is the first task there */
	bool is_done : 1;
};

struct batch {
	VEC(struct task) tasks;
	struct inference **workers; /* one for each worker */
	unsigned int nr_workers;
	/* Called once for each task, on any thread, after infer__begin() on its function. */
	void (*answer)(void *context, struct inference *infer, const struct task *task);
	/* Optional: gives the task's function analysed, in place of the worker's own inference. */
	struct inference *(*analyse)(void *context, const struct task *task);
	void *context;
	/* Optional; called on any thread. */
	void (*progress)(void *context, size_t done, size_t total);
	void *progress_context;
};

/* Answer the tasks, and empty the list. */
void batch__run(struct batch *batch);

#endif
