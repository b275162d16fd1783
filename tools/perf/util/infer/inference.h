/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state of the inference for one function, which the files of util/infer/ share.
 *
 * Types are not kept per register. util/flow/ has found which value each register holds, and every
 * piece of evidence becomes a claim about a value (claim.h). Take a `struct list_head *head` in
 * %rdi, and a `struct task` whose `link` is at 96:
 *
 *	mov (%rdi),%rax		v2 = load v1		head->next
 *	mov -40(%rax),%rbx	v3 = load v2 - 40	container_of(...)->prio
 *	lea -96(%rax),%rdi
 *	call wake		passes v2 - 96		wake(container_of(...))
 *
 * The parameter claims that v1 points to a list_head, so the member `next` claims that v2 does. The
 * call claims that v2 - 96 points to a task, that is, v2 points 96 bytes into one. For the second
 * load, the first claim about v2 gives offset -40 and is dropped; the other gives task + 56, which
 * is `prio`. A claim holds for the value wherever it is, so types flow backward as readily as
 * forward, and a cast is only two claims about one value. What differs from place to place is how
 * far each claim is trusted.
 *
 * Each header here uses only those before it: statements.h stores claims, weigh.h and choose.h pick
 * one for an access, propagate.h makes them, narrow.h picks among fields, heuristics/ guesses, and
 * answer.h gives the result.
 */
#ifndef UTIL_INFER_INFERENCE_H
#define UTIL_INFER_INFERENCE_H

#include "util/flow/flow.h"
#include "util/infer/claim.h"
#include "util/infer/infer.h"

/* Instructions, inclusive. */
struct span {
	u32 first, last;
};

/* A claim that is stated at some place in the code, not derived. Without spans, it is made at the
 * claim's `insn`; `trust` is its upper bound. */
struct statement {
	struct claim claim;
	u32 next; /* index + 1 */
	u32 first_span, nr_spans;
	u32 block, tree_start, tree_end; /* where it is made, from `struct cfg`, to be at hand */
};

/*
 * A sign that an object is in the frame over some instructions: a variable's location, or else a
 * typed pointer to the object, which is all that shows a temporary.
 */
struct stack_object {
	struct term start;
	s64 end;
	/* The greatest `end` of this and all before it in its frame, and of those that are no
	 * spills. */
	s64 furthest_end, furthest_own_end;
	struct claim claim; /* about `start` */
	struct span span;
	bool is_variable;
	bool is_spill; /* a variable that is there only during its span */
};

/* The claims about one value. */
struct value_claims {
	u32 statements; /* the latest; index + 1 */
	u32 nr_statements;
	u32 first_derived, nr_derived;
	u32 changed_at, derived_at; /* by `clock` */
	u32 spread_statements; /* of a merge: `statements` when they were last passed to its inputs
				*/
	bool is_wanted;	       /* some address or call target is computed from it */
	bool is_only_passed;   /* it was not wanted before infer__type_passed_values() */
	u8 failure;	       /* why it has no type, as far as the way that it is computed shows */
	bool has_asked_callers;
};

/* Results that hold for more than the function that they were found for. */
struct lasting_results {
	struct u64map by_question;
	struct arena arena;
};

struct inference {
	struct type_registry *registry;
	struct object *object;
	struct debug_reader *reader;
	struct debug_function function;
	enum failure debug_failure;    /* why `function` has no variables */
	enum failure failure;	       /* why there is no analysis at all */
	struct debug_function callee;  /* scratch, for the parameters of one */
	struct flow flow;	       /* only read, once it is solved */
	VEC(struct type *) prototypes; /* for each call; NULL if it has none */

	bool *is_untracked; /* for each location; see untracked.h */
	bool has_untracked;
	struct value_claims *known; /* for each value */
	VEC(u32) to_derive;	    /* the wanted values whose claims follow from their operands */
	VEC(struct statement) statements;
	VEC(struct span) spans;
	VEC(struct claim) derived;
	VEC(struct stack_object) stack_objects;
	size_t nr_sorted_objects;
	struct u64map stack_guesses;	/* instruction and address -> index + 1 in `derived` */
	struct u64map stack_searches;	/* see infer__add_stack_objects() */
	struct u64map callee_arguments; /* symbol and prototype -> struct arguments */
	bool has_passed_types;
	bool is_past_limit;	     /* a cap of util/limits.h has cut some work short */
	bool are_guesses_past_limit; /* the same for the guesses alone */

	/* Once guessing has begun, for each access: what the facts had settled, or NULL. */
	const struct choice **settled;

	/* For heuristics, which read them when they first need them. */
	struct source_scopes source;
	u32 *scope_of;			/* for each instruction; NULL until then */
	struct lasting_results replies; /* of neighbours */
	struct u64map searches;		/* the results of those that are too slow to repeat */
	u32 clock, uses_stated_at, nr_changes;
	struct textbuf text;
	struct lasting_results field_names; /* of the places at which a type has just one field */

	bool leaves_out_motion;
	bool has_claims; /* false while only the code has been read */

	struct inference *other; /* of infer__analyse_other() */
	bool is_other;
};

/* Make ready for the functions of `infer->object`. */
void infer__enter_object(struct inference *infer);
/* Find, decode and solve the function that holds `address`. Sets `function` and `prototypes`. */
enum failure infer__load_function(struct inference *infer, u64 address);
/* Whether the compiler made a function from another, so that it need not follow its prototype. */
bool symbol__is_clone(const struct symbol *function);
/* An address in a function that its debug info is sure to cover. */
u64 symbol__described_address(const struct symbol *function);

/* The value with this number. */
static inline const struct value *infer__value(const struct inference *infer, u32 id)
{
	return flow__value(&infer->flow, id);
}

/* An instruction's first access, or NULL. */
static inline const struct access *infer__access(const struct inference *infer, u32 insn)
{
	return flow__access(&infer->flow, infer->flow.first_access[insn]);
}

/* How far what is said at instruction `place` is trusted at instruction `at`. */
static inline enum trust infer__trust_of_place(const struct inference *infer, u32 place, u32 at)
{
	if (cfg__dominates(&infer->flow.cfg, place, at))
		return TRUST_EARLIER;
	return cfg__dominates(&infer->flow.cfg, at, place) ? TRUST_LATER : TRUST_ELSEWHERE;
}

#endif
