// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/order.h"

void run_queue__deinit(struct run_queue *queue)
{
	vec__deinit(&queue->runs);
}

void run_queue__push(struct run_queue *queue, struct run run)
{
	size_t at = queue->runs.len;
	struct run *runs;

	vec__push(&queue->runs, run);
	runs = queue->runs.items;
	for (; at && moment__is_before(run.first, runs[(at - 1) / 2].first); at = (at - 1) / 2)
		runs[at] = runs[(at - 1) / 2];
	runs[at] = run;
}

void run_queue__settle(struct run_queue *queue)
{
	struct run *runs = queue->runs.items, run = runs[0];
	size_t at = 0, child;

	for (; (child = 2 * at + 1) < queue->runs.len; at = child) {
		if (child + 1 < queue->runs.len &&
		    moment__is_before(runs[child + 1].first, runs[child].first))
			child++;
		if (!moment__is_before(runs[child].first, run.first))
			break;
		runs[at] = runs[child];
	}
	runs[at] = run;
}

void run_queue__pop(struct run_queue *queue)
{
	struct run last = vec__pop(&queue->runs);

	if (queue->runs.len) {
		queue->runs.items[0] = last;
		run_queue__settle(queue);
	}
}

struct moment run_queue__earliest(const struct run_queue *queue, size_t skipped,
				  struct moment limit)
{
	/* The root, or its two children. */
	for (size_t at = skipped; at <= 2 * skipped && at < queue->runs.len; at++) {
		if (moment__is_before(queue->runs.items[at].first, limit))
			limit = queue->runs.items[at].first;
	}
	return limit;
}
