/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The analysis of one function at a time, on one thread: from its code and debug info to an answer
 * for each of its instructions. inference.h explains how.
 */
#ifndef UTIL_INFER_INFER_H
#define UTIL_INFER_INFER_H

#include "util/debuginfo.h"
#include "util/infer/routines.h"
#include "util/types/registry.h"

struct arena;
struct inference;

/* Answers take their types and strings from `registry`, and live as long as it does. */
struct inference *infer__create(struct type_registry *registry, struct arena *arena);
/* From now on, its answers have no `motion`. */
void infer__leave_out_motion(struct inference *infer);
/* Free what it holds outside that arena. Its answers stay valid. */
void infer__deinit(struct inference *infer);

/*
 * Analyse the function that holds `address`, with a reader if there is debug info. If that fails,
 * every answer says why.
 */
void infer__analyse(struct inference *infer, struct object *object, struct debug_reader *reader,
		    u64 address);
/*
 * The same for infer__answer() and its kin, which do the rest only if a sample touches data. Many
 * a function has one sample, and that on an instruction that does not.
 */
void infer__begin(struct inference *infer, struct object *object, struct debug_reader *reader,
		  u64 address);
/* The code that the last analysis answers for; it holds the address that was asked for. */
const struct address_range *infer__ranges(const struct inference *infer, size_t *count);

/* What a sample at `address` in the analysed function touched. */
void infer__answer(struct inference *infer, u64 address, enum sample_skid skid,
		   struct typed_access *answer);
/* Move `*address` up to the start of an instruction. False past the last. */
bool infer__next_insn(const struct inference *infer, u64 *address);
/* Append the chain of evidence for that answer, as indented lines. */
void infer__explain(struct inference *infer, u64 address, enum sample_skid skid,
		    struct textbuf *text);
/* Append "struct node +0x8 (next)" and a newline. */
void typed_access__explain_answer(const struct typed_access *answer, struct textbuf *text);
/* Append the reason for an unknown answer and its remedy, as indented lines. */
void typed_access__explain_failure(const struct typed_access *answer, struct textbuf *text);

#define CALL_ITSELF (-1)

/* A sample in `callee`, which this function called, and which returns to `return_address`. */
struct call_question {
	u64 return_address; /* 0: wherever this function calls it, if the calls agree */
	const char *callee; /* its symbol's name */
	struct routine
		routine; /* what the callee is, unless the question is about the call itself */
	int argument;	 /* that the sample goes through, NO_ARGUMENT if unclear; or CALL_ITSELF */
	/* The callee has no name: it is whichever routine is called, and `routine` is not set. */
	bool is_any_routine;
	bool is_routine; /* for CALL_ITSELF: `routine` is set, and a call of its like will do */
	bool may_skip_caller; /* the return address may be that of the callee's caller */
};

/* False if the instruction before the return address is no call that could be the one meant. */
bool infer__answer_call(struct inference *infer, const struct call_question *question,
			struct typed_access *answer);

/* The target of the direct call that returns to this address, or 0. */
u64 infer__callee_before(const struct inference *infer, u64 return_address);

/* The field of a global variable at this address. */
bool infer__answer_global(struct inference *infer, u64 address, struct typed_access *answer);

#endif
