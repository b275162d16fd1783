/* SPDX-License-Identifier: GPL-2.0-only */
/* Many questions about code, answered on several threads with one analysis for each function. */
#ifndef UTIL_INFER_BATCH_H
#define UTIL_INFER_BATCH_H

#include "util/infer/infer.h"

struct batch_object {
	struct object *object;
	struct debug_program *program; /* NULL if the object has no debug info */
};

/* There may be one for each instruction of a kernel, and they are sorted twice, so it is small. */
struct task {
	u64 address;
	u64 unit; /* its object's rank in the high bits, and in the low ones its unit there */
	u32 query;
	u32 new_code : 31; /* the size of its function, if it is the first task there */
	bool is_done : 1;
};

/* A task as its callbacks get it. */
struct assignment {
	struct object *object;
	struct debug_program *program;
	u64 address;
	u32 query;
	u32 next_query; /* the one that is likely to follow, for prefetching */
	unsigned int worker;
};

struct batch {
	VEC(struct batch_object) objects; /* by rank, which is the order of work */
	VEC(struct task) tasks;
	struct inference **workers; /* one for each worker */
	unsigned int nr_workers;
	/* Called once for each task, on any thread, after infer__begin() on its function. */
	void (*answer)(void *context, struct inference *infer, const struct assignment *task);
	/* Optional: gives the task's function analysed, in place of the worker's own inference. */
	struct inference *(*analyse)(void *context, const struct assignment *task);
	void *context;
	/* Optional; called on any thread. */
	void (*progress)(void *context, size_t done, size_t total);
	void *progress_context;
};

/* Ask about an address in the object of this rank. `query` is a number of the caller's. */
void batch__add(struct batch *batch, u32 rank, u64 address, u32 query);
/* Answer the tasks, and empty the list. */
void batch__run(struct batch *batch);

#endif
