// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cli/message.h"

#include <stdarg.h>
#include <stdio.h>

void message__print(const char *prefix, const char *format, ...)
{
	va_list arguments;

	fflush(stdout);
	fputs(prefix, stderr);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
}
