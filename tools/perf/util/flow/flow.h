/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The analysis of one function at a time, on one thread: from its code and debug info to an answer
 * for each of its instructions. analysis.h explains how.
 */
#ifndef UTIL_FLOW_FLOW_H
#define UTIL_FLOW_FLOW_H

#include "util/dwarf/reader.h"
#include "util/types/registry.h"

struct flow;

struct flow *flow__create(struct type_registry *registry);
void flow__destroy(struct flow *flow);

/*
 * Analyse the function that holds `address`, with a reader if there is debug info. If that fails,
 * every answer says why.
 */
void flow__analyse(struct flow *flow, struct object *object, struct debug_reader *reader,
		   u64 address);
/* The code that the last analysis answers for; it holds the address that was asked for. */
const struct address_range *flow__ranges(const struct flow *flow, size_t *count);

void flow__answer(struct flow *flow, u64 address, enum sample_skid skid,
		  struct typed_access *answer);
/* Move `*address` up to the start of an instruction. False past the last. */
bool flow__next_insn(const struct flow *flow, u64 *address);
void flow__explain(struct flow *flow, u64 address, enum sample_skid skid, struct textbuf *text);
void typed_access__explain_answer(const struct typed_access *answer, struct textbuf *text);
void typed_access__explain_failure(const struct typed_access *answer, struct textbuf *text);

/* Library functions that touch only what their arguments point to. */
enum memory_function {
	MEMORY_FUNCTION_NONE,
	MEMORY_FUNCTION_COPY, /* writes the first argument, reads the second */
	MEMORY_FUNCTION_SCAN, /* touches only the first */
};

enum memory_function memory_function__kind(const char *symbol_name);

#define CALL_ITSELF (-1)

/* A sample in `callee`, which this function called, and which returns to `return_address`. */
struct call_question {
	u64 return_address; /* 0: wherever this function calls it, if that is in one place */
	const char *callee; /* its symbol's name */
	int argument;	    /* the type that this argument points to; or CALL_ITSELF */
};

/* False if the instruction before the return address is no call that could be the one meant. */
bool flow__answer_call(struct flow *flow, const struct call_question *question,
		       struct typed_access *answer);

/* The target of the direct call that returns to this address, or 0. */
u64 flow__callee_before(const struct flow *flow, u64 return_address);

/* The field of a global variable at this address. */
bool flow__answer_global(struct flow *flow, u64 address, struct typed_access *answer);

#endif
