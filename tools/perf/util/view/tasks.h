/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording's threads as a family tree, and what each process had mapped: --tasks and --mmaps. */
#ifndef UTIL_VIEW_TASKS_H
#define UTIL_VIEW_TASKS_H

#include "lib/strpool.h"
#include "util/recording/task-events.h"

/* A mapping as it was recorded. Those of a process are a list, which its children go on from. */
struct task_mapping {
	struct task_event record;
	const struct task_mapping *earlier;
};

struct task {
	s32 pid, tid;
	const char *comm;    /* its last */
	struct task *parent; /* NULL if its birth was not recorded */
	VEC(struct task *) children;
	u32 depth; /* 0 only for the idle thread */
	const struct task_mapping
		*mappings; /* of a main thread, since its last exec; the newest first */
};

/* A zeroed one is empty. */
struct task_tree {
	VEC(struct task *) tasks; /* after task_tree__order(): each before its children, by tid */
	struct u64map by_tid;
	struct strpool strings;
};

/* Frees the tasks and their mappings. */
void task_tree__deinit(struct task_tree *tree);

/* Apply the next record. A thread id that is used again gives a new task. */
void task_tree__add(struct task_tree *tree, const struct task_event *event);
/* Call it once, after the last record. */
void task_tree__order(struct task_tree *tree);

/* The part of a mapping that no later one covers. */
struct mapped_range {
	u64 start, end;
	const struct task_event *record;
};

typedef VEC(struct mapped_range) mapped_ranges;

/* What a process had mapped in the end, by address. The caller frees it. */
mapped_ranges task__ranges(const struct task *task);

#endif
