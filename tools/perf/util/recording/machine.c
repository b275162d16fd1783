// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/machine.h"

#include "lib/printable.h"

#define IDLE_TID 0

struct thread_entry {
	struct thread thread; /* first, so that either converts to the other */
	bool is_named;
	bool has_exited;
};

static struct thread_entry *thread__entry(struct thread *thread)
{
	return (struct thread_entry *)thread;
}

static void forget_maps(struct address_space *space)
{
	maps__deinit(&space->maps);
	maps__deinit(&space->before_exec);
}

void machine__deinit(struct machine *machine)
{
	vec__for_each(space, &machine->spaces)
		forget_maps(*space);
	vec__deinit(&machine->spaces);
	maps__deinit(&machine->kernel_maps);
	u64map__deinit(&machine->threads);
	u64map__deinit(&machine->on_cpu);
	dso_table__deinit(&machine->dsos);
	strpool__deinit(&machine->comms);
	arena__deinit(&machine->arena);
}

static struct thread *find_thread(const struct machine *machine, s32 tid)
{
	return u64map__get_pointer(&machine->threads, (u32)tid);
}

static void set_comm(struct machine *machine, struct thread *thread, const char *comm)
{
	thread->comm = strpool__intern(&machine->comms, printable(&machine->arena, comm));
}

static struct thread *add_thread(struct machine *machine, s32 pid, s32 tid,
				 struct address_space *space)
{
	struct thread *thread = &arena__new(&machine->arena, struct thread_entry)->thread;
	char *number __autofree = xasprintf(":%d", tid);

	if (!space) {
		space = arena__new(&machine->arena, struct address_space);
		space->machine = machine;
		vec__push(&machine->spaces, space);
	}
	space->nr_threads++;
	*thread = (struct thread){ machine->nr_threads++, pid, tid, NULL, space };
	set_comm(machine, thread, tid == IDLE_TID ? "swapper" : number);
	u64map__set_pointer(&machine->threads, (u32)tid, thread);
	machine->recent_thread = NULL;
	return thread;
}

/* The address space that a new thread joins, or NULL if it starts one. */
static struct address_space *space_of_process(struct machine *machine, s32 pid, s32 tid)
{
	if (pid == tid || pid == -1)
		return NULL;
	return (find_thread(machine, pid) ?: add_thread(machine, pid, pid, NULL))->space;
}

struct thread *machine__search_thread(struct machine *machine, s32 pid, s32 tid)
{
	struct thread *thread = find_thread(machine, tid);

	if (!thread) {
		thread = add_thread(machine, pid, tid, space_of_process(machine, pid, tid));
	} else if (thread->pid == -1 && pid != -1) {
		thread->pid = pid;
		if (pid != tid) {
			thread->space = space_of_process(machine, pid, tid);
			thread->space->nr_threads++;
		}
	}
	machine->recent_thread = thread;
	return thread;
}

static void apply_exec(struct thread *thread)
{
	struct address_space *space = thread->space;

	maps__deinit(&space->before_exec);
	space->before_exec = space->maps;
	space->maps = (struct maps){ 0 };
	/*
	 * When a thread other than the main one calls exec(), it takes over the main one's id, for
	 * which an EXIT was recorded. So that thread is alive again.
	 */
	if (thread__entry(thread)->has_exited) {
		thread__entry(thread)->has_exited = false;
		space->nr_threads++;
	}
}

static bool apply_comm(struct machine *machine, struct cursor body, u16 misc)
{
	s32 pid = (s32)cursor__u32(&body), tid = (s32)cursor__u32(&body);
	const char *comm = cursor__string(&body);
	struct thread *thread;

	if (body.overrun)
		return false;
	thread = machine__thread(machine, pid, tid);
	set_comm(machine, thread, comm);
	thread__entry(thread)->is_named = true;
	if (misc & PERF_RECORD_MISC_COMM_EXEC)
		apply_exec(thread);
	return true;
}

