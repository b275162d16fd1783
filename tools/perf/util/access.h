/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The engine's answer for one instruction: what it touched, and the evidence or why there is none.
 */
#ifndef UTIL_ACCESS_H
#define UTIL_ACCESS_H

#include "util/failure.h"
#include "util/motion.h"
#include "util/types/data-type.h"

enum sample_skid {
	SKID_NONE,  /* the sampled instruction made the access */
	SKID_TIMER, /* the one executed before it did, unless this is a rep string instruction */
	SKID_TRAP,  /* the one executed before it did: a hardware breakpoint */
};

/* The evidence for an answer: where its type comes from, most direct first. */
enum evidence {
	EVIDENCE_NONE,
	EVIDENCE_VARIABLE,
	EVIDENCE_STACK_VARIABLE,
	EVIDENCE_GLOBAL,
	EVIDENCE_MEMBER,
	EVIDENCE_CALL_RESULT,
	EVIDENCE_LATER_USE,
	EVIDENCE_GUESS,
	EVIDENCE_CALLER,
	EVIDENCE_DATA_ADDRESS,
	EVIDENCE_INSTRUCTION, /* a pseudo type */
	NR_EVIDENCE_KINDS,
};

struct evidence_text {
	const char *name;
	const char *description;
};

/* Static text. The name is stable, for statistics and JSON. */
const struct evidence_text *evidence__text(enum evidence evidence);

/* A rule that makes guesses. util/infer/heuristics/heuristics.c has the table of them. */
struct heuristic {
	const char *name;    /* stable, for reports and JSON: "enclosing_struct" */
	const char *habit;   /* of programmers, which it relies on */
	const char *example; /* source that has the habit */
};

/* Where the instance is, if the code shows it. */
enum storage {
	STORAGE_UNKNOWN, /* behind a pointer */
	STORAGE_GLOBAL,
	STORAGE_THREAD, /* thread-local or per-CPU */
	STORAGE_STACK,
};

struct typed_access {
	const struct data_type *type; /* never NULL */
	/*
	 * The path to the field: "u.pair.cdr", "items[].w". Several candidates are joined by "|",
	 * the two fields of a pair by ", ", and a copied range by "..". NULL if the type has no
	 * members.
	 */
	const char *field;
	const char *detail; /* NULL, or a failure's cause and remedy with the file's name in them */
	const struct heuristic *guess; /* NULL for a fact; else the guess that this rests on */
	const struct owner *owner;     /* util/owner/owner.h; NULL unless it was asked for */
	u64 address;		       /* of the instruction that made the access */
	u64 offset;		       /* in the type; under a variable index, in element 0 */
	u32 size;		       /* bytes touched */
	/*
	 * Count the sample once, on `member` and its ancestors; for an undecided union this is the
	 * union. A pair or a wide copy also touches everything up to `last_member`.
	 */
	u32 member, last_member;
	u32 pointer; /* within a function, equal for accesses to the same instance; 0 if unknown */
	u32 loop;    /* within a function, the innermost loop that it is in; 0 if none */
	u32 block;   /* within a function, its basic block */
	struct motion motion; /* of its address */
	bool in_array;	      /* the instance is reached by an index or a stride: p[i].v, p++ */
	bool is_invariant;    /* it is the same instance in every iteration of `loop` */
	u8 storage;
	u8 mem_flags; /* enum mem_flag */
	u8 evidence;
	u8 failure;
};

#endif
