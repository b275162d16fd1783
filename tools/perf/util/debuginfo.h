/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What inference asks of debug info, whatever its format. A format implements the table of
 * functions `struct debuginfo_ops`; callers use the debug_program__ and debug_reader__ names below.
 *
 * A `debug_program` is one object's debug info. Each worker thread reads it through a
 * `debug_reader` of its own. The reader owns the types and names that it returns, and they live
 * until its next debug_reader__enter(). That call also sets the current unit: the compilation unit
 * that later questions are answered from first.
 *
 * Addresses are link-time addresses in the object.
 */
#ifndef UTIL_DEBUGINFO_H
#define UTIL_DEBUGINFO_H

#include "lib/range.h"
#include "lib/vec.h"
#include "util/access.h"
#include "util/object/object.h"
#include "util/types/type.h"

/* How many bytes of nops a function may start with that its debug info leaves out. */
#define MAX_PATCHABLE_BYTES 32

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
	struct type *type; /* of the whole variable */
	const void *scope; /* stands for the function, inlined or not, that declares it */
	s64 offset;	   /* the place is base + offset */
	s64 addend;	   /* with `is_loaded`: the place is *(base + offset) + addend */
	u32 piece_offset, piece_size; /* size 0: the whole variable */
	u16 depth;		      /* of its scope */
	u8 base;
	u8 reg;
	bool is_parameter; /* of the function itself, not of one that is inlined */
	bool is_loaded;
	bool is_value;	/* the place is the variable's value, not its address */
	bool is_listed; /* the compiler gave this range; otherwise it is the whole scope's */
};

struct call_site {
	u64 return_address;
	struct type *callee;
};

struct debug_function {
	VEC(struct address_range) ranges; /* sorted */
	VEC(struct location) locations;
	VEC(struct call_site) calls; /* sorted */

	u64 entry;
	struct type *prototype;
	enum data_language language;
	bool has_no_variables; /* the format has no locals and no scopes, so nothing shows a cast */
	bool keeps_convention; /* a local function too is bound by its prototype */
	bool is_all_tracked;   /* a variable's one location holds all through its scope */
	struct error error;    /* with FAILURE_BAD_DEBUG_INFO */
};

/* A function's body, a block in it, or an inlined call. */
struct source_scope {
	struct type *inlined; /* the prototype of an inlined call, else NULL */
	struct type *result;  /* what the pointer that it returns points to, or NULL */
	u32 parent;	      /* 0 for scope 0 too */
	u32 end;	      /* the index just past its last descendant */
	u32 last_variable;    /* of its own; index + 1, or 0 */
};

/* A variable or parameter that is a struct or points to one, whether or not it has a location. */
struct source_variable {
	const char *name;
	struct type *type; /* that struct */
	u32 scope;
	u32 previous; /* in the same scope; index + 1, or 0 */
	bool is_pointer;
	bool has_location;
};

struct source_range {
	struct address_range code;
	u32 scope;
};

/* What the source of a function mentions, and where. All are in pre-order. */
struct source_scopes {
	VEC(struct source_scope) scopes;
	VEC(struct source_variable) variables;
	VEC(struct source_range) ranges;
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

/* An implementation's own program and reader each begin with one of these. */
struct debug_program {
	const struct debuginfo_ops *ops;
};

struct debug_reader {
	const struct debuginfo_ops *ops;
	u16 object_rank; /* a caller that opens several objects numbers them: see `origin` of a type
			  */
	bool keeps_types; /* while a caller sets this, entering a function ends no type's life */
	u32 nr_clearings; /* how often it has ended the lives of all its types */
};

struct debuginfo_ops {
	/* Free the program, its readers and all their types. */
	void (*close)(struct debug_program *program);
	/* The reader of a worker, below the number that the program was opened for. */
	struct debug_reader *(*reader)(struct debug_program *program, unsigned int worker);
	/*
	 * A number that is equal for all code of one unit and rises with the unit's place in the
	 * file, so that work can be grouped by unit. 0 if no unit holds the code. Any thread.
	 */
	u64 (*unit_of)(const struct debug_program *program, u64 address);

	/*
	 * Describe the function whose code holds `address`, in a `function` that has been reset,
	 * and make its unit the current one. Returns why it cannot, or FAILURE_NONE.
	 * FAILURE_ONLY_BTF comes with a description, and explains what that leaves unknown.
	 */
	enum failure (*enter)(struct debug_reader *reader, u64 address,
			      struct debug_function *function);
	/*
	 * Fails, with the cause and remedy, if the debug info of the code that was entered last is
	 * damaged. This may be slow, so ask only to explain why something was not found.
	 */
	int (*check)(struct debug_reader *reader, struct error *error);
	/* Append the scopes of a function that `enter` has described, if it has ranges. */
	void (*scopes)(struct debug_reader *reader, const struct debug_function *function,
		       struct source_scopes *scopes);
	/*
	 * As `enter`, for a function of any unit, but with only its own parameters' locations. The
	 * current unit stays. False if no function is known at `address`.
	 */
	bool (*parameters_at)(struct debug_reader *reader, u64 address,
			      struct debug_function *function);
	/* Whether the code at `address` is in the current unit. */
	bool (*is_in_unit)(const struct debug_reader *reader, u64 address);
	/*
	 * Store up to `limit` return addresses of the current unit's calls to a function or its
	 * clones, and return how many. Needs a function to have been entered.
	 */
	size_t (*callers)(struct debug_reader *reader, struct type *prototype,
			  u64 *return_addresses, size_t limit);

	/* The prototype of the function whose code holds `address`, in any unit; or NULL. */
	struct type *(*prototype_at)(struct debug_reader *reader, u64 address);
	/* The prototype that the current unit has for this symbol name, or NULL. */
	struct type *(*prototype_named)(struct debug_reader *reader, const char *name);

