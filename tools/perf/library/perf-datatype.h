/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libperf-datatype: which type, and which field of it, an instruction touches.
 *
 *	engine = perf_dt_engine__create(NULL);
 *	object = perf_dt_engine__open(engine, &(struct perf_dt_file){
 *		.size = sizeof(struct perf_dt_file), .path = "./server" });
 *	access = perf_dt_engine__resolve(engine, &(struct perf_dt_query){
 *		.size = sizeof(struct perf_dt_query), .object = object, .address = 0x1234 });
 *	puts(perf_dt_access__text(access));	// "struct order +0x40 (quantity)"
 *	perf_dt_engine__destroy(engine);
 *
 * Build with `pkg-config --cflags --libs perf-datatype`.
 *
 * Addresses are link-time addresses, as in the symbol table and DWARF.
 *
 * Every handle and string belongs to its engine, and lives until that is destroyed. Use an engine
 * from one thread at a time. Strings are UTF-8 with no control characters. A bad file is never an
 * error of a call: its answers are "(unknown)", with the reason. Running out of memory ends the
 * process.
 *
 * Later versions only add: functions, enumerators, and members at the end of the three structs
 * that callers fill in. Set `size` in those to their sizeof, and leave the rest zero if unknown.
 */
#ifndef PERF_DATATYPE_H
#define PERF_DATATYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct perf_event_attr;

struct perf_dt_engine; /* holds everything else */
struct perf_dt_object; /* an executable, library, kernel or module */
struct perf_dt_access; /* the answer for one instruction */
struct perf_dt_type;   /* one per name and layout, so these pointers can be compared */

/* Engines */

struct perf_dt_options {
	size_t size;
	const char *symfs;	 /* a folder that stands for the root of the recorded machine */
	const char *buildid_dir; /* perf's build-id cache; the default is ~/.debug */
	const char *vmlinux;	 /* the kernel with its debug info */
};

/* `options` may be NULL. Its strings are copied. */
struct perf_dt_engine *perf_dt_engine__create(const struct perf_dt_options *options);
void perf_dt_engine__destroy(struct perf_dt_engine *engine);

/* Objects */

enum perf_dt_kind {
	PERF_DT_USER,
	PERF_DT_KERNEL,
	PERF_DT_MODULE,
};

struct perf_dt_file {
	size_t size;
	const char *path; /* as in a PERF_RECORD_MMAP, so also "[kernel.kallsyms]_text" */
	enum perf_dt_kind kind;
	const uint8_t *build_id; /* if given, a file with another one is refused */
	size_t build_id_size;
	const char *kernel_release; /* `uname -r` where it ran */
	const char *machine;	    /* `uname -m` where it ran */
};

/* Finds the file and, when first needed, its debug info. Never NULL. */
struct perf_dt_object *perf_dt_engine__open(struct perf_dt_engine *engine,
					    const struct perf_dt_file *file);

/* NULL if the object can give types; otherwise the cause and the remedy, naming the file. */
const char *perf_dt_object__problem(struct perf_dt_object *object);

/*
 * The address of `run_time`, in a mapping that a PERF_RECORD_MMAP places at `start` with
 * `file_offset`. It undoes the relocation of programs, libraries, modules and the kernel.
 */
bool perf_dt_object__address_in_mapping(const struct perf_dt_object *object, uint64_t start,
					uint64_t file_offset, uint64_t run_time, uint64_t *address);
/* The address of a symbol, by its mangled name. */
bool perf_dt_object__address_of_symbol(const struct perf_dt_object *object, const char *name,
				       uint64_t *address);

/* Questions */

enum perf_dt_skid {
	PERF_DT_SKID_NONE,  /* the instruction at the address made the access */
	PERF_DT_SKID_TIMER, /* the one executed before it did, as with a timer sample */
	PERF_DT_SKID_TRAP,  /* likewise, for a hardware breakpoint */
};

