// SPDX-License-Identifier: GPL-2.0-only
#include "lib/error.h"

#include <stdarg.h>
#include <stdio.h>

void error__format(struct error *error, const char *format, ...)
{
	struct error formatted; /* a copy, so that the old message may be an argument */
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(formatted.message, sizeof(formatted.message), format, arguments);
	va_end(arguments);
	*error = formatted;
}
