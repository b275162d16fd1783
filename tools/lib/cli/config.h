/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * perf's settings: /etc/perfconfig, then ~/.perfconfig, or the one file that $PERF_CONFIG names.
 * A key is "section.name". Keys that stand for a flag are listed with the command's options.
 */
#ifndef LIB_CLI_CONFIG_H
#define LIB_CLI_CONFIG_H

#include "lib/arena.h"
#include "lib/vec.h"

struct config_entry {
	const char *key;
	const char *value;
	const char *origin; /* "FILE:LINE" */
};

struct config {
	struct arena arena;
	VEC(struct config_entry) entries;
};

/* Read the files. Warns of each line that it cannot read, and goes on. */
void config__init(struct config *config);
/* Frees the entries, and so every string that the functions below returned. */
void config__deinit(struct config *config);

/* The last setting of a key, or NULL. */
const struct config_entry *config__find(const struct config *config, const char *key);
/* A key's value, or `fallback` if it is not set. */
const char *config__string(const struct config *config, const char *key, const char *fallback);
/* Warns of a value that is not true or false, and gives the fallback. */
bool config__bool(const struct config *config, const char *key, bool fallback);

/* Reads true, yes, on, 1, false, no, off and 0. Returns false for any other text. */
bool parse_bool(const char *text, bool *value);

#endif
