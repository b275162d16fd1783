// SPDX-License-Identifier: GPL-2.0-only
#include "util/trace/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_PERIOD_NS 100000
#define DEFAULT_FRAMES 16
#define DEFAULT_LAST_BRANCHES 64
#define ALL_ERRORS UINT32_MAX
#define SEPARATORS " ,"
#define SUPPORTED "i, b, c, r, e, g, G, l, L, s, Z and T, and for Arm SPE f, m, t, a and M"

static const struct {
	const char *suffix;
	enum period_unit unit;
	u64 scale;
} period_units[] = {
	{ "i", PERIOD_INSTRUCTIONS, 1 },       { "t", PERIOD_TICKS, 1 },
	{ "ms", PERIOD_NANOSECONDS, 1000000 }, { "us", PERIOD_NANOSECONDS, 1000 },
	{ "ns", PERIOD_NANOSECONDS, 1 },
};

/* Gives 1 if it read a number, 0 if none follows, or -1. */
static int parse_number(const char **text, u64 *number, struct error *error)
{
	char *end;

	*text += strspn(*text, SEPARATORS);
	if (!isdigit((unsigned char)**text))
		return 0;
	errno = 0;
	*number = strtoull(*text, &end, 10);
	if (errno)
		return error__set(error, "%.*s is too large", (int)(end - *text), *text);
	*text = end + strspn(end, SEPARATORS);
	return 1;
}

static int parse_period(struct itrace_options *options, const char **text, struct error *error)
{
	int found = parse_number(text, &options->period, error);

	options->instructions = true;
	if (found <= 0)
		return found;
	options->period_unit = PERIOD_NANOSECONDS;
	for (size_t i = 0; i < ARRAY_SIZE(period_units); i++) {
		size_t length = strlen(period_units[i].suffix);

		if (strncmp(*text, period_units[i].suffix, length) != 0)
			continue;
		*text += length;
		options->period_unit = period_units[i].unit;
		if (__builtin_mul_overflow(options->period, period_units[i].scale,
					   &options->period))
			return error__set(error, "the period is too large");
		break;
	}
	return 0;
}

static int parse_size(const char **text, u32 *size, u32 max, struct error *error)
{
	char letter = (*text)[-1];
	u64 number = *size;

	if (parse_number(text, &number, error) < 0)
		return -1;
	if (!number || number > max)
		return error__set(error, "the size after '%c' must be from 1 to %u", letter, max);
	*size = number;
	return 0;
}

static int parse_error_flags(struct itrace_options *options, const char **text, struct error *error)
{
	options->errors = ALL_ERRORS;
	for (; **text == '+' || **text == '-'; *text += 2) {
		char flag = (*text)[1];
		u32 kind = BIT(flag == 'o' ? TRACE_ERROR_OVERFLOW : TRACE_ERROR_LOST);

		if (flag != 'o' && flag != 'l')
			return error__set(error,
					  "the flags of 'e' are o (overflow) and l (data lost)");
		options->errors = **text == '+' ? options->errors | kind : options->errors & ~kind;
	}
	return 0;
}

static int parse_skip(struct itrace_options *options, const char **text, struct error *error)
{
	int found = parse_number(text, &options->nr_skipped, error);

	if (!found)
		return error__set(error, "'s' needs the number of samples to skip");
	return found < 0 ? -1 : 0;
}

static int parse_letter(struct itrace_options *options, const char **text, struct error *error)
{
	char letter = *(*text)++;

	switch (letter) {
	case 'i':
		return parse_period(options, text, error);
	case 'b':
	case 'c':
	case 'r':
		options->branches = true;
		options->calls |= letter == 'c';
		options->returns |= letter == 'r';
		return 0;
	case 'e':
		return parse_error_flags(options, text, error);
	case 'g':
	case 'G':
		*(letter == 'g' ? &options->callchain : &options->add_callchain) = true;
		return parse_size(text, &options->nr_frames, ITRACE_MAX_FRAMES, error);
	case 'l':
	case 'L':
		*(letter == 'l' ? &options->last_branches : &options->add_last_branches) = true;
		return parse_size(text, &options->nr_last_branches, ITRACE_MAX_LAST_BRANCHES,
				  error);
	case 's':
		return parse_skip(options, text, error);
	case 'f':
	case 'm':
	case 't':
	case 'a':
	case 'M':
		if (!strchr(options->spe_letters, letter))
			options->spe_letters[strlen(options->spe_letters)] = letter;
		return 0;
	case 'Z':
		options->ignore_timestamps = true;
		return 0;
	case 'T':
		options->timestamps_are_kernel_time = true;
		return 0;
	default:
		if (strchr(SEPARATORS, letter))
			return 0;
		if (strchr("yxwpoIdqA", letter))
			return error__set(error,
					  "upstream's '%c' is not supported; the letters are %s",
					  letter, SUPPORTED);
		return error__set(error, "the letters are %s", SUPPORTED);
	}
}

static int parse_letters(struct itrace_options *options, const char *text, struct error *error)
{
	while (*text) {
		if (parse_letter(options, &text, error))
			return -1;
	}
	return 0;
}

int itrace_options__parse(struct itrace_options *options, const char *text,
			  enum itrace_defaults defaults, struct error *error)
{
	bool for_script = defaults == ITRACE_FOR_SCRIPT;

	*options = (struct itrace_options){
		.needs_depth = options->needs_depth,
		.stitch_lbr = options->stitch_lbr,
		.branch_history = options->branch_history,
		.report_error = options->report_error,
		.context = options->context,
		.period = for_script ? 1 : DEFAULT_PERIOD_NS,
		.period_unit = for_script ? PERIOD_INSTRUCTIONS : PERIOD_NANOSECONDS,
		.nr_frames = DEFAULT_FRAMES,
		.nr_last_branches = DEFAULT_LAST_BRANCHES,
	};
	options->is_given = text;
	if (parse_letters(options, text ?: "", error))
		return -1;

	bool adds_to_instructions = options->callchain || options->last_branches;

	if (!options->instructions && !options->branches && !options->errors &&
	    !options->add_callchain && !options->add_last_branches)
		return parse_letters(options,
				     adds_to_instructions ? "ie" :
				     for_script		  ? "ce" :
							    "ibe",
				     error);
	if (adds_to_instructions && !options->instructions)
		return error__set(error,
				  "'g' and 'l' add to instruction samples, so they need 'i'");
	return 0;
}
