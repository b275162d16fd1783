/* SPDX-License-Identifier: GPL-2.0-only */
/* An event's attributes in words, as upstream's --header has them. */
#ifndef UI_STDIO_EVENT_ATTR_H
#define UI_STDIO_EVENT_ATTR_H

#include <stdio.h>

#include "util/recording/event.h"

/* ", NAME = VALUE" for each member that is set. */
void event__print_attr(const struct event *event, FILE *out);

#endif
