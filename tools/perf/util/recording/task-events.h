/* SPDX-License-Identifier: GPL-2.0-only */
/* The records of threads and mappings, field by field, for those who show them as recorded. */
#ifndef UTIL_RECORDING_TASK_EVENTS_H
#define UTIL_RECORDING_TASK_EVENTS_H

#include "util/recording/thread.h"

struct event;
struct recording;
struct sideband;

struct task_event {
	u32 type; /* PERF_RECORD_COMM, _FORK, _EXIT, _MMAP or _MMAP2 */
	u16 misc;
	s32 pid, tid;
	const struct thread *thread; /* of those, as the record has left it; never NULL */
	const char *name;	     /* printable: the new comm, or the mapped path */
	s32 parent_pid, parent_tid;  /* FORK and EXIT */

	u64 start, size, offset;
	u32 protection, flags; /* PROT_* and MAP_*; MMAP has only PROT_EXEC */
	u32 major, minor;
	u64 inode, generation;
	struct build_id build_id; /* in place of those four, if its size is not 0 */

	/* Who wrote the record, where and when. They are 0 in records that perf made up. */
	const struct event *event; /* never NULL */
	s32 writer_pid, writer_tid, cpu;
	u64 time;
};

/* If the record is one of these and parses, pass it to the reader's `task_event` callback. */
void recording__announce_task_event(struct recording *recording, const struct sideband *record);

#endif
