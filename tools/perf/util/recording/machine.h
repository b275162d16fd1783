/* SPDX-License-Identifier: GPL-2.0-only */
/* The recorded machine at one moment: its threads, their maps and the kernel's. */
#ifndef UTIL_RECORDING_MACHINE_H
#define UTIL_RECORDING_MACHINE_H

#include "lib/vec.h"
#include "util/recording/address-space.h"
#include "util/recording/aux.h"
#include "util/recording/dso-table.h"

struct machine {
	struct arena arena;
	struct strpool comms;
	struct dso_table dsos;
	struct maps kernel_maps;
	struct map kernel_image; /* a generous span, for what is outside the recorded text */
	VEC(struct address_space *) spaces;
	struct u64map threads; /* by tid */
	struct u64map on_cpu;
	struct thread *recent_thread;
	u32 nr_threads;
	struct address_space *dead_spaces[DEAD_SPACES_KEPT];
	size_t nr_deaths;
};

/* Free the threads, maps and dsos. A zeroed machine is an empty one. */
void machine__deinit(struct machine *machine);

/* The slow path of machine__thread(). */
struct thread *machine__search_thread(struct machine *machine, s32 pid, s32 tid);

/* The thread that has this id now, made if it is new. `pid` is -1 if it is not known. */
static inline struct thread *machine__thread(struct machine *machine, s32 pid, s32 tid)
{
	struct thread *recent = machine->recent_thread;

	if (recent && recent->tid == tid && recent->pid == pid)
		return recent;
	return machine__search_thread(machine, pid, tid);
}

/*
 * Apply a record of a thread's name, birth, death or context switch, and ignore any other. False if
 * it does not parse.
 */
bool machine__apply_task(struct machine *machine, const struct sideband *record);
/* Likewise for the records that map memory: MMAP, MMAP2 and KSYMBOL. */
bool machine__apply_mapping(struct machine *machine, const struct sideband *record);

#endif
