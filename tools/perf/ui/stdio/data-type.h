/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of `annotate --data-type`: upstream's member tree, the layout, advice and statistics. */
#ifndef UI_STDIO_DATA_TYPE_H
#define UI_STDIO_DATA_TYPE_H

#include <stdio.h>

#include "lib/cli/palette.h"
#include "util/advice/advice.h"
#include "util/view/owners.h"
#include "util/view/type-stats.h"

#define TYPE_TEXT_INDENT 4
#define TYPE_TEXT_RULE                                                                             \
	"============================================================================"

struct type_printer {
	FILE *out;
	const struct palette *palette;
	struct type_view *view;
	const struct owner_view *owners; /* of `view`, for layouts; or NULL */
	bool show_samples, show_period;	 /* in place of percentages */
	bool show_memory;		 /* loads, stores and atomics, and what memory events add */
};

/* Upstream's member tree of each shown type; if asked, under a line that names the events. */
void type_printer__print_trees(const struct type_printer *printer, bool names_events);
/* For each shown type, its layout if asked, and its advice unless `advice` is NULL. */
void type_printer__print_findings(const struct type_printer *printer, bool with_layouts,
				  const struct advice *advice);
/* The hottest owners, if much lies behind them. */
void type_printer__print_owners(const struct type_printer *printer);
/* One type's members with cache lines and holes, and the code behind each hot field. */
void type_printer__print_layout(const struct type_printer *printer,
				const struct viewed_type *viewed);
/* The ranked remedies, and why the rest of the hot data has none. */
void remedies__print(const struct remedies *remedies, FILE *out);
/* One type's advice, which must not be NULL. */
void type_printer__print_advice(const struct type_printer *printer,
				const struct viewed_type *viewed, const struct type_advice *advice);

/* --type-stat: how many accesses got a type, and by what evidence or why not. */
void type_stats__print_outcomes(const struct type_stats *stats, FILE *out);
/* --insn-stat: the same count for each mnemonic. */
void type_stats__print_instructions(const struct type_stats *stats, FILE *out);

/* The parts that those have in common. */

/* "WHAT 'struct node' in /bin/x (12 samples):", the events if there are several, and a rule. */
void type_printer__print_title(const struct type_printer *printer, const char *what,
			       const struct viewed_type *viewed, bool with_share);
/* The line of column titles. */
void type_printer__print_heading(const struct type_printer *printer);
/* A member's columns of figures, with no newline. */
void type_printer__print_counts(const struct type_printer *printer,
				const struct viewed_type *viewed, const struct tally *tally);
/* Spaces, from the start of a line to the field column and on to a depth in the tree. */
void type_printer__skip_to_field(const struct type_printer *printer, u32 depth);

#endif
