/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The values that a function computes, with no regard to types.
 *
 * Each register and stack slot holds a term: a numbered value plus a constant. Copies, spills and
 * added constants make no new value, so all that is learnt about a pointer anywhere in the function
 * is learnt about one value.
 */
#ifndef UTIL_FLOW_VALUE_H
#define UTIL_FLOW_VALUE_H

#include "lib/hash.h"
#include "util/flow/code.h"

#define WORD_SIZE 8 /* of a general register, and so of a stack slot */

enum value_kind {
	/* There is one value of each of these kinds, and its number is its kind. */
	VALUE_NONE,	  /* a dead register, or a slot that was never written */
	VALUE_CLOBBERED,  /* overwritten with something unknown, and not read since */
	VALUE_ZERO,	  /* so its terms are plain constants */
	VALUE_IMAGE,	  /* where the object is loaded: its terms are link-time addresses */
	VALUE_FRAME,	  /* the stack pointer on entry */
	VALUE_THREAD,	  /* the thread pointer */
	VALUE_TLS_BLOCK,  /* the object's thread-local block */
	VALUE_TLS_OFFSET, /* from the thread pointer to that block */
	VALUE_CPU_OFFSET, /* from a per-CPU variable's address to some CPU's copy */
	VALUE_CURRENT,	  /* the running task or goroutine */
	VALUE_CPU_AREA,	  /* this CPU's own area, in a kernel that keeps it in a register */
	VALUE_CANARY,
	NR_FIXED_VALUES,

	VALUE_ENTRY = NR_FIXED_VALUES, /* register `number` on entry */
	VALUE_INHERITED,	       /* what an orphan block finds in a register */
	VALUE_OPAQUE,		       /* `a`, if set, has the bits that it is made from */
	VALUE_IMPORT,		       /* the address of another object's `name` */
	VALUE_LOAD,   /* `size` bytes at address `a`; `b` is what a variable there was last given */
	VALUE_RESULT, /* of the call at `insn` */
	VALUE_MERGE,  /* one of its inputs: where paths join, or from a conditional move */
	VALUE_SUM,    /* a + b */
	VALUE_SCALED, /* a * number */
	VALUE_PRODUCT,	/* a * b */
	VALUE_AND,	/* a & number */
	VALUE_OR,	/* a | number */
	VALUE_SHIFTED,	/* a >> number */
	VALUE_EXTENDED, /* the low `size` bytes of a */
};

/* Packed, as each block keeps one for every register and slot. */
struct term {
	s64 offset;
	u32 value;
} __attribute__((packed, aligned(4)));

/* One input of a merge, and the instruction after which it is taken. */
struct merge_input {
	struct term term;
	u32 insn;
};

struct value {
	struct term a, b;
	union {
		s64 number;
		const char *name;
	};
	u32 insn; /* where it is first computed */
	u32 first_input, nr_inputs;
	/* It is `residue` plus a multiple of `modulus`; see values__find_strides(). */
	u32 modulus;
	s64 residue;
	u8 kind;
	u8 size;
	bool is_signed;
	bool is_stack; /* it has been in the stack pointer */
};

struct values {
	struct value *items;
	size_t len, capacity;
	VEC(struct merge_input) inputs;
	struct u64map computed; /* so that an expression that is repeated is one value */
	u32 insn;		/* the instruction that new values are credited to */
};

/* Offsets come from code and debug info, so their arithmetic must be allowed to overflow. */
static inline s64 wrapping_sum(u64 a, u64 b)
{
	return (s64)(a + b);
}

/* a - b, likewise. */
static inline s64 wrapping_difference(u64 a, u64 b)
{
	return (s64)(a - b);
}

/* The term `value` + `offset`. */
static inline struct term term__of(u32 value, s64 offset)
{
	return (struct term){ offset, value };
}

/* The same value, `amount` further on. */
static inline struct term term__plus(struct term term, u64 amount)
{
	return term__of(term.value, wrapping_sum(term.offset, amount));
}

/* Whether the two are sure to be the same number. */
static inline bool term__equal(struct term a, struct term b)
{
	return a.value == b.value && a.offset == b.offset;
}

/* A plain number, or a link-time address. */
static inline bool term__is_constant(struct term term)
{
	return term.value == VALUE_ZERO || term.value == VALUE_IMAGE;
}

/* Drop all but the fixed values. A zeroed `struct values` needs this first. */
void values__reset(struct values *values);
/* Free the table. */
void values__deinit(struct values *values);

/* A value unlike any other. This, like all below that make values, may move `items`. */
static inline struct term values__fresh(struct values *values, enum value_kind kind)
{
	vec__reserve(values, values->len + 1);
	values->items[values->len] = (struct value){ .kind = kind, .insn = values->insn };
	return term__of(values->len++, 0);
}

/* The address of another object's symbol. `name` is kept, and compared by pointer. */
struct term values__import(struct values *values, const char *name);

/*
 * Arithmetic. Each folds constants into the term's offset, and gives one value for equal operands,
 * so `(p + 8) + i` and `(p + i) + 8` are the same term.
 */
struct term values__add(struct values *values, struct term a, struct term b);
struct term values__scale(struct values *values, struct term a, s64 factor);
struct term values__multiply(struct values *values, struct term a, struct term b);
/* `kind` is VALUE_AND, VALUE_OR or VALUE_SHIFTED. */
struct term values__bitwise(struct values *values, enum value_kind kind, struct term a, u64 number);
/* The low `size` bytes of `a`. */
struct term values__extend(struct values *values, struct term a, u8 size, bool is_signed);

/* The inputs of a merge; other values have none. */
#define for_each_input(each, values, merge)                                                        \
	for (const struct merge_input *each = (values)->inputs.items + (merge)->first_input,       \
				      *each##_end = (each) + (merge)->nr_inputs;                   \
	     (each) < each##_end; (each)++)

/* Whether the way that a value is computed shows that it is no pointer. */
bool value__is_integer(const struct value *value);

/* Find what each value is a multiple of, which gives the strides of indexes. */
void values__find_strides(struct values *values);

/* Of n and 0 it is n. */
u64 greatest_common_divisor(u64 a, u64 b);

/* The absolute value, also of the most negative number. */
static inline u64 magnitude(s64 number)
{
	return number < 0 ? -(u64)number : (u64)number;
}

#endif
