// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/tasks.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "util/object/build-id.h"

#define MAPPING_INDENT 32

/* "r-xp", as in /proc/PID/maps. */
static void add_mode(const struct task_event *event, struct textbuf *text)
{
	textbuf__printf(text, "%c%c%c%c", event->protection & PROT_READ ? 'r' : '-',
			event->protection & PROT_WRITE ? 'w' : '-',
			event->protection & PROT_EXEC ? 'x' : '-',
			event->flags & MAP_SHARED ? 's' : 'p');
}

static void print_mappings(const struct task *task, FILE *out)
{
	mapped_ranges ranges = task__ranges(task);

	vec__for_each(range, &ranges) {
		struct textbuf text __cleanup(textbuf__deinit) = { 0 };
		const struct task_event *record = range->record;

		add_mode(record, &text);
		textbuf__printf(&text, " %08" PRIx64 " ",
				record->offset + range->start - record->start);
		if (record->build_id.size)
			textbuf__add(&text, build_id__text(&record->build_id).hex);
		else
			textbuf__printf(&text, "%" PRIu64, record->inode);
		fprintf(out, "%*s%" PRIx64 "-%" PRIx64 " %s %s\n",
			MAPPING_INDENT + (int)task->depth, "", range->start, range->end,
			textbuf__text(&text), record->name);
	}
	vec__deinit(&ranges);
}

void task_tree__print(const struct task_tree *tree, bool with_mappings, FILE *out)
{
	fprintf(out, "# %8s %8s %8s  %s\n", "pid", "tid", "ppid", "comm");
	vec__for_each(each, &tree->tasks) {
		const struct task *task = *each;

		fprintf(out, "  %8d %8d %8d |%*s%s\n", task->pid, task->tid,
			task->parent ? task->parent->tid : -1, (int)task->depth, "", task->comm);
		if (with_mappings)
			print_mappings(task, out);
	}
}

static void describe_mapping(const struct task_event *event, struct textbuf *text)
{
	bool is_old = event->type == PERF_RECORD_MMAP;

	textbuf__printf(text, "PERF_RECORD_MMAP%s %d/%d: [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64,
			is_old ? "" : "2", event->pid, event->tid, event->start, event->size,
			event->offset);
	if (event->build_id.size)
		textbuf__printf(text, " <%s>", build_id__text(&event->build_id).hex);
	else if (!is_old)
		textbuf__printf(text, " %02x:%02x %" PRIu64 " %" PRIu64, event->major, event->minor,
				event->inode, event->generation);
	textbuf__add(text, "]: ");
	if (is_old)
		textbuf__add(text, event->protection & PROT_EXEC ? "x" : "r");
	else
		add_mode(event, text);
	textbuf__printf(text, " %s", event->name);
}

void task_event__describe(const struct task_event *event, struct textbuf *text)
{
	if (event->type == PERF_RECORD_COMM)
		textbuf__printf(text, "PERF_RECORD_COMM%s: %s:%d/%d",
				event->misc & PERF_RECORD_MISC_COMM_EXEC ? " exec" : "",
				event->name, event->pid, event->tid);
	else if (event->type == PERF_RECORD_FORK || event->type == PERF_RECORD_EXIT)
		textbuf__printf(text, "PERF_RECORD_%s(%d:%d):(%d:%d)",
				event->type == PERF_RECORD_FORK ? "FORK" : "EXIT", event->pid,
				event->tid, event->parent_pid, event->parent_tid);
	else
		describe_mapping(event, text);
}
