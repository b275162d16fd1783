/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The objects in a function's stack frame.
 *
 * Compilers give one slot to several objects whose lives do not overlap, and describe no temporary.
 * A variable's location covers its whole scope, even the part before its life begins. In
 *
 *	use(std::string("temporary"));	passes %rsp + 16 as a std::string
 *	Point point;			is at %rsp + 16 all through the function
 *
 * a store to %rsp + 16 may be to either. It is a fact only if nothing else is ever seen in that
 * place, or if a pointer to one of them is in use at that very instruction. Otherwise it takes a
 * guess.
 */
#ifndef UTIL_INFER_FRAME_H
#define UTIL_INFER_FRAME_H

#include "util/infer/inference.h"

/* Note a variable of `size` bytes; 0 if its type is only declared. A spill is there only during its
 * span. */
void infer__add_stack_variable(struct inference *infer, struct term start, s64 size,
			       const struct claim *claim, struct span span, bool is_spill);
/* Note that a pointer into the frame is as `claim` says during `span`. Only facts count. */
void infer__sight_stack_object(struct inference *infer, struct term pointer,
			       const struct claim *claim, struct span span);
/* Objects that were noted take effect at the next call of this. */
void infer__sort_stack_objects(struct inference *infer);
/* Make `guess` the claim about an address in the frame, for its own instruction alone. */
void infer__guess_stack_object(struct inference *infer, struct term address,
			       const struct claim *guess);

/* Put in an empty `claims` what is known to hold byte `probe` of a stack region at instruction
 * `at`. */
void infer__add_stack_objects(struct inference *infer, const struct claim *region, s64 probe,
			      u32 at, struct claims *claims);
/* Why those gave no field. */
enum failure infer__why_no_stack_object(struct inference *infer, const struct claim *region,
					u32 at);

/* Whether a byte of the frame holds at most a spill at instruction `at`. */
bool infer__holds_spill(struct inference *infer, struct term probe, u32 at);

/* How many objects start at or before a byte. */
size_t infer__count_stack_objects(const struct inference *infer, struct term probe);

/* Going down from just below `end`, the next object that holds the byte at `probe`; or NULL. */
static inline const struct stack_object *infer__next_stack_object(const struct inference *infer,
								  struct term probe,
								  const struct stack_object *end)
{
	while (end != infer->stack_objects.items && (--end)->start.value == probe.value &&
	       end->furthest_end > probe.offset) {
		if (probe.offset < end->end)
			return end;
	}
	return NULL;
}

/* The innermost variable in scope at instruction `at` that holds that byte, or NULL. */
const struct stack_object *infer__stack_variable(struct inference *infer, struct term probe,
						 u32 at);
/* Whether `inner` is `outer`, or a member of it. */
bool stack_object__covers(const struct stack_object *outer, const struct stack_object *inner);
/* Whether both are variables, and nothing tells their scopes apart. */
bool stack_objects__share_scope(const struct stack_object *a, const struct stack_object *b);
/* Its claim about the address that `region` gives. */
struct claim stack_object__claim(const struct stack_object *object, const struct claim *region);

#define for_each_stack_object(each, infer, probe)                                                  \
	for (const struct stack_object *each =                                                     \
		     (infer)->stack_objects.items + infer__count_stack_objects(infer, probe);      \
	     ((each) = infer__next_stack_object(infer, probe, each));)

/* Whether an instruction is in a span. */
static inline bool span__holds(struct span span, u32 insn)
{
	return span.first <= insn && insn <= span.last;
}

#endif
