/* SPDX-License-Identifier: GPL-2.0-only */
/* The variables and call sites of one function, from all its scopes, inlined ones too. */
#ifndef UTIL_DWARF_FUNCTION_H
#define UTIL_DWARF_FUNCTION_H

#include "util/dwarf/type-reader.h"

/* Describe the subprogram `die` of `unit`, in a `function` that has been reset. */
void dwarf_reader__read_function(struct dwarf_reader *reader, struct unit *unit, struct die *die,
				 bool only_parameters, struct debug_function *function);
/* The `scopes` of struct debuginfo_ops, for that subprogram. */
void dwarf_reader__read_scopes(struct dwarf_reader *reader, struct die *die,
			       struct source_scopes *scopes);

#endif
