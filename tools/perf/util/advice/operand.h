/* SPDX-License-Identifier: GPL-2.0-only */
/* The objects that a supply's links lead to, as expressions in the source of its loop. */
#ifndef UTIL_ADVICE_OPERAND_H
#define UTIL_ADVICE_OPERAND_H

#include "util/advice/holders.h"
#include "util/advice/loop-names.h"

/* An object, as source: `pairs[i + 8]`, which points to it, or `table[keys[i + 8]]`. */
struct operand {
	const char *text;
	const char *array, *index; /* of an element; else NULL */
	enum holder_kind holder;   /* of a pointer */
	bool is_typed;		   /* its members are those of the access */
	s64 offset;		   /* else, from it to the type that is accessed */
	bool may_be_invalid;
	const char *guard; /* what must hold before `text` is evaluated, or NULL */
};

/* Set up `names`, and zero the rest. All text is in the survey's arena. */
struct speller {
	struct loop_names names;
	const char *ahead; /* the index of the iteration that is meant: "i + 8" */
	/* What the expressions so far have in them. */
	bool has_hash;	    /* SLOT() */
	bool follows_index; /* in C, a read by an index that may be invalid */
	bool enters_class;  /* a member that may be private */
};

/* The object that the instruction `to` touches, which is reached by the first `count` links. */
struct operand speller__operand(struct speller *speller, const struct supply_link *links, u32 count,
				struct object_address to);
/* An element of the array that `code` indexes. With `is_stepped`, the loop steps through that. */
struct operand speller__element(struct speller *speller, struct object_address code,
				const char *index, bool is_stepped);
/* What an access touches in such an object: "pairs[i + 8]->body". */
const char *speller__member(const struct speller *speller, struct operand object,
			    const struct typed_access *access);
/* The members from an object to an access: "at.x". With `is_element`, from the indexed element. */
const char *speller__members(const struct speller *speller, const struct typed_access *access,
			     bool is_element);
/* The condition under which an object can be read, or NULL. In C, an array's length is unknown. */
const char *speller__guard(struct speller *speller, struct operand object);
/* " + 8", " - 1" or "". */
const char *speller__plus(const struct speller *speller, s64 offset);

/* Whether what is indexed is an array inside the accessed type, as in `table->slots[k]`. */
bool typed_access__indexes_member(const struct typed_access *access);
/* Whether source can take its address. A vtable pointer, a bit field or a private member has none.
 */
bool typed_access__can_be_named(const struct typed_access *access);

#endif
