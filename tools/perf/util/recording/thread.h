/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A recorded thread and its address space, as they are at the time of the sample being delivered.
 */
#ifndef UTIL_RECORDING_THREAD_H
#define UTIL_RECORDING_THREAD_H

#include <linux/perf_event.h>

#include "util/recording/dso.h"

enum cpumode {
	CPUMODE_UNKNOWN = PERF_RECORD_MISC_CPUMODE_UNKNOWN,
	CPUMODE_KERNEL = PERF_RECORD_MISC_KERNEL,
	CPUMODE_USER = PERF_RECORD_MISC_USER,
	CPUMODE_HYPERVISOR = PERF_RECORD_MISC_HYPERVISOR,
	CPUMODE_GUEST_KERNEL = PERF_RECORD_MISC_GUEST_KERNEL,
	CPUMODE_GUEST_USER = PERF_RECORD_MISC_GUEST_USER,
};

struct map {
	u64 start, end;
	u64 offset; /* the place's offset at `start` */
	struct dso *dso;
	bool is_executable;
	/* Of a MAP_SHARED mapping: which memory it is, and what to add to an address for its
	 * offset. */
	u64 shared_id, shared_bias;
};

/* A thread id that is used again gives a new thread. */
struct thread {
	u32 index; /* dense */
	s32 pid, tid;
	const char *comm; /* interned, so equal names are equal pointers; ":TID" if never named */
	struct address_space *space;
};

/*
 * The map that holds an address of the user's or the kernel's, or NULL. The pointer holds until the
 * next search.
 */
const struct map *thread__find_map(const struct thread *thread, enum cpumode cpumode, u64 address);
/* The place of that address. Its dso is NULL if nothing is mapped there. */
struct place thread__place(const struct thread *thread, enum cpumode cpumode, u64 address);

/* For an address that comes with no mode (data, a branch's end): the user's, else the kernel's. */
struct place thread__place_any(const struct thread *thread, u64 address);
/*
 * The place of a data address, for place__locate_data(). It finds a file's data and .bss also when
 * only its code was recorded as mapped. This opens the file, and the offset is a link-time address.
 */
struct place thread__place_data(const struct thread *thread, u64 address);
/*
 * Whether other processes can reach the byte at this address, through a MAP_SHARED mapping. If so,
 * `*id` and `*offset` are equal for that byte in all of them, wherever they have mapped it. Only
 * `perf record -d` and `perf mem record` record mappings that hold no code.
 */
bool thread__shared_place(const struct thread *thread, u64 address, u64 *id, u64 *offset);
/* No stack is taken to be deeper than this. */
#define FIRST_STACK_REACH (1 << 30)
/*
 * Whether a user's stack pointer is in the stack that the kernel gave the process. Those of other
 * threads, and of goroutines and coroutines on any thread, lie among other memory.
 */
bool thread__is_first_stack(const struct thread *thread, u64 stack_pointer);
/* CPUMODE_KERNEL or CPUMODE_USER, judged by the address alone. */
enum cpumode thread__cpumode_of(const struct thread *thread, u64 address);

#endif
