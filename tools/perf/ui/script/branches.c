// SPDX-License-Identifier: GPL-2.0-only
/* The fields brstack, brstacksym and brstackoff. */
#include <inttypes.h>

#include "ui/script/line.h"

static const char *type_name(const struct branch_entry *branch)
{
	static const char *const types[PERF_BR_EXTEND_ABI] = {
		"",	  "COND",      "UNCOND",   "IND",  "CALL", "IND_CALL", "RET",	"SYSCALL",
		"SYSRET", "COND_CALL", "COND_RET", "ERET", "IRQ",  "SERROR",   "NO_TX",
	};
	static const char *const new_types[] = {
		"FAULT_ALGN", "FAULT_DATA", "FAULT_INST", "ARCH_1",
		"ARCH_2",     "ARCH_3",	    "ARCH_4",	  "ARCH_5",
	};

	if (branch->type < ARRAY_SIZE(types))
		return types[branch->type];
	return branch->new_type < ARRAY_SIZE(new_types) ? new_types[branch->new_type] : "";
}

static void add_flags(struct script_line *line, const struct branch_entry *branch)
{
	static const char *const speculation[] = { "-", "SPEC_WRONG_PATH", "NON_SPEC_CORRECT_PATH",
						   "SPEC_CORRECT_PATH" };

	textbuf__printf(&line->text, "/%c/%c/%c/%u/%s/%s ",
			branch->predicted    ? 'P' :
			branch->mispredicted ? 'M' :
					       '-',
			branch->in_transaction ? 'X' : '-', branch->aborted ? 'A' : '-',
			branch->cycles, type_name(branch),
			speculation[branch->speculation % ARRAY_SIZE(speculation)]);
}

static void add_end(struct script_line *line, enum script_field form, u64 address)
{
	const struct thread *thread = line->sample->thread;
	const struct map *map =
		thread__find_map(thread, thread__cpumode_of(thread, address), address);
	u64 start = map ? map->start : 0;
	struct place place = thread__place_any(thread, address);

	if (form == FIELD_BRSTACKSYM) {
		struct location location = place__locate(place);

		script_line__add_symbol_name(line, &location, true);
	} else {
		if (form == FIELD_BRSTACKOFF)
			address = place.dso && place.dso->kind == DSO_KERNEL ? address - start :
									       place.offset;
		textbuf__printf(&line->text, "0x%" PRIx64, address);
	}
	script_line__add_dso(line, place);
}

void script_line__add_branches(struct script_line *line)
{
	u64 forms = line->fields & (FIELD(BRSTACK) | FIELD(BRSTACKSYM) | FIELD(BRSTACKOFF));
	enum script_field form;

	if (!forms)
		return;
	form = __builtin_ctzll(forms);
	for (u32 i = 0; i < line->sample->nr_branches; i++) {
		const struct branch_entry *branch = &line->sample->branches[i];

		if (form != FIELD_BRSTACKSYM)
			textbuf__add(&line->text, " ");
		add_end(line, form, branch->from);
		textbuf__add(&line->text, "/");
		add_end(line, form, branch->to);
		add_flags(line, branch);
	}
}
