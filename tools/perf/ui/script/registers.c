// SPDX-License-Identifier: GPL-2.0-only
/* The fields iregs and uregs. */
#include <inttypes.h>
#include <stdio.h>

#include "ui/script/line.h"

void script_line__add_registers(struct script_line *line, const struct sample_regs *regs)
{
	static const struct sampled_registers unnamed = { .prefix = "r" };
	const struct arch *arch = arch__for_uname(recording__facts(line->recording)->arch);
	const struct sampled_registers *set = arch ? arch->sampled : &unnamed;
	const u64 *value = regs->values;

	if (regs->abi == PERF_SAMPLE_REGS_ABI_NONE)
		return;
	textbuf__printf(&line->text, " ABI:%" PRIu64 " ", regs->abi);
	for_each_bit(number, regs->mask) {
		u64 named = number - set->first_named;
		char numbered[32];

		snprintf(numbered, sizeof(numbered), "%s%" PRIu64, set->prefix,
			 number - set->skipped);
		textbuf__printf(&line->text, "%5s:0x%" PRIx64 " ",
				(named < ARRAY_SIZE(set->names) ? set->names[named] : NULL) ?:
					numbered,
				*value++);
	}
}