/*
 * How late this event's samples land in this object, unless they have PERF_RECORD_MISC_EXACT_IP.
 * `pmu` is the name of the event's PMU, or NULL.
 */
enum perf_dt_skid perf_dt_object__skid(const struct perf_dt_object *object,
				       const struct perf_event_attr *attr, const char *pmu);

struct perf_dt_query {
	size_t size;
	struct perf_dt_object *object; /* NULL: the address is in no file */
	uint64_t address;
	enum perf_dt_skid skid;
	/* Optional: the return address, which types memcpy() and its kin. */
	struct perf_dt_object *caller_object;
	uint64_t caller_address;
	/* Optional: the sampled data address, which types a global variable. */
	struct perf_dt_object *data_object;
	uint64_t data_address;
};

/* Never NULL. Each function is analysed once, and a repeated query costs one hash lookup. */
const struct perf_dt_access *perf_dt_engine__resolve(struct perf_dt_engine *engine,
						     const struct perf_dt_query *query);

/* The evidence for that answer or the reason for failing, as lines for a person. free() it. */
char *perf_dt_engine__explain(struct perf_dt_engine *engine, const struct perf_dt_query *query);

/* Of the function that holds `address`, access number `index` by address; NULL past the last. */
const struct perf_dt_access *perf_dt_engine__function_access(struct perf_dt_engine *engine,
							     struct perf_dt_object *object,
							     uint64_t address, size_t index);

/* Answers */

/* Never NULL. It may be a pseudo type: "(unknown)", "(stack operation)", "(no memory access)". */
const struct perf_dt_type *perf_dt_access__type(const struct perf_dt_access *access);
/* The path to the field, such as "items[].weight"; NULL if the type has no members. */
const char *perf_dt_access__field(const struct perf_dt_access *access);
/* Type, offset and field, as the typeoff column of `perf report` has them. */
const char *perf_dt_access__text(const struct perf_dt_access *access);
/* The index of the member to count a sample on. */
size_t perf_dt_access__member(const struct perf_dt_access *access);
/* Within the type; under a variable array index, within element 0. */
uint64_t perf_dt_access__offset(const struct perf_dt_access *access);
uint64_t perf_dt_access__size(const struct perf_dt_access *access);
/* Of the instruction that made the access, which under skid is not the one asked about. */
uint64_t perf_dt_access__address(const struct perf_dt_access *access);
bool perf_dt_access__reads(const struct perf_dt_access *access);
bool perf_dt_access__writes(const struct perf_dt_access *access);
/* NULL unless the type is "(unknown)": then a stable name such as "no_debug_info"... */
const char *perf_dt_access__failure(const struct perf_dt_access *access);
/* ...and its cause and remedy, for a person. */
const char *perf_dt_access__remedy(const struct perf_dt_access *access);

/* Types */

const char *perf_dt_type__name(const struct perf_dt_type *type);
bool perf_dt_type__is_pseudo(const struct perf_dt_type *type);
/* Whether a glob matches its name, its tag or a typedef of it. */
bool perf_dt_type__matches(const struct perf_dt_type *type, const char *pattern);

/* The library owns these, and may add members at the end. */
struct perf_dt_member {
	const char *name; /* "" if anonymous */
	const char *type_name;
	uint64_t offset; /* from the start of the whole type */
	uint64_t size;
	size_t parent;	       /* an index; 0 for member 0 too */
	unsigned int depth;    /* 0 for member 0 */
	unsigned int bit_size; /* 0 unless it is a bit field */
	unsigned int bit_offset;
};

/* Members form a tree, listed parents first. Member 0 is the type itself, and always exists. */
size_t perf_dt_type__nr_members(const struct perf_dt_type *type);
/* NULL past the last. */
const struct perf_dt_member *perf_dt_type__member(const struct perf_dt_type *type, size_t index);

#ifdef __cplusplus
}
#endif

#endif
