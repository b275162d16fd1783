/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The type analysis of one function, as the files of util/flow/ share it.
 *
 * Types are not kept per register. execution.c first finds, with no regard to types, which value
 * each register holds. Every piece of evidence then becomes a claim about a value: "it points
 * `offset` bytes into a `type`". Take a `struct list_head *head` in %rdi, and a `struct task` whose
 * `link` is at 96:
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
 * far each claim is trusted, and choose.c weighs that against how well the access fits.
 *
 * Claims are stated (seed.c: variables; propagate.c: typed uses; guess.c: guesses) or derived from
 * a value's operands (derive.c), and are iterated until nothing changes.
 */
#ifndef UTIL_FLOW_ANALYSIS_H
#define UTIL_FLOW_ANALYSIS_H

#include "util/flow/flow.h"
#include "util/flow/execution.h"

#define MAX_CLAIMS 32

enum origin {
	ORIGIN_VARIABLE,
	ORIGIN_PARAMETER, /* by the calling convention */
	ORIGIN_STACK_VARIABLE,
	ORIGIN_GLOBAL,
	ORIGIN_CURRENT,
	ORIGIN_MEMBER,
	ORIGIN_VIRTUAL_BASE,
	ORIGIN_RESULT,
	ORIGIN_ARGUMENT,
	ORIGIN_STORED,
	ORIGIN_RETURNED,
	/* Guesses. */
	ORIGIN_INLINED_RESULT,
	ORIGIN_PASSED,
	ORIGIN_SAME_MEMBER,
	ORIGIN_ENCLOSING,
	ORIGIN_ARRAY,
	NR_ORIGINS,
};

/* How far a claim can be relied on at one instruction. */
enum trust {
	TRUST_NONE,
	TRUST_ELSEWHERE, /* it is made on another path, which may be a cast to something else */
	TRUST_LATER,	 /* it is made at a place that is only reached from here */
	TRUST_EARLIER, /* it was made on every path to here, or follows from the value's definition
			*/
	TRUST_LIVE,    /* a variable holds the value right here */
};

/* A value points `offset` + n * `stride` bytes into a `type`, for some n. */
struct claim {
	struct type *type; /* NULL: into `region`, whose variables are looked up by offset */
	s64 offset;
	s64 stride;
	const char *name; /* of the variable or function that it comes from */
	u32 region;	  /* a value */
	u32 insn;	  /* where it comes from */
	u16 depth;	  /* of the variable's scope */
	u8 origin;
	u8 trust;
	u8 support; /* how many other pieces of evidence say the same */
	u8 storage;
	bool is_one_arm;    /* it was loaded from a union of pointers to several types */
	bool may_be_number; /* it was loaded from a union, which may hold no pointer at all */
	bool is_either;	    /* its stride is only the distance between two members: `c ? &a : &b` */
	bool is_spread;	    /* it was stated of a merge that the value flows into */
	bool in_array;	    /* there are more of the type before and after */
	bool is_single;	    /* there are not: it is a variable */
};

struct claims {
	struct claim items[MAX_CLAIMS];
	u32 len;
};

/* Instructions, inclusive. */
struct span {
	u32 first, last;
};

/* A stated claim. Without spans, it is made at the claim's `insn`; `trust` is its upper bound. */
struct fact {
	struct claim claim;
	u32 next; /* index + 1 */
	u32 first_span, nr_spans;
};

struct stack_variable {
	struct term start;
	s64 end, furthest_end; /* the second: of this and all before it in its frame */
	struct claim claim;    /* about `start` */
	struct span span;
	bool is_spill; /* it means nothing outside its span */
};

/* One memory operand, or half of a pair. */
struct access {
	struct term address;
	struct term stored; /* if that is known */
	u32 loaded;	    /* the value, or VALUE_NONE */
	u32 insn;
	u32 next;	 /* through the same value; index + 1 */
	u32 inferred_at; /* by `clock` */
	u32 size;
	u8 flags;	 /* enum mem_flag */
	bool is_settled; /* it needs no guess */
};

/* What is known of one value. */
struct knowledge {
	u32 facts; /* index + 1 */
	u32 nr_facts;
	u32 first_derived, nr_derived;
	u32 accesses;		    /* index + 1 */
	u32 changed_at, derived_at; /* by `clock` */
	u32 spread_facts; /* of a merge: `facts` when they were last passed to its inputs */
	u32 merged_into;  /* some merge that it is an input of, or 0 */
	u64 used_bits;	  /* those that masks and shifts of it keep; 0 if there are none */
	u64 changed_bits; /* of a load: those that an AND clears or an OR sets */
	bool is_wanted;	  /* some address or call target is computed from it */
	bool is_conflict; /* its inputs have different types */
	bool is_untyped;  /* it comes from a `void *` or an integer */
	bool is_number;	  /* arithmetic that no pointer takes is done on it */
	bool is_called;
	bool has_asked_callers;
};

struct flow {
	struct type_registry *registry;
	struct object *object;
	struct debug_reader *reader;
	struct debug_function function;
	enum failure debug_failure; /* why `function` has no variables */
	enum failure failure;	    /* why there is no analysis at all */

	struct arena arena; /* of one function */
	struct code code;
	struct edges computed_jumps;
	struct cfg cfg;
	struct landmarks landmarks;
	struct execution execution;

	struct knowledge *known; /* for each value */
	u32 *first_access;	 /* for each instruction, index + 1 */
	VEC(struct access) accesses;
	VEC(struct fact) facts;
	VEC(struct span) spans;
	VEC(struct claim) derived;
	VEC(struct stack_variable) stack_variables;
	VEC(struct stack_variable) stack_hints; /* temporaries, known only by pointers to them */
	u32 clock, uses_stated_at, nr_changes;
	struct textbuf text;

