/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The engine's face: (object, address) -> typed access. It knows nothing of perf.data or printing.
 *
 * Call an engine from one thread. What it returns lives until it is destroyed, and the objects must
 * outlive it. Answers never depend on the number of threads or on the order of questions.
 */
#ifndef UTIL_ANNOTATE_DATA_H
#define UTIL_ANNOTATE_DATA_H

#include "lib/textbuf.h"
#include "util/owner/owner.h"

struct type_engine;

struct type_engine_options {
	unsigned int nr_threads; /* 0: one for each CPU */
	/* Optional; called now and then on any thread. `total` is 0 while debug info is opened. */
	void (*progress)(void *context, size_t done, size_t total);
	void *progress_context;
	struct owner_rules owner_rules; /* the strings are copied */
	/* Leave out what only layouts and advice need: members' types, and an access's `motion`. */
	bool only_names;
};

struct object_address {
	struct object *object; /* NULL: none */
	u64 address;
};

struct type_query {
	struct object_address code;
	/* The return address into the caller. Optional; used only if type_query__uses_caller(). */
	struct object_address caller;
	/* The sampled data address. Optional; used only if it is in a global variable. */
	struct object_address data;
	/* All callers. Optional; used only for an owner. It must last as long as the engine. */
	const struct call_frame *callers;
	enum sample_skid skid;
	u8 owner;	      /* enum owner_detail */
	bool may_skip_caller; /* the chain is by frame pointers, which miss a frameless function's
			       */
};

struct function_accesses {
	const struct typed_access *items; /* every instruction that touches memory, by address */
	size_t len;
};

/* The options are copied. */
struct type_engine *type_engine__create(const struct type_engine_options *options);
/* Free the engine, with all its answers and types. Its objects may have been closed already. */
void type_engine__destroy(struct type_engine *engine);

/*
 * Whether a caller can change the answer, so that samples from different callers must stay apart.
 */
bool type_query__uses_caller(const struct object *object, const struct symbol *function,
			     u64 address, enum sample_skid skid);

/* Whether a data address can improve on what the code alone gives. */
bool typed_access__uses_data_address(const struct typed_access *answer);

/* Answer many queries on all threads, analysing each function once. */
void type_engine__resolve(struct type_engine *engine, const struct type_query *queries,
			  size_t nr_queries, struct typed_access *answers);

/* Answer one query. The function's analysis is kept, so this suits a stream of samples. */
void type_engine__resolve_one(struct type_engine *engine, const struct type_query *query,
			      struct typed_access *answer);

/* Every access of the function that holds `code`, its .cold part included. Kept likewise. */
struct function_accesses type_engine__function(struct type_engine *engine,
					       struct object_address code);

/* The path and line at which a type is declared, or NULL. Slow: it reads a line table. */
const char *type_engine__find_declaration(struct type_engine *engine, const struct data_type *type,
					  unsigned int *line);

/* Append the chain of evidence for a query, or its reason for failing, as indented lines. */
void type_engine__explain(struct type_engine *engine, const struct type_query *query,
			  struct textbuf *text);

/* Its copy of the rules that it was made with. */
const struct owner_rules *type_engine__owner_rules(const struct type_engine *engine);

/*
 * The name of the next object so far whose types come from BTF, or NULL. Start with `*position` at
 * 0. `engine` may be NULL.
 */
const char *type_engine__next_btf_object(const struct type_engine *engine, size_t *position);

#endif
