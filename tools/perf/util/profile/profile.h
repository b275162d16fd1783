/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The collected profile, from which every output is built.
 *
 * Recordings are streamed once. Samples that pass the filters are counted in entries, which differ
 * by event and instruction and, beyond that, only in the details that the caller asks for. Memory
 * therefore follows distinct addresses, not samples. Types are then found in one batch.
 *
 * A profile is read-only once collected, and all that it points to lives as long as it does.
 * Commands get theirs from cmd/profile.h, which adds options, progress and messages.
 */
#ifndef UTIL_PROFILE_PROFILE_H
#define UTIL_PROFILE_PROFILE_H

#include "util/dwarf/lines.h"
#include "util/limits.h"
#include "util/profile/address-log.h"
#include "util/profile/counts.h"
#include "util/profile/filter.h"
#include "util/profile/query.h"
#include "util/recording/facts.h"
#include "util/trace/options.h"

/* What entries must tell apart. A detail that was not asked for is 0 or NULL. */
enum profile_detail {
	PROFILE_TYPES = 1 << 0,
	PROFILE_THREAD = 1 << 1,
	PROFILE_COMM = 1 << 2,
	PROFILE_CPU = 1 << 3,
	PROFILE_DATA_SOURCE = 1 << 4,
	PROFILE_DATA_ADDRESS = 1 << 5,
	PROFILE_ADDRESS_LOG = 1 << 6, /* a bounded sample of data addresses; it parts no entries */
	PROFILE_WEIGHT = 1 << 7,
	PROFILE_CALL_CHAIN = 1 << 8,
	/* Keep an entry whose own code is hidden if one of its callers is not. */
	PROFILE_HIDDEN_CALLEES = 1 << 9,
	PROFILE_PHYSICAL_ADDRESS = 1 << 14,
	PROFILE_PAGE_SIZE = 1 << 15,
	PROFILE_OWNER_GUESSES =
		1 << 20,	       /* with PROFILE_OWNERS: a guessed owner counts as guessed */
	PROFILE_OWNERS = 1 << 12,      /* with PROFILE_TYPES: each `access` has its `owner` */
	PROFILE_OWNER_PATHS = 1 << 13, /* with both: each owner has its whole `path` */
	PROFILE_TIME_SLICE = 1 << 16,
	PROFILE_PARENT = 1 << 17, /* the caller must set it after collecting: see parents.h */
};

struct profile;

struct profile_request {
	const char *const *inputs; /* events of the same name, and equal types, are merged */
	size_t nr_inputs;
	unsigned int details; /* enum profile_detail */
	struct profile_filters filters;
	struct object_search search;
	enum skid_choice skid_choice;
	struct owner_rules owner_rules;
	unsigned int nr_threads; /* 0: one for each CPU */
	unsigned int max_stack;	 /* 0: the default */
	unsigned int line_size;	 /* 0: the recording's */
	u64 time_quantum;	 /* nanoseconds in a time slice; 0: the default */
	bool force;
	bool only_names; /* as in `struct type_engine_options` */
	bool keep_mangled;
	bool keep_events_apart; /* for comparing the inputs */
	bool hide_unresolved;	/* filter out code that has no symbol */
	bool weigh_by_latency;	/* a sample's period is its weight, or 1 if it has none */
	bool skip_aux;		/* leave out what a trace or SPE data would give */
	struct itrace_options itrace;
	/* Optional; called now and then, on any thread. */
	void (*progress)(void *context, const char *stage, size_t done, size_t total);
	void *progress_context;
	/*
	 * Optional; as in `struct read_options`, and once more after the last sample, with `fd` at
	 * -1. `so_far` is unfinished: see live.h.
	 */
	int (*wait)(void *context, struct profile *so_far, int fd);
	void *wait_context;
};

struct profile_event {
	const char *name;
	u32 input;		    /* the first that has it */
	u32 leader;		    /* index of its group's first event; its own outside a group */
	u32 nr_members;		    /* of a leader, itself included, and they follow it; else 0 */
	const char *group_name;	    /* of a leader that has members; else NULL */
	struct sample_counts total; /* of its entries */
	/* Also what the comm, dso, symbol, pid and tid filters hid: upstream's 100%. */
	struct sample_counts unfiltered;
	u64 nr_skid_corrected; /* samples given to the instruction before the sampled one */
	/* Of its samples with registers: those that touch memory, and those given an address. */
	u64 nr_touching, nr_computed_addresses;
	u64 nr_lost;
	u64 frequency;	       /* samples a second; 0 if it was sampled by period */
	enum sample_skid skid; /* of its samples that are not flagged exact */
	bool is_clock;	       /* its period is time */
	bool is_memory;	       /* its samples have a data source */
	bool is_dummy;
	bool has_call_chains;
	bool has_useless_registers;
};