	struct flow *caller; /* for the analysis of a function that calls this one */
	bool is_caller;
};

/* The best claim for an access, and where in its type the access is. */
struct choice {
	struct claim claim;
	struct placement placement;
	struct claim inner; /* the same, or one nested in it that shows which union arm is meant */
	enum fit fit;
	enum failure failure;
};

static inline const struct value *flow__value(const struct flow *flow, u32 id)
{
	return &flow->execution.values.items[id];
}

#define for_each_fact(each, flow, id)                                                              \
	for (struct fact *each = (flow)->known[id].facts ?                                         \
					 &(flow)->facts.items[(flow)->known[id].facts - 1] :       \
					 NULL;                                                     \
	     each; (each) = (each)->next ? &(flow)->facts.items[(each)->next - 1] : NULL)

#define for_each_access(each, flow, id)                                                            \
	for (const struct access *each =                                                           \
		     (flow)->known[id].accesses ?                                                  \
			     &(flow)->accesses.items[(flow)->known[id].accesses - 1] :             \
			     NULL;                                                                 \
	     each; (each) = (each)->next ? &(flow)->accesses.items[(each)->next - 1] : NULL)

/* flow.c */
/* Whether the function is an .isra, .constprop or .part clone, which ignores its prototype. */
bool flow__is_clone(const struct flow *flow);
/* The analysis of another function of the same unit, or NULL. It holds until the next. */
struct flow *flow__analyse_caller(struct flow *flow, u64 address);

/* outside.c: the call or tail call that ends at this address, or NULL. */
const struct call *flow__call_before(const struct flow *flow, u64 return_address);

/* claim.c */
struct claim claim__to(struct type *pointee, enum origin origin, const char *name, u32 insn);
struct claim claim__of_variable(struct type *type, enum origin origin, const char *name);
void claim__add_stride(struct claim *claim, u64 stride);
bool claim__is_aggregate(const struct claim *claim);
/* False for a vtable, and for a function, of which ELFv1 code reads a descriptor. */
bool claim__is_data(const struct claim *claim);
/* Whether `inner` says nothing that `outer` does not. */
bool claim__covers(const struct claim *outer, const struct claim *inner);
void claims__add(struct claims *claims, const struct claim *claim);

/* facts.c */
/* State that `term` is as `claim` says. Gives the fact's index, or NO_INDEX if it is dropped. */
u32 flow__state(struct flow *flow, struct term term, struct claim claim);
/* In unoptimized code, the term that a variable was given before it was loaded as this one. */
struct term flow__before_reloads(const struct flow *flow, struct term term);
/* The claims about a term, trusted as at instruction `at`. Regions are left unresolved. */
void flow__gather(struct flow *flow, struct term term, u32 at, struct claims *claims);
/* The same with regions resolved, and only claims within whose type the term may point. */
void flow__gather_reaching(struct flow *flow, struct term term, u32 at, struct claims *claims);
enum trust flow__trust_of_place(const struct flow *flow, u32 place, u32 at);

/* region.c */
/* Whether a term is an address in the object, its thread-local block or the stack. */
bool flow__region_of(const struct flow *flow, struct term term, struct claim *region);
void flow__resolve_region(struct flow *flow, const struct claim *region, u32 at,
			  struct claims *claims);
void flow__add_stack_variable(struct flow *flow, struct term start, s64 size,
			      const struct claim *claim, struct span span, bool is_spill);
void flow__hint_stack_variable(struct flow *flow, struct term pointer, const struct claim *claim);
void flow__sort_stack_variables(struct flow *flow);

/* usage.c, seed.c, propagate.c, guess.c: the stages, in order. */
void flow__index_accesses(struct flow *flow);
void flow__seed_variables(struct flow *flow);
void flow__seed_conventions(struct flow *flow);
void flow__propagate(struct flow *flow);
bool flow__infer(struct flow *flow);

/*
 * guess-cast.c: choose a struct that only some other unit defines. In C that takes a scan of all
 * units, so it is left until an instruction that needs it is asked about.
 */
bool flow__choose_foreign_struct(struct flow *flow, const struct access *access,
				 struct choice *choice);

/* derive.c */
void flow__derive(struct flow *flow, u32 id);
struct type *flow__prototype_of_call(struct flow *flow, u32 insn);

/* choose.c */
enum fit claim__place(const struct claim *claim, u32 size, struct placement *placement);
bool flow__choose(struct flow *flow, struct term address, u32 size, u32 at, struct choice *choice);
/* The fields that the choice allows. */
void choice__find_fields(const struct choice *choice, struct field_candidates *fields);

/* bits.c */
void flow__trace_bits(struct flow *flow);
/* 1 if masks show that an access uses this bit field, -1 if that it does not, else 0. */
int flow__judge_bits(const struct flow *flow, const struct access *access,
		     const struct field *field);

/* usage.c */
/* Above 0 if what is done with the data suggests this field, below 0 if it speaks against it. */
int flow__judge_field(struct flow *flow, const struct access *access, const struct field *field,
		      struct type *owner);
/* Keep only the union arms and bit fields that the use of the data suggests. */
void flow__narrow_fields(struct flow *flow, const struct access *access, struct type *owner,
			 struct field_candidates *fields);

/* answer.c */
/* The instruction that made a sample's access, or NO_INDEX with `answer` filled in. */
u32 flow__blame(struct flow *flow, u64 address, enum sample_skid skid, struct typed_access *answer);
/* `answer->size` is all that the instruction touches; `access` is its first part, if known. */
void flow__answer_choice(struct flow *flow, const struct choice *choice,
			 const struct access *access, struct typed_access *answer);
void flow__answer_insn(struct flow *flow, u32 index, struct typed_access *answer,
		       struct choice *choice);

#endif