	/*
	 * Describe the variable that holds `address`, in any unit; false if none is known. The
	 * address of a thread-local is its offset in the thread's block.
	 */
	bool (*global_at)(struct debug_reader *reader, u64 address, bool is_thread_local,
			  struct global_variable *global);
	/* The type with which the current unit declares the variable of this symbol, or NULL. */
	struct type *(*global_named)(struct debug_reader *reader, const char *name);

	/* The current unit's struct with this qualified name, or NULL. */
	struct type *(*visible_struct)(struct debug_reader *reader, const char *name);
	/* The same, or else the first such struct of any unit. */
	struct type *(*struct_named)(struct debug_reader *reader, const char *name);
	/* Append every place where a struct of the current unit directly holds an `inner`. */
	void (*embeddings)(struct debug_reader *reader, struct type *inner,
			   struct embeddings *found);
	/* Append each struct of the current unit that ends in a flexible array, with the array's
	 * offset. */
	void (*headers)(struct debug_reader *reader, struct embeddings *found);
	/* Whether the current unit declares an array of this struct, other than of one element. */
	bool (*has_array)(struct debug_reader *reader, struct type *element);

	/* The rest are NULL in a format that has no units and no source files. */

	/* Make current again the unit of a function that was entered, and whose types still live.
	 */
	void (*return_to)(struct debug_reader *reader, const struct debug_function *function);
	/*
	 * The name of the function, inlined or not, that declares a variable of `function`; with no
	 * `location`, its own. `*path` is set to that function's source file. Either may be NULL.
	 */
	const char *(*declarer)(struct debug_reader *reader, const struct debug_function *function,
				const struct location *location, const char **path);
	/*
	 * Set the name, type and scope of the struct or pointer that has no location and is
	 * declared where the source has the code at `address` of `function`. False if there is not
	 * just one.
	 */
	bool (*declared_at)(struct debug_reader *reader, const struct debug_function *function,
			    u64 address, struct location *variable);
	/* A source file of a Rust crate or Go package, or NULL. It lives as long as the reader. */
	const char *(*package_file)(struct debug_reader *reader, const char *package);
};

/*
 * Open an object's debug info for this many workers, before they start. The object must outlive
 * it. NULL, with the cause and remedy in `error`, if it has none that can be read.
 */
struct debug_program *debug_program__open(struct object *object, unsigned int nr_workers,
					  struct error *error);

/* Each has the contract of its entry in the table. `self` is evaluated more than once. */
#define debug_program__close(self) ((self) ? (self)->ops->close(self) : (void)0)
#define debug_program__reader(self, ...) ((self)->ops->reader(self, __VA_ARGS__))
#define debug_program__unit_of(self, ...) ((self)->ops->unit_of(self, __VA_ARGS__))
#define debug_reader__enter(self, ...) ((self)->ops->enter(self, __VA_ARGS__))
#define debug_reader__check(self, ...) ((self)->ops->check(self, __VA_ARGS__))
#define debug_reader__scopes(self, ...) ((self)->ops->scopes(self, __VA_ARGS__))
#define debug_reader__parameters_at(self, ...) ((self)->ops->parameters_at(self, __VA_ARGS__))
#define debug_reader__headers(self, ...) ((self)->ops->headers(self, __VA_ARGS__))
#define debug_reader__has_array(self, ...) ((self)->ops->has_array(self, __VA_ARGS__))
#define debug_reader__is_in_unit(self, ...) ((self)->ops->is_in_unit(self, __VA_ARGS__))
#define debug_reader__callers(self, ...) ((self)->ops->callers(self, __VA_ARGS__))
#define debug_reader__prototype_at(self, ...) ((self)->ops->prototype_at(self, __VA_ARGS__))
#define debug_reader__prototype_named(self, ...) ((self)->ops->prototype_named(self, __VA_ARGS__))
#define debug_reader__global_at(self, ...) ((self)->ops->global_at(self, __VA_ARGS__))
#define debug_reader__global_named(self, ...) ((self)->ops->global_named(self, __VA_ARGS__))
#define debug_reader__visible_struct(self, ...) ((self)->ops->visible_struct(self, __VA_ARGS__))
#define debug_reader__struct_named(self, ...) ((self)->ops->struct_named(self, __VA_ARGS__))
#define debug_reader__embeddings(self, ...) ((self)->ops->embeddings(self, __VA_ARGS__))
#define debug_reader__return_to(self, ...)                                                         \
	((self)->ops->return_to ? (self)->ops->return_to(self, __VA_ARGS__) : (void)0)
#define debug_reader__declarer(self, ...)                                                          \
	((self)->ops->declarer ? (self)->ops->declarer(self, __VA_ARGS__) : NULL)
#define debug_reader__declared_at(self, ...)                                                       \
	((self)->ops->declared_at && (self)->ops->declared_at(self, __VA_ARGS__))
#define debug_reader__package_file(self, ...)                                                      \
	((self)->ops->package_file ? (self)->ops->package_file(self, __VA_ARGS__) : NULL)

/* Empty a function, zeroed at first, for the next debug_reader__enter(). It keeps its memory. */
static inline void debug_function__reset(struct debug_function *function)
{
	function->ranges.len = function->locations.len = function->calls.len = 0;
	function->prototype = NULL;
	function->language = LANGUAGE_C;
	function->has_no_variables = function->keeps_convention = function->is_all_tracked = false;
}

/* Free that memory. */
static inline void debug_function__deinit(struct debug_function *function)
{
	vec__deinit(&function->ranges);
	vec__deinit(&function->locations);
	vec__deinit(&function->calls);
}

#endif
