/* SPDX-License-Identifier: GPL-2.0-only */
/* The files and regions that a recording maps, each kept once. */
#ifndef UTIL_RECORDING_DSO_TABLE_H
#define UTIL_RECORDING_DSO_TABLE_H

#include <time.h>

#include "lib/strpool.h"
#include "util/recording/dso.h"
#include "util/recording/facts.h"

#define KERNEL_NAME "[kernel.kallsyms]"

/* What tells two files of one path apart. Zero members are unknown. */
struct file_identity {
	struct build_id build_id;
	u64 device, inode, inode_generation;
};

struct dso_entry {
	struct dso dso; /* first, so that either converts to the other */
	struct dso_table *table;
	const char *path; /* interned, and not made printable */
	struct file_identity identity;
	s32 mappers[MAX_MAPPERS]; /* the first process that mapped it, then the latest ones */
	u32 nr_mappers;
	u64 first_mapped_at; /* on the samples' clock; 0 if it was mapped before the recording began
			      */
	bool was_replaced;   /* another file was mapped from its path afterwards */
	bool is_injected;    /* `perf inject --jit` made it, after the run */
	bool was_probed, has_code_shift;
	u64 code_shift;			 /* link-time address - file offset, in its code */
	u64 kernel_start, kernel_anchor; /* the start and file offset of the kernel's mapping */
	bool is_ksymbol;		 /* it is a BPF program or a trampoline */
	struct object *object;
};

struct dso_table {
	const struct recording_facts *facts;
	struct object_search search;
	struct strpool paths;
	VEC(struct dso_entry *) dsos;
	struct u64map by_identity; /* see identity_key() */
	struct u64map last_mapped; /* by path and device */
	struct u64map build_ids;   /* from the header, by path */
	struct u64map has_two_ids; /* the paths to which the header gives different build ids */
	/* When the recording was last written, in nanoseconds since the epoch; 0 for a pipe. */
	u64 saved_at;
	const u64 *first_sample_time; /* of those delivered so far */
	const char *vmlinux;	      /* the kernel's path, if the header gives one */
};

/* The table's entry for a dso that it made. */
static inline struct dso_entry *dso__entry(const struct dso *dso)
{
	return (struct dso_entry *)dso;
}

/* Close every object, and free the dsos and their names. */
void dso_table__deinit(struct dso_table *table);

/*
 * The dso of that kind and path whose identity does not contradict this one, added if there is
 * none. The table owns it, and copies the arguments.
 */
struct dso_entry *dso_table__get(struct dso_table *table, enum dso_kind kind, const char *path,
				 const struct file_identity *identity);
/* Likewise, the one dso that stands for all the generated code of a process. */
struct dso_entry *dso_table__get_jit(struct dso_table *table, s32 pid);

/* Note when one of the files of the recording itself was last written. */
void dso_table__note_recording(struct dso_table *table, struct timespec written);

/* Note that process `pid` mapped the file at `time`, or at 0 if perf found it mapped already. */
void dso_entry__note_mapping(struct dso_entry *entry, s32 pid, u64 time);

/*
 * Note a build id from the recording's header, for the dsos of that path that have none of their
 * own.
 */
void dso_table__add_build_id(struct dso_table *table, const char *path, bool in_kernel,
			     const struct build_id *build_id);

/* Whether a name in the kernel's address space is a module's: "[ext4]", ".../ext4.ko.xz". */
bool path__is_module(const char *path);

#endif