struct task_record {
	s32 pid, parent_pid, tid, parent_tid;
};

static struct task_record read_task(struct cursor *body)
{
	struct task_record task;

	task.pid = (s32)cursor__u32(body);
	task.parent_pid = (s32)cursor__u32(body);
	task.tid = (s32)cursor__u32(body);
	task.parent_tid = (s32)cursor__u32(body);
	return task;
}

static bool apply_fork(struct machine *machine, struct cursor body, u16 misc)
{
	struct task_record task = read_task(&body);
	struct thread *parent, *child;

	if (body.overrun)
		return false;
	if (task.tid == task.parent_tid)
		return true;
	parent = machine__thread(machine, task.parent_pid, task.parent_tid);
	/* The parent's id was used again, and the records that say so were lost. */
	if (parent->pid != task.parent_pid)
		parent = add_thread(machine, task.parent_pid, task.parent_tid,
				    space_of_process(machine, task.parent_pid, task.parent_tid));
	child = add_thread(machine, task.pid, task.tid,
			   space_of_process(machine, task.pid, task.tid));
	if (thread__entry(parent)->is_named) {
		child->comm = parent->comm;
		thread__entry(child)->is_named = true;
	}
	/* With FORK_EXEC, perf is describing a process that was there: its own maps follow. */
	if (task.pid == task.tid && !(misc & PERF_RECORD_MISC_FORK_EXEC))
		maps__copy(&child->space->maps, &parent->space->maps);
	return true;
}

static bool apply_exit(struct machine *machine, struct cursor body)
{
	struct thread *thread = find_thread(machine, read_task(&body).tid);
	struct address_space **slot;

	if (body.overrun || !thread || thread__entry(thread)->has_exited)
		return !body.overrun;
	thread__entry(thread)->has_exited = true;
	if (--thread->space->nr_threads)
		return true;
	slot = &machine->dead_spaces[machine->nr_deaths++ % DEAD_SPACES_KEPT];
	if (*slot && !(*slot)->nr_threads)
		forget_maps(*slot);
	*slot = thread->space;
	return true;
}

bool sideband__next_thread(const struct sideband *record, s32 *pid, s32 *tid)
{
	bool is_out = record->misc & PERF_RECORD_MISC_SWITCH_OUT;
	struct cursor body = record->body;

	/* These two name the next thread in their bodies; a switch in is recorded by that thread.
	 */
	if (record->type == PERF_RECORD_ITRACE_START ||
	    (record->type == PERF_RECORD_SWITCH_CPU_WIDE && is_out)) {
		*pid = (s32)cursor__u32(&body);
		*tid = (s32)cursor__u32(&body);
		return !body.overrun;
	}
	*pid = record->pid;
	*tid = record->tid;
	return (record->type == PERF_RECORD_SWITCH ||
		record->type == PERF_RECORD_SWITCH_CPU_WIDE) &&
	       !is_out;
}

static bool apply_switch(struct machine *machine, const struct sideband *record)
{
	s32 pid, tid;

	if (!sideband__next_thread(record, &pid, &tid))
		return record->type == PERF_RECORD_SWITCH; /* a switch out, which has no body */
	if (record->cpu >= 0 && tid != -1)
		u64map__set_pointer(&machine->on_cpu, record->cpu,
				    machine__thread(machine, pid, tid));
	return true;
}

bool machine__apply_task(struct machine *machine, const struct sideband *record)
{
	switch (record->type) {
	case PERF_RECORD_COMM:
		return apply_comm(machine, record->body, record->misc);
	case PERF_RECORD_FORK:
		return apply_fork(machine, record->body, record->misc);
	case PERF_RECORD_EXIT:
		return apply_exit(machine, record->body);
	case PERF_RECORD_ITRACE_START:
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		return apply_switch(machine, record);
	default:
		return true;
	}
}
