// SPDX-License-Identifier: GPL-2.0-only
/* The fields iregs and uregs. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ui/script/line.h"

#define MAX_NAMED 16

/* perf's register numbers: some are PREFIX and a number, and a run of others have names. */
static const struct register_set {
	const char *arch; /* the start of uname -m */
	const char *prefix;
	unsigned int first_named;
	unsigned int numbered_from; /* subtracted, for those after the named */
	const char *names[MAX_NAMED];
} sets[] = {
	{ "x86_64",
	  "R",
	  0,
	  8,
	  { "AX", "BX", "CX", "DX", "SI", "DI", "BP", "SP", "IP", "FLAGS", "CS", "SS", "DS", "ES",
	    "FS", "GS" } },
	{ "aarch64", "x", 30, 0, { "lr", "sp", "pc" } },
	{ "ppc",
	  "r",
	  32,
	  0,
	  { "nip", "msr", "orig_r3", "ctr", "link", "xer", "ccr", "softe", "trap", "dar", "dsisr",
	    "sier", "mmcra" } },
	{ "", "r", 0, 0, { NULL } },
};

void script_line__add_registers(struct script_line *line, const struct sample_regs *regs)
{
	const char *arch = recording__facts(line->recording)->arch ?: "";
	const struct register_set *set = sets;
	const u64 *value = regs->values;

	if (regs->abi == PERF_SAMPLE_REGS_ABI_NONE)
		return;
	while (strncmp(arch, set->arch, strlen(set->arch)) != 0)
		set++;
	textbuf__printf(&line->text, " ABI:%" PRIu64 " ", regs->abi);
	for_each_bit(number, regs->mask) {
		u64 named = number - set->first_named;
		char numbered[32];

		snprintf(numbered, sizeof(numbered), "%s%" PRIu64, set->prefix,
			 number - set->numbered_from);
		textbuf__printf(&line->text, "%5s:0x%" PRIx64 " ",
				(named < MAX_NAMED ? set->names[named] : NULL) ?: numbered,
				*value++);
	}
}
