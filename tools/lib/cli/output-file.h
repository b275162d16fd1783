/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file that the user names for a result. It is written whole or not at all, no one can read it
 * who cannot read what it quotes, and a slip of the keyboard never costs the user another file.
 *
 * To know its own files again, a format puts OUTPUT_SEAL in a comment near its start. Writing turns
 * the zeros into a checksum of all that follows. So a page that the user has edited is theirs.
 */
#ifndef LIB_CLI_OUTPUT_FILE_H
#define LIB_CLI_OUTPUT_FILE_H

#include "lib/cli/options.h"
#include "lib/textbuf.h"

#define OUTPUT_SEAL_LABEL "written by perf-datatype, crc32 "
#define OUTPUT_SEAL OUTPUT_SEAL_LABEL "00000000"

/*
 * Fill in the seal of `bytes`, if they have one, and write them to `path`. `quoted` has the paths
 * of the files that they were made from.
 *
 * "-" is stdout, and a pipe or a character device is written as it is. A file is replaced only if
 * it is empty, or sealed as `bytes` are and unchanged since; a symbolic link to it stays a link.
 * Returns 0, or -1 with the old file untouched.
 */
int output_file__write(const char *path, struct textbuf *bytes, const struct string_list *quoted,
		       struct error *error);

#endif
