/* SPDX-License-Identifier: GPL-2.0-only */
/* What a recording says of itself, in upstream's text. */
#ifndef UI_STDIO_RECORDING_SUMMARY_H
#define UI_STDIO_RECORDING_SUMMARY_H

#include <stdio.h>

#include "util/recording/recording.h"

/* --header and --header-only. It needs no reading. */
void recording__print_header(const struct recording *recording, FILE *out);

/* --stats, after recording__read(). `skip_empty` leaves out the events with no samples. */
void recording__print_stats(const struct recording *recording, bool skip_empty, FILE *out);

#endif
