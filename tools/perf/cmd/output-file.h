/* SPDX-License-Identifier: GPL-2.0-only */
/* A file that the user names for a result. A slip of the keyboard must not cost them one. */
#ifndef CMD_OUTPUT_FILE_H
#define CMD_OUTPUT_FILE_H

#include "util/profile/profile.h"

/*
 * Write all of it; "-" is stdout. It replaces only a file that is empty or starts as `bytes` do,
 * and never an input of the profile.
 */
int output_file__write(const char *path, const struct profile_request *request, const void *bytes,
		       size_t size, struct error *error);

#endif
