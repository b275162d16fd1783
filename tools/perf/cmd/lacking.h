/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Why each option, sort key and field of upstream perf that is left out here is left out.
 * Documentation/reference/differences.md lists the same.
 */
#ifndef CMD_LACKING_H
#define CMD_LACKING_H

#include "lib/error.h"

struct report_format;
struct report_format_options;

/* The reason for an option, by its long name with the dashes; NULL if none is known. */
const char *lacking__why_option(const char *name);

/* As report_format__init(), but a key that is left out is refused with its reason. */
int report_format__init_or_explain(struct report_format *format,
				   const struct report_format_options *options,
				   struct error *error);

/* Fails, with the reason, if a list of script's fields has one that is left out. */
int lacking__check_fields(const char *list, struct error *error);

#endif
