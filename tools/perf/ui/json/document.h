/* SPDX-License-Identifier: GPL-2.0-only */
/* What the --json output of every command shares. See Documentation/reference/exports.md. */
#ifndef UI_JSON_DOCUMENT_H
#define UI_JSON_DOCUMENT_H

#include <jansson.h>
#include <stdio.h>

#include "util/profile/profile.h"

/* Raised when a key is removed or changes its meaning; not when one is added. */
#define JSON_SCHEMA_VERSION 1

/* An object with "schema", "version" and "command". */
json_t *json_document__create(const char *command);
/* Print it with a final newline, and release it. The caller checks `out` for errors. */
void json_document__finish(json_t *document, bool short_names, FILE *out);

/* Set "inputs" and "cache_line_size". */
void json__add_inputs(json_t *object, const struct profile *profile);

/* An item of "events". */
json_t *json__event(const struct profile_event *event);
/* An item of "counts": "samples", "period", their guessed parts, and what a memory event adds. */
json_t *json__counts(const struct sample_counts *counts);

json_t *json__u64(u64 value);
json_t *json__address(u64 address);   /* "0x401000" */
json_t *json__text(const char *text); /* null for NULL */
json_t *json__decimal(double value);  /* to two places */

#endif
