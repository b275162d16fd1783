/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The analysed functions that one thread's traces pass through: the sampled one, its callers, and
 * callees that return pointers. They are kept for the next trace, up to a cap.
 */
#ifndef UTIL_OWNER_FUNCTIONS_H
#define UTIL_OWNER_FUNCTIONS_H

#include "util/owner/homes.h"

struct call_sites;

/* What the engine knows of an object. All threads share it. */
struct traced_object {
	struct debug_program *program; /* NULL if it has no debug info */
	struct call_sites *calls;
	enum failure failure; /* why it has no debug info */
};

struct traced_function {
	struct inference *infer;
	struct object *object;
	u64 entry;
	struct traced_function *untyped; /* of function_cache__for_trace() */
	struct u64map variables;	 /* value -> index + 1 of the location that names it best */
	bool has_variables;
	bool has_sites; /* the next two have been looked for */
	u8 nr_sites;
	u64 sites[MAX_CALL_SITES]; /* the return addresses of all calls of it */
};

/* Set the first four members, and zero the rest. */
struct function_cache {
	struct type_registry *registry;
	const struct owner_rules *rules;
	const struct u64map *objects; /* struct object * -> struct traced_object */
	unsigned int worker;

	VEC(struct traced_function *) functions;
	size_t nr_insns;
	struct u64map by_address;
	const struct traced_function *current; /* whose unit its reader is in */
};

/* Free what the cache holds, and leave it empty and usable. */
void function_cache__clear(struct function_cache *cache);
/* Do that if it has grown past its caps. */
void function_cache__trim(struct function_cache *cache);

/* The function that holds `address` in an object with a decoder, even if its analysis fails. */
struct traced_function *function_cache__analyse(struct function_cache *cache, struct object *object,
						u64 address);
/*
 * The function itself or, if it was refused for its lack of types, as Rust's standard library is,
 * an analysis of its code alone. Pointers can be followed through that.
 */
struct traced_function *function_cache__for_trace(struct function_cache *cache,
						  struct traced_function *function);
/* Both of those in any object, or NULL with the reason in `*failure`. */
struct traced_function *function_cache__find(struct function_cache *cache, struct object *object,
					     u64 address, enum failure *failure);
/* Its inference, ready to be asked. That lasts until another function is found or entered. */
struct inference *function_cache__enter(struct function_cache *cache,
					const struct traced_function *function);

/* A variable of the program's own that holds this value, or NULL. The function must be entered. */
const struct location *traced_function__variable(struct traced_function *function,
						 const struct owner_rules *rules, u32 value);

#endif
