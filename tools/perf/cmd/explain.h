/* SPDX-License-Identifier: GPL-2.0-only */
/* The engine's reasoning, instruction by instruction: --explain and --debug type-profile. */
#ifndef CMD_EXPLAIN_H
#define CMD_EXPLAIN_H

#include <stdio.h>

#include "util/profile/profile.h"

/* Explain every sampled instruction. The profile must have PROFILE_TYPES. */
void explain__print_all(struct profile *profile, FILE *out);

/*
 * `typed` is SYMBOL, SYMBOL+OFFSET or 0xADDRESS. Explains its sampled instructions or, if it has
 * none, what it is in the sampled objects. False if it names nothing there.
 */
bool explain__print(struct profile *profile, const char *typed, FILE *out);

#endif
