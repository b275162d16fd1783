/* SPDX-License-Identifier: GPL-2.0-only */
/* A file that the user names for a result. A slip of the keyboard must not cost them a recording.
 */
#ifndef UI_OUTPUT_FILE_H
#define UI_OUTPUT_FILE_H

#include "util/profile/profile.h"

/*
 * Write all of it; "-" is stdout. Refuses to replace an input of the profile, any other recording,
 * or an ELF file.
 */
int output_file__write(const char *path, const struct profile_request *request, const void *bytes,
		       size_t size, struct error *error);

#endif
