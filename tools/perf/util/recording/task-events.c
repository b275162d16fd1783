// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/task-events.h"

#include <sys/mman.h>

#include "lib/printable.h"
#include "util/recording/session.h"

static void read_file_identity(struct cursor *body, struct task_event *task)
{
	if (task->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		struct cursor size = cursor__slice(body, sizeof(u32));
		struct cursor bytes = cursor__slice(body, BUILD_ID_MAX);
		u8 stated = cursor__u8(&size);

		task->build_id.size = MIN(stated, BUILD_ID_MAX);
		cursor__copy(&bytes, task->build_id.bytes, task->build_id.size);
		return;
	}
	task->major = cursor__u32(body);
	task->minor = cursor__u32(body);
	task->inode = cursor__u64(body);
	task->generation = cursor__u64(body);
}

static void read_mapping(struct cursor *body, struct task_event *task)
{
	task->start = cursor__u64(body);
	task->size = cursor__u64(body);
	task->offset = cursor__u64(body);
	task->protection =
		task->misc & PERF_RECORD_MISC_MMAP_DATA ? PROT_READ : PROT_READ | PROT_EXEC;
	if (task->type == PERF_RECORD_MMAP2) {
		read_file_identity(body, task);
		task->protection = cursor__u32(body);
		task->flags = cursor__u32(body);
	}
}

/* The layouts are those of perf_event_open(2). */
static bool read_body(struct cursor body, struct task_event *task)
{
	task->pid = (s32)cursor__u32(&body);
	if (task->type == PERF_RECORD_FORK || task->type == PERF_RECORD_EXIT) {
		task->parent_pid = (s32)cursor__u32(&body);
		task->tid = (s32)cursor__u32(&body);
		task->parent_tid = (s32)cursor__u32(&body);
		task->name = "";
		return !body.overrun;
	}
	task->tid = (s32)cursor__u32(&body);
	if (task->type == PERF_RECORD_MMAP || task->type == PERF_RECORD_MMAP2)
		read_mapping(&body, task);
	else if (task->type != PERF_RECORD_COMM)
		return false;
	task->name = cursor__string(&body);
	return !body.overrun;
}

void recording__announce_task_event(struct recording *recording, const struct sideband *record)
{
	const struct read_options *options = recording->options;
	struct arena arena __cleanup(arena__deinit) = { 0 };
	struct task_event task = {
		.type = record->type,
		.misc = record->misc,
		.event = record->event,
		.writer_pid = MAX(record->pid, 0),
		.writer_tid = MAX(record->tid, 0),
		.cpu = MAX(record->cpu, 0),
		.time = record->time,
	};

	if (!task.event && recording->events.events.len)
		task.event = &recording->events.events.items[0]->event;
	if (!task.event || !read_body(record->body, &task))
		return;
	task.name = printable(&arena, task.name);
	task.thread = machine__thread(&recording->machine, task.pid, task.tid);
	options->task_event(options->context, &task);
}
