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
 * from one thread at a time. A pointer argument may be NULL only where its comment says so. Strings
 * are UTF-8 with no control characters.
 *
 * A missing or damaged file does not make a call fail. Its answers have the type "(unknown)", and
 * say why. So do new answers from a file that was overwritten in place after it was opened.
 * Running out of memory ends the process.
 *
 * Files are mapped, and one that is cut short raises SIGBUS. So while any is open the library
 * handles that signal, and passes each that is not about its files to the handler that it found.
 * A handler that is installed later should pass on likewise.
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
	/* For owners: parts of paths, split by commas, as --own-code and --library-code take. */
	const char *own_code;
	const char *library_code;
};

/* A new engine, which the caller must destroy. `options` may be NULL. Its strings are copied. */
struct perf_dt_engine *perf_dt_engine__create(const struct perf_dt_options *options);
/* Free the engine, with all its objects, answers and types. `engine` may be NULL. */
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

/*
 * Find and open a file. Its debug info is found when first needed. What `file` points to is copied.
 * Never NULL: see perf_dt_object__problem(). Each call makes a new object, so open a file only
 * once.
 */
struct perf_dt_object *perf_dt_engine__open(struct perf_dt_engine *engine,
					    const struct perf_dt_file *file);

/* NULL if the object can give types; otherwise a message with the file, cause and remedy. */
const char *perf_dt_object__problem(struct perf_dt_object *object);

/*
 * Turn the address `run_time`, as a sample has it, into the link-time `*address` that queries take.
 * `start` and `file_offset` are those of the PERF_RECORD_MMAP that maps the object. This works for
 * programs, libraries, modules and the kernel. False if there is no such address in the object.
 */
bool perf_dt_object__address_in_mapping(const struct perf_dt_object *object, uint64_t start,
					uint64_t file_offset, uint64_t run_time, uint64_t *address);
/* Set `*address` to that of the symbol with this mangled name. False if there is none. */
bool perf_dt_object__address_of_symbol(const struct perf_dt_object *object, const char *name,
				       uint64_t *address);

/* Questions */

enum perf_dt_skid {
	PERF_DT_SKID_NONE,  /* the instruction at the address made the access */
	PERF_DT_SKID_TIMER, /* the instruction that ran before it did: a timer sample */
	PERF_DT_SKID_TRAP,  /* the one before it did, and a hardware breakpoint trapped */
};

/*
 * The `skid` to put in queries for this event's samples in this object. For a sample flagged
 * PERF_RECORD_MISC_EXACT_IP, use PERF_DT_SKID_NONE instead. `pmu` is the name of the event's PMU,
 * and may be NULL.
 */
enum perf_dt_skid perf_dt_object__skid(const struct perf_dt_object *object,
				       const struct perf_event_attr *attr, const char *pmu);

struct perf_dt_query {
	size_t size;
	struct perf_dt_object *object; /* NULL: the address is in no file */
	uint64_t address;
	enum perf_dt_skid skid;
	/*
	 * Optional: the return address of the sampled function. It gives a type to a sample inside
	 * memcpy() and similar functions, and to a late sample on a function's first instruction.
	 */
	struct perf_dt_object *caller_object;
	uint64_t caller_address;
	/* Optional: the sampled data address. It is used if it lies in a global variable. */
	struct perf_dt_object *data_object;
	uint64_t data_address;
};

/*
 * The type and field that a sample touched. Never NULL. The first query about a function analyses
 * all of it, and a repeated query costs one hash lookup.
 */
const struct perf_dt_access *perf_dt_engine__resolve(struct perf_dt_engine *engine,
						     const struct perf_dt_query *query);

/*
 * Lines of text for a person, with the evidence for the answer to `query`, or the reason that there
 * is none. Unlike other strings, this one belongs to the caller, who must free() it.
 */
char *perf_dt_engine__explain(struct perf_dt_engine *engine, const struct perf_dt_query *query);

/*
 * List the memory accesses of the function that holds `address`, in order of address: call this
 * with `index` 0, 1 and so on, until it returns NULL.
 */
const struct perf_dt_access *perf_dt_engine__function_access(struct perf_dt_engine *engine,
							     struct perf_dt_object *object,
							     uint64_t address, size_t index);

/* Answers */