/* One address in one file of one recording. Pointers to names, and to mapped places, compare. */
struct profile_place {
	struct object *object; /* NULL: none */
	/* Link-time if the object can be read; else a file offset; with no mapping, as sampled. */
	u64 address;
	u64 runtime_address;	     /* where it was first sampled, or else seen */
	const struct symbol *symbol; /* NULL: none */
	const char *symbol_name;     /* demangled; NULL if there is no symbol */
	const char *dso_name;	     /* "libc.so.6", "[kernel.kallsyms]", "[unknown]" */
	const char *dso_path;
	char level;	/* as in upstream's "[.]": '.' user, 'k' kernel, 'g', 'u' guest, 'H' */
	bool is_hidden; /* by the dso or symbol filter; seen only in call chains */
	bool has_several_entries;
	/* Only in the frames of inlined.h, where several functions share one address. */
	bool is_inlined;
	const char *source_line; /* "file.c:12", or NULL */
};

/* Of a frame that is no return address, but an end of a branch that the LBR recorded. */
struct frame_branch {
	u16 cycles; /* at its source: since the branch before */
	bool is_branch;
	bool predicted, mispredicted, aborted; /* at its target */
};

/* Call chains share their outer frames. */
struct profile_frame {
	const struct profile_place *place;
	const struct profile_frame *caller; /* NULL at the outermost */
	struct frame_branch branch;
};

/* What an entry's samples have in common, beyond their event and instruction. It has no padding. */
struct entry_details {
	s32 pid, tid;			  /* PROFILE_THREAD */
	u64 physical_address;		  /* PROFILE_PHYSICAL_ADDRESS: of the data */
	u64 page_size;			  /* PROFILE_PAGE_SIZE: likewise; 0 if not recorded */
	u64 time_slice;			  /* PROFILE_TIME_SLICE: when it starts */
	const char *parent;		  /* PROFILE_PARENT; NULL if no function matches */
	s32 cpu;			  /* PROFILE_CPU; -1 if not recorded */
	u16 instruction_latency, weight3; /* PROFILE_WEIGHT: of each of its samples */
	u64 weight;			  /* likewise */
	const char *comm;		  /* PROFILE_COMM */
	u64 data_source;		  /* PROFILE_DATA_SOURCE: union perf_mem_data_src */
	u64 data_address;		  /* PROFILE_DATA_ADDRESS, as sampled; 0: none */
	u64 shared_line; /* likewise: equal in all processes that map it; 0 if it is private */
	const struct profile_frame *chain; /* PROFILE_CALL_CHAIN: innermost frame, or NULL */
	/* With PROFILE_TYPES, where they can change the type; `data` with PROFILE_DATA_ADDRESS. */
	const struct profile_place *data, *caller;
	const struct call_frame *callers; /* PROFILE_OWNERS */
};

struct profile_entry {
	u32 event;			   /* index in `events` */
	u32 input;			   /* index in the request's `inputs` */
	const struct profile_place *code;  /* the sampled address, never corrected */
	const struct typed_access *access; /* PROFILE_TYPES */
	struct entry_details *details;	   /* its own, or the profile's `no_details` */
	struct sample_counts counts;
	u64 first_time, last_time;	     /* nanoseconds; 0 if samples have no time */
	struct address_reservoir *addresses; /* PROFILE_ADDRESS_LOG; NULL if no sample had one */
	enum sample_skid skid;
	u8 owner_detail;      /* enum owner_detail */
	bool may_skip_caller; /* as in `struct type_query` */
};

struct profile {
	VEC(const char *) inputs; /* printable */
	VEC(struct profile_event) events;
	VEC(struct profile_entry) entries; /* in the order first sampled */
	struct entry_details no_details;   /* all 0, which spares most entries half their size */
	VEC(const char *) warnings;	   /* about the recordings: damage, lost samples */
	unsigned int details;
	unsigned int line_size; /* of the cache, in bytes */
	const u64 *cache_sizes; /* as in the `struct recording_facts` of the first input */
	struct address_log address_log;
	bool shows_source_folders; /* in profile__source_line() */
	struct type_engine *engine;
	struct source_lines lines;
	VEC(struct recording *) recordings; /* one for each input */
	struct u64map objects;	    /* hash of path and build id -> the first recording's object */
	struct u64map last_entries; /* input and tid -> the entry of its last sample */
	struct strpool names;
	struct arena arena;
};

/* For the collector, after the last sample: find the entries' types, and sum the events' totals. */
void profile__finish(struct profile *profile);
/* Free it, with its recordings and its engine. NULL is allowed. */
void profile__destroy(struct profile *profile);
/* Returns -1, with the error set, if a binary or a debug file was overwritten while in use. */
int profile__check_files(const struct profile *profile, struct error *error);

/* The question that gives an entry's `access`. */
struct type_query profile_entry__query(const struct profile_entry *entry);

/* What an entry's `guessed` counts rest on; NULL if they are 0. It needs PROFILE_TYPES. */
const struct heuristic *profile_entry__guess(const struct profile *profile,
					     const struct profile_entry *entry);

/* What a thread of the entry's recording was called at its last sample, so after any exec. */
const char *profile__last_comm(const struct profile *profile, const struct profile_entry *entry,
			       s32 tid);

/* The socket of the entry's CPU, with PROFILE_CPU; -1 if its recording does not tell. */
s32 profile__socket(const struct profile *profile, const struct profile_entry *entry);

/* "file.c:12" for an address, or NULL if its object has no line table for it. */
const char *profile__source_line(struct profile *profile, struct object_address code);

#endif
