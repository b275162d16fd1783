// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/tasks.h"

#define IDLE_TID 0

void task_tree__deinit(struct task_tree *tree)
{
	vec__for_each(task, &tree->tasks)
		vec__deinit(&(*task)->children);
	vec__deinit(&tree->tasks);
	u64map__deinit(&tree->by_tid);
	strpool__deinit(&tree->strings);
}

static struct task *add_task(struct task_tree *tree, s32 pid, s32 tid, struct task *parent)
{
	struct arena *arena = &tree->strings.arena;
	struct task *task = arena__new(arena, struct task);

	*task = (struct task){
		.pid = tid == IDLE_TID ? 0 : pid,
		.tid = tid,
		.comm = tid == IDLE_TID ? "swapper" : arena__printf(arena, ":%d", tid),
		.parent = parent,
	};
	if (parent)
		vec__push(&parent->children, task);
	vec__push(&tree->tasks, task);
	u64map__set_pointer(&tree->by_tid, (u32)tid, task);
	return task;
}

static struct task *task_of(struct task_tree *tree, s32 pid, s32 tid)
{
	return u64map__get_pointer(&tree->by_tid, (u32)tid) ?: add_task(tree, pid, tid, NULL);
}

static bool descends_from(const struct task *task, const struct task *ancestor)
{
	while (task && task != ancestor)
		task = task->parent;
	return task;
}

static void add_fork(struct task_tree *tree, const struct task_event *event)
{
	struct task *parent = task_of(tree, event->parent_pid, event->parent_tid);
	struct task *child = u64map__get_pointer(&tree->by_tid, (u32)event->tid);
	bool was_running = event->misc & PERF_RECORD_MISC_FORK_EXEC;

	/* perf lists the running processes by pid, so a child may have named this one already. */
	if (child && was_running && !child->parent && !descends_from(parent, child)) {
		child->parent = parent;
		vec__push(&parent->children, child);
		return;
	}
	child = add_task(tree, event->pid, event->tid, parent);
	child->comm = strpool__intern(&tree->strings, event->thread->comm);
	if (event->pid == event->tid && !was_running)
		child->mappings = task_of(tree, event->parent_pid, event->parent_pid)->mappings;
}

static void add_mapping(struct task_tree *tree, const struct task_event *event)
{
	struct task *process = task_of(tree, event->pid, event->pid);
	struct task_mapping mapping = { *event, process->mappings };

	mapping.record.name = strpool__intern(&tree->strings, event->name);
	mapping.record.size = MIN(event->size, UINT64_MAX - event->start);
	process->mappings = arena__copy(&tree->strings.arena, &mapping, sizeof(mapping));
}

void task_tree__add(struct task_tree *tree, const struct task_event *event)
{
	bool is_mapping = event->type == PERF_RECORD_MMAP || event->type == PERF_RECORD_MMAP2;

	if (event->type == PERF_RECORD_FORK && event->tid != event->parent_tid) {
		add_fork(tree, event);
	} else if (event->type == PERF_RECORD_COMM) {
		struct task *task = task_of(tree, event->pid, event->tid);

		task->comm = strpool__intern(&tree->strings, event->name);
		if (event->misc & PERF_RECORD_MISC_COMM_EXEC)
			task->mappings = NULL;
	} else if (is_mapping && (event->misc & PERF_RECORD_MISC_CPUMODE_MASK) != CPUMODE_KERNEL) {
		add_mapping(tree, event);
	}
}

static int compare_tids_downwards(const void *left, const void *right)
{
	return COMPARE((*(struct task *const *)right)->tid, (*(struct task *const *)left)->tid);
}

void task_tree__order(struct task_tree *tree)
{
	VEC(struct task *) stack = { 0 };

	task_of(tree, IDLE_TID, IDLE_TID);
	vec__for_each(task, &tree->tasks) {
		if (!(*task)->parent)
			vec__push(&stack, *task);
	}
	vec__sort(&stack, compare_tids_downwards);
	for (tree->tasks.len = 0; stack.len;) {
		struct task *task = vec__pop(&stack);

		task->depth = task->parent ? task->parent->depth + 1 : task->tid != IDLE_TID;
		vec__push(&tree->tasks, task);
		vec__sort(&task->children, compare_tids_downwards);
		vec__for_each(child, &task->children)
			vec__push(&stack, *child);
	}
	vec__deinit(&stack);
}

/* The addresses from one end of a mapping up to the next, in any mapping. */
struct segment {
	u64 start;
	const struct task_event *record; /* the newest that covers it, or NULL */
	size_t next_free;		 /* itself, or if it has its record, a later one to try */
};

static int compare_segments(const void *left, const void *right)
{
	return COMPARE(((const struct segment *)left)->start,
		       ((const struct segment *)right)->start);
}

/* The first from `at` on with no record. Each step halves the way for the next search. */
static size_t find_free(struct segment *segments, size_t at)
{
	while (segments[at].next_free != at)
		at = segments[at].next_free = segments[segments[at].next_free].next_free;
	return at;
}

/* Mappings are laid down from the newest, each on only the segments that are still free. */
mapped_ranges task__ranges(const struct task *task)
{
	VEC(struct segment) segments = { 0 };
	mapped_ranges ranges = { 0 };

	for (const struct task_mapping *each = task->mappings; each; each = each->earlier) {
		vec__push(&segments, (struct segment){ .start = each->record.start });
		vec__push(&segments,
			  (struct segment){ .start = each->record.start + each->record.size });
	}
	vec__sort(&segments, compare_segments);
	for (size_t i = 0; i < segments.len; i++)
		segments.items[i].next_free = i;
	for (const struct task_mapping *each = task->mappings; each && segments.len;
	     each = each->earlier) {
		const struct task_event *record = &each->record;
		size_t at = sorted__floor(segments.items, segments.len, start, record->start) -
			    segments.items;

		while (segments.items[at = find_free(segments.items, at)].start <
		       record->start + record->size) {
			segments.items[at].record = record;
			segments.items[at].next_free = at + 1;
		}
	}
	for (size_t i = 0; i + 1 < segments.len; i++) {
		struct mapped_range range = { segments.items[i].start, segments.items[i + 1].start,
					      segments.items[i].record };

		if (!range.record || range.start == range.end)
			continue;
		if (ranges.len && vec__last(&ranges)->record == range.record &&
		    vec__last(&ranges)->end == range.start)
			vec__last(&ranges)->end = range.end;
		else
			vec__push(&ranges, range);
	}
	vec__deinit(&segments);
	return ranges;
}
