/* SPDX-License-Identifier: GPL-2.0-only */
/* The one way from a rendered profile to a file. */
#ifndef UI_EXPORT_H
#define UI_EXPORT_H

#include "lib/cli/output-file.h"
#include "util/profile/profile.h"
#include "util/view/source-files.h"

/*
 * As output_file__write(), for bytes that quote the profile's recordings and the files that
 * `sources` has read. `sources` may be NULL.
 */
int export__write(const char *path, struct textbuf *bytes, const struct profile *profile,
		  const struct source_files *sources, struct error *error);

#endif
