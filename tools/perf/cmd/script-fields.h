/* SPDX-License-Identifier: GPL-2.0-only */
/* The -F option of `perf script`. */
#ifndef CMD_SCRIPT_FIELDS_H
#define CMD_SCRIPT_FIELDS_H

#include "ui/script/fields.h"

/* Apply one -F: "[KIND:]FIELD,..." or "[KIND:]+FIELD,-FIELD,...". Takes a `struct field_choice`. */
int field_choice__parse(void *target, const char *text, struct error *error);

/* Fails if a field was asked for that no event has, or that is nothing without another. */
int field_choice__check(const struct field_choice *choice, const struct recording *recording,
			struct error *error);

#endif
