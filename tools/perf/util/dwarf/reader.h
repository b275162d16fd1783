/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the analysis asks of debug info, in terms free of DWARF.
 *
 * A `debug_program` is one object's debug info; each worker thread reads it through a
 * `debug_reader` of its own. Types and functions that a reader returns live until its next
 * debug_reader__enter(), which also sets the unit that later questions are answered from first.
 */
#ifndef UTIL_DWARF_READER_H
#define UTIL_DWARF_READER_H

#include "lib/vec.h"
#include "util/access.h"
#include "util/object/object.h"
#include "util/types/type.h"

struct debug_program;
struct debug_reader;

struct address_range {
	u64 low, high; /* half-open */
};

/* What a location is relative to. */
enum location_base {
	BASE_REGISTER,
	BASE_ENTRY_REGISTER, /* the register as it was when the function was entered */
	BASE_FRAME,	     /* the canonical frame address */
};

/* Where one variable, or a piece of it, is over one range of code. */
struct location {
	struct address_range code; /* if empty, it holds at that one address */
	const char *name;
	struct type *type;	      /* of the whole variable */
	s64 offset;		      /* the place is base + offset */
	s64 addend;		      /* with `is_loaded`: the place is *(base + offset) + addend */
	u32 piece_offset, piece_size; /* size 0: the whole variable */
	u16 depth;		      /* of its scope */
	u8 base;
	u8 reg;
	bool is_loaded;
	bool is_value;	/* the place is the variable's value, not its address */
	bool is_listed; /* the compiler gave this range; otherwise it is the whole scope's */
};

struct call_site {
	u64 return_address;
	struct type *callee;
};

/* One range of the code of an inlined call whose result is a pointer to a struct. */
struct inlined_call {
	struct address_range code; /* empty if its code was merged with its caller's */
	struct type *prototype;
	u32 instance; /* equal for the ranges of one call */
};

struct debug_function {
	VEC(struct address_range) ranges; /* sorted */
	VEC(struct location) locations;
	VEC(struct call_site) calls;		/* sorted */
	VEC(struct inlined_call) inlined_calls; /* outer before inner */
	u64 entry;
	struct type *prototype;
	enum data_language language;
	struct error error; /* with FAILURE_BAD_DEBUG_INFO */
};

struct global_variable {
	u64 address; /* of a thread-local, its offset in the block */
	const char *name;
	struct type *type;
};

/* `outer` has a member or base of some type at `offset`. */
struct embedding {
	struct type *outer;
	s64 offset;
};

struct embeddings {
	struct embedding *items;
	size_t len, capacity;
};

struct debug_program *debug_program__open(struct object *object, unsigned int nr_workers,
					  struct error *error);
void debug_program__close(struct debug_program *program);
struct debug_reader *debug_program__reader(struct debug_program *program, unsigned int worker);
/* A number that is equal for code of one unit, and rises with the unit's place in the file. */
u64 debug_program__unit_of(const struct debug_program *program, u64 address);

/* Describe the function whose code holds `address` in a `function` that has been reset. */
enum failure debug_reader__enter(struct debug_reader *reader, u64 address,
				 struct debug_function *function);
void debug_function__reset(struct debug_function *function);
void debug_function__deinit(struct debug_function *function);

/* Whether code is in the unit that was entered last. */
bool debug_reader__is_in_unit(const struct debug_reader *reader, u64 address);
/* Up to `limit` return addresses of this unit's calls to a function or its clones. */
size_t debug_reader__callers(struct debug_reader *reader, struct type *prototype,
			     u64 *return_addresses, size_t limit);

/* The prototype of the function that starts at `address`, or that has this symbol name; or NULL. */
struct type *debug_reader__prototype_at(struct debug_reader *reader, u64 address);
struct type *debug_reader__prototype_named(struct debug_reader *reader, const char *name);

bool debug_reader__global_at(struct debug_reader *reader, u64 address, bool is_thread_local,
			     struct global_variable *global);
/* The type that the current unit declares a variable with, or NULL. */
struct type *debug_reader__global_named(struct debug_reader *reader, const char *name);

/* The struct with this qualified name, or NULL: from the current unit alone, or from any. */
struct type *debug_reader__visible_struct(struct debug_reader *reader, const char *name);
struct type *debug_reader__struct_named(struct debug_reader *reader, const char *name);

/* Append every place where a struct of the current unit directly holds an `inner`. */
void debug_reader__embeddings(struct debug_reader *reader, struct type *inner,
			      struct embeddings *found);

#endif
