/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What traces ask of one function. Thousands of call chains lead through the same calls, so each
 * answer is kept for as long as the function is. These enter the function if they need to.
 */
#ifndef UTIL_OWNER_QUESTIONS_H
#define UTIL_OWNER_QUESTIONS_H

#include "util/owner/functions.h"
#include "util/owner/holder.h"
#include "util/owner/pointer.h"
#include "util/owner/uses.h"

/* A local variable of the program or of a library, but not of a standard one. */
struct named_value {
	const struct location *location;
	const char *function; /* that declares it */
	enum home home;
	bool is_moved; /* it points some way on from the value, as to a member */
};

/* As home__of_function(). */
enum home traced_function__home(struct traced_function *function);
/* As holder__find(). */
const struct holder *traced_function__holder(struct traced_function *function,
					     const struct target *target);
/* As pointer__in_cell(). */
struct term traced_function__in_cell(struct traced_function *function, u32 cell, u32 at);
/* As pointer__is_to_node(), where the value is made. */
bool traced_function__is_node(struct traced_function *function, u32 value);
/* As uses__find_exits(). */
const struct insn_list *traced_function__exits(struct traced_function *function);
/* As uses__find_readers(). */
const struct insn_list *traced_function__readers(struct traced_function *function,
						 struct term place, u32 after);
/* As uses__find_stores(). */
const struct access_list *traced_function__stores(struct traced_function *function,
						  struct term place);
/* As uses__of_pointer(). */
const struct pointer_uses *traced_function__uses(struct traced_function *function, u32 value);

/* The variable that best names a pointer, or NULL. */
const struct named_value *traced_function__variable(struct traced_function *function, u32 value);
/* The program's variable with no location that is declared on an instruction's line, or NULL. */
const struct named_value *traced_function__declared_at(struct traced_function *function, u32 insn);
/* Whether an access to the frame moves a variable's value from or to a register; if so, which. */
bool traced_function__spilled(struct traced_function *function, const struct access *access,
			      struct named_value *variable);

#endif
