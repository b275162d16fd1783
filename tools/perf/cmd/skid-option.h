/* SPDX-License-Identifier: GPL-2.0-only */
/* --skid-correction and --no-skid-correction, which set an `enum skid_choice`. */
#ifndef CMD_SKID_OPTION_H
#define CMD_SKID_OPTION_H

#include "lib/cli/options.h"
#include "util/skid.h"

static inline int skid_option__set(void *target, const char *text __maybe_unused,
				   struct error *error __maybe_unused)
{
	*(enum skid_choice *)target = SKID_CHOICE_ON;
	return 0;
}

static inline void skid_option__unset(void *target)
{
	*(enum skid_choice *)target = SKID_CHOICE_OFF;
}

#define OPT_SKID_CORRECTION(choice)                                                                   \
	OPT_CALLBACK(                                                                                 \
		0, "skid-correction", choice, NULL,                                                   \
		"type the instruction before the sampled one (default: for imprecise events on x86)", \
		skid_option__set, .unset = skid_option__unset)

#endif
