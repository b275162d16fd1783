/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Library code never prints or exits. A function that can fail takes a `struct error`, returns -1
 * or NULL, and leaves there a message that names the file, the cause and the remedy.
 */
#ifndef LIB_ERROR_H
#define LIB_ERROR_H

#include "lib/base.h"

struct error {
	char message[1024];
};

/*
 * Replace the message, cutting it to fit. The old message may be one of the arguments, so a caller
 * can add context to it.
 */
__printf(2, 3) void error__format(struct error *error, const char *format, ...);

/* Set the message and give -1: `return error__set(error, "%s: ...", path);` */
#define error__set(error, ...) (error__format(error, __VA_ARGS__), -1)

#endif
