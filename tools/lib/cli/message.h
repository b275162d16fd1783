/* SPDX-License-Identifier: GPL-2.0-only */
/* Messages to the user, on stderr, after whatever stdout holds. Each adds its own newline. */
#ifndef LIB_CLI_MESSAGE_H
#define LIB_CLI_MESSAGE_H

#include <stdlib.h>

#include "lib/error.h"

/* The exit status for a wrong command line, as in upstream perf. */
#define EXIT_USAGE 129

/* The prefix, the message and a newline. The macros below supply the prefix. */
__printf(2, 3) void message__print(const char *prefix, const char *format, ...);

#define message__note(...) message__print("", __VA_ARGS__)
#define message__warning(...) message__print("Warning: ", __VA_ARGS__)

/* These give an exit status: `return message__fail("%s", error.message);` */
#define message__fail(...) (message__print("Error: ", __VA_ARGS__), EXIT_FAILURE)
#define message__usage(...) (message__print("Error: ", __VA_ARGS__), EXIT_USAGE)

#endif
