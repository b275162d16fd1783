// SPDX-License-Identifier: GPL-2.0-only
/* The setters behind the OPT_ macros. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "lib/cli/options.h"

int option__set_bool(void *target, const char *text __maybe_unused,
		     struct error *error __maybe_unused)
{
	*(bool *)target = true;
	return 0;
}

int option__set_false(void *target, const char *text __maybe_unused,
		      struct error *error __maybe_unused)
{
	*(bool *)target = false;
	return 0;
}

int option__increment(void *target, const char *text __maybe_unused,
		      struct error *error __maybe_unused)
{
	++*(int *)target;
	return 0;
}

int option__set_string(void *target, const char *text, struct error *error __maybe_unused)
{
	*(const char **)target = text ? text : "";
	return 0;
}

int option__add_string(void *target, const char *text, struct error *error __maybe_unused)
{
	struct string_list *list = target;

	vec__push(list, text);
	return 0;
}

static int parse_number(const char *text, u64 max, u64 *number, struct error *error)
{
	char *end;

	errno = 0;
	*number = strtoull(text, &end, strncasecmp(text, "0x", strlen("0x")) ? 10 : 16);
	if (!isdigit((u8)*text) || *end || errno || *number > max)
		return error__set(error, "'%s' is not a number from 0 to %" PRIu64, text, max);
	return 0;
}

int option__set_uint(void *target, const char *text, struct error *error)
{
	u64 number;

	if (parse_number(text, INT_MAX, &number, error))
		return -1;
	*(unsigned int *)target = number;
	return 0;
}

int option__set_u64(void *target, const char *text, struct error *error)
{
	u64 number;

	if (parse_number(text, UINT64_MAX, &number, error))
		return -1;
	*(u64 *)target = number;
	return 0;
}

int option__set_percent(void *target, const char *text, struct error *error)
{
	char *end;
	double percent = strtod(text, &end);

	if (end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= 100))
		return error__set(error, "'%s' is not a percentage from 0 to 100", text);
	*(double *)target = percent;
	return 0;
}

void option__clear_bool(void *target)
{
	*(bool *)target = false;
}

void option__clear_to_true(void *target)
{
	*(bool *)target = true;
}

void option__clear_int(void *target)
{
	*(int *)target = 0;
}

void option__clear_string(void *target)
{
	*(const char **)target = NULL;
}

int option__refuse(void *target __maybe_unused, const char *text __maybe_unused,
		   struct error *error)
{
	return error__set(
		error,
		"it is an option of upstream perf that this perf does not have; only its --no- form is accepted");
}

void option__stay_off(void *target __maybe_unused)
{
}

int option__stay_on(void *target __maybe_unused, const char *text __maybe_unused,
		    struct error *error __maybe_unused)
{
	return 0;
}