/* The type that was touched. Never NULL, but it may be a pseudo type, such as "(unknown)". */
const struct perf_dt_type *perf_dt_access__type(const struct perf_dt_access *access);
/* The path to the field, such as "items[].weight"; NULL if the type has no members. */
const char *perf_dt_access__field(const struct perf_dt_access *access);
/* Type, offset and field, as the typeoff column of `perf report` has them. */
const char *perf_dt_access__text(const struct perf_dt_access *access);
/* The member to count a sample on, as an index for perf_dt_type__member(). */
size_t perf_dt_access__member(const struct perf_dt_access *access);
/* The offset in the type, in bytes. In an array with a variable index, it is element 0's. */
uint64_t perf_dt_access__offset(const struct perf_dt_access *access);
/* How many bytes the instruction touches. */
uint64_t perf_dt_access__size(const struct perf_dt_access *access);
/* The address of the instruction that made the access. With skid, it is not the one queried. */
uint64_t perf_dt_access__address(const struct perf_dt_access *access);
/* Whether the instruction reads the memory. */
bool perf_dt_access__reads(const struct perf_dt_access *access);
/* Whether the instruction writes the memory. It may also read it. */
bool perf_dt_access__writes(const struct perf_dt_access *access);
/* If the answer is a guess, the name of the heuristic that it rests on; NULL for a fact. */
const char *perf_dt_access__guess(const struct perf_dt_access *access);
/* If the type is "(unknown)", a stable name for the reason, such as "no_debug_info"; else NULL. */
const char *perf_dt_access__failure(const struct perf_dt_access *access);
/* If the type is "(unknown)", the cause and the remedy, for a person; else NULL. */
const char *perf_dt_access__remedy(const struct perf_dt_access *access);

/* Owners */

struct perf_dt_frame {
	struct perf_dt_object *object; /* NULL: the address is in no file */
	uint64_t return_address;
};

/* The library owns these, and later versions may make them longer. */
struct perf_dt_owner {
	const char *name;     /* "Shop.prices", "hits", or a label in parentheses: "(unknown)" */
	const char *path;     /* "shop->prices[]" */
	const char *function; /* of a local variable; else NULL */
	const struct perf_dt_type *type; /* of a member: its struct; else NULL */
	size_t member;			 /* as an index for perf_dt_type__member() */
	const char *guess;		 /* the heuristic that it rests on; NULL for a fact */
	const char *failure;		 /* if it is unknown, a stable name for the reason */
	const char *remedy;		 /* and what to do about that, for a person */
	bool is_behind;	 /* the bytes are not in the owner, but reached through its pointers */
	bool is_library; /* nothing of the program's own was found, so this is a library's */
};

/*
 * The nearest member or variable of the program's own code through which a sample's address was
 * reached. Never NULL. `callers` is the call chain, from the sampled function's caller outwards,
 * and may be NULL if `nr_callers` is 0. Set `by_frame_pointers` unless the stack was unwound.
 */
const struct perf_dt_owner *perf_dt_engine__owner(struct perf_dt_engine *engine,
						  const struct perf_dt_query *query,
						  const struct perf_dt_frame *callers,
						  size_t nr_callers, bool by_frame_pointers);

/* Types */

/* The name as reports show it, such as "struct order". */
const char *perf_dt_type__name(const struct perf_dt_type *type);
/* Whether it is no data type, but a label in parentheses: "(unknown)", "(stack operation)"... */
bool perf_dt_type__is_pseudo(const struct perf_dt_type *type);
/* Whether the glob `pattern` matches the type's name, its tag or a typedef of it. */
bool perf_dt_type__matches(const struct perf_dt_type *type, const char *pattern);

/* One member of a type. The library owns these, and later versions may make them longer. */
struct perf_dt_member {
	const char *name; /* "" if anonymous */
	const char *type_name;
	uint64_t offset; /* from the start of the whole type */
	uint64_t size;
	size_t parent;		 /* the index of the member that holds it; 0 for member 0 */
	unsigned int depth;	 /* 0 for member 0 */
	unsigned int bit_size;	 /* 0 unless it is a bit field */
	unsigned int bit_offset; /* of a bit field: bits from `offset`, in memory order */
};

/*
 * How many members the type has, at all depths. They form a tree, in which each member comes before
 * those that it holds. Member 0 is the type itself, so there is always at least one.
 */
size_t perf_dt_type__nr_members(const struct perf_dt_type *type);
/* Member number `index`, or NULL past the last. */
const struct perf_dt_member *perf_dt_type__member(const struct perf_dt_type *type, size_t index);

#ifdef __cplusplus
}
#endif

#endif
