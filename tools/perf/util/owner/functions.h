/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The analysed functions that traces pass through: the sampled one, its callers, and callees that
 * return pointers. They are kept for the next trace, up to a cap.
 *
 * Each worker keeps those that it has analysed, as their types belong to its reader. While workers
 * run side by side, a trace has to stay in the sampled function. A worker that runs alone may use
 * the functions of all, so none is analysed twice.
 */
#ifndef UTIL_OWNER_FUNCTIONS_H
#define UTIL_OWNER_FUNCTIONS_H

#include "util/owner/calls.h"
#include "util/owner/homes.h"

struct call_sites;

/* What the engine knows of an object. All threads share it. */
struct traced_object {
	struct debug_program *program; /* NULL if it has no debug info */
	struct call_sites *calls;
	enum failure failure; /* why it has no debug info */
};

struct traced_function {
	struct inference *infer;      /* NULL once it has been dropped */
	struct arena arena;	      /* that it is in */
	struct function_cache *cache; /* that has analysed it */
	struct object *object;
	struct debug_reader *reader; /* or NULL */
	u64 entry;
	const struct symbol *symbol;	 /* or NULL */
	struct traced_function *untyped; /* of traced_function__for_trace() */
	enum allocation allocation;	 /* what it does, if it is an allocator's */
	struct u64map answers;		 /* of questions.h */
	bool has_variables;		 /* those include its variables */
	bool has_sites;			 /* the next two have been looked for */
	u8 nr_sites;
	u64 sites[MAX_CALL_SITES]; /* the return addresses of all calls of it */
};

/* A return address in a call chain. */
struct return_place {
	const struct symbol *symbol; /* of the function that it is in, or NULL */
	enum allocation allocation;  /* of that symbol */

	/* Set by function_cache__find_call(). */
	struct traced_function *function; /* NULL, with `failure`, if it cannot be analysed */
	u32 call;			  /* the instruction before it, or NO_INDEX */
	enum failure failure;
	const struct traced_function *callee; /* the last that it was found to call, or NULL */
};

/* What the caches of all workers share. Set the first three members, and zero the rest. */
struct function_caches {
	struct type_registry *registry;
	const struct owner_rules *rules;
	const struct u64map *objects; /* struct object * -> struct traced_object */
	VEC(struct function_cache *) all;
	bool has_chains; /* so a sampled function is often another's caller, and none is dropped */
};

struct function_cache {
	struct function_caches *shared;
	unsigned int worker;
	bool is_alone;	   /* no other worker is running */
	bool needs_others; /* a function was not looked for, because one is */
	bool was_cleared;  /* since the `places` of others were last made to forget its functions */

	VEC(struct traced_function *) functions;
	size_t nr_kept, nr_insns; /* of those that have not been dropped */
	struct u64map by_address, places;
	struct arena arena;	 /* of places and answers, and with chains of the flows */
	struct inference *spare; /* has what one analysis leaves for the next */
	/* The last sampled function, if no trace is likely to come back to it; else NULL. */
	struct traced_function *passing;
	const struct traced_function *current; /* whose unit its reader is in */
};

/* Make `cache` the next worker's. Free `shared->all` after the last function_cache__clear(). */
void function_cache__init(struct function_cache *cache, struct function_caches *shared);
/* Free what the cache holds, and leave it empty and usable. */
void function_cache__clear(struct function_cache *cache);
/* Call before each sampled function, with `is_alone` set. It drops `passing`, and clears the cache
 * if that is full. */
void function_cache__trim(struct function_cache *cache);

/* The function that holds `address` in an object with a decoder, even if its analysis fails. */
struct traced_function *function_cache__analyse(struct function_cache *cache, struct object *object,
						u64 address);
/*
 * The function itself or, if it was refused for its lack of types, as Rust's standard library is,
 * an analysis of its code alone. Pointers can be followed through that.
 */
struct traced_function *traced_function__for_trace(struct traced_function *function);
/* Both of those in any object; or NULL, with the reason in `*failure` or with `needs_others`. */
struct traced_function *function_cache__find(struct function_cache *cache, struct object *object,
					     u64 address, enum failure *failure);

/* What symbols say of a return address. Never NULL. */
struct return_place *function_cache__place(struct function_cache *cache, struct object *object,
					   u64 return_address);
/* The same with its function, as function_cache__find() gives it. */
struct return_place *function_cache__find_call(struct function_cache *cache, struct object *object,
					       u64 return_address);

/* Its inference, ready to be asked. That lasts until another function is found or entered. */
struct inference *traced_function__enter(const struct traced_function *function);

#endif
