// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/type-stats.h"

#include <string.h>

#include "arch/insn-text.h"

static struct outcome outcome_of(const struct typed_access *access)
{
	if (access->failure) {
		const struct failure_text *text = failure__text(access->failure);

		return (struct outcome){ .name = text->name, .description = text->cause };
	}
	/* Upstream's name for it, and upstream counts it as bad. */
	if (access->type->is_pseudo && !access->mem_flags)
		return (struct outcome){ .name = "no_mem_ops",
					 .description = "the instruction touches no memory" };
	return (struct outcome){ .name = evidence__text(access->evidence)->name,
				 .description = evidence__text(access->evidence)->description,
				 .is_ok = true };
}

static struct outcome *find_outcome(struct type_stats *stats, struct outcome wanted)
{
	vec__for_each(known, &stats->outcomes) {
		if (known->name == wanted.name)
			return known;
	}
	return vec__push(&stats->outcomes, wanted);
}

static struct insn_outcomes *find_instruction(struct type_stats *stats, const char *name)
{
	vec__for_each(known, &stats->instructions) {
		if (known->name == name)
			return known;
	}
	return vec__push(&stats->instructions, (struct insn_outcomes){ .name = name });
}

/* NULL if it cannot be read or decoded. */
static const char *name_of_instruction(struct type_stats *stats, struct object_address code)
{
	struct insn insn;
	const u8 *bytes = object__decode(code.object, code.address, &insn);

	if (!bytes || insn.class == INSN_INVALID)
		return NULL;
	return insn__name(&insn, object__traits(code.object)->arch, bytes, &stats->names);
}

static void add_site(struct type_stats *stats, const struct type_view *view,
		     const struct access_site *site)
{
	struct outcome *outcome = find_outcome(stats, outcome_of(site->access));
	const char *name = name_of_instruction(stats, site->code);
	u64 samples = type_view__sum(view, &site->tally).all.samples;

	outcome->instructions++;
	outcome->samples += samples;
	stats->nr_samples += samples;
	stats->nr_ok += outcome->is_ok;
	stats->nr_bad += !outcome->is_ok;
	if (name) {
		struct insn_outcomes *instruction = find_instruction(stats, name);

		instruction->good += outcome->is_ok;
		instruction->bad += !outcome->is_ok;
	}
}

static int compare_outcomes(const void *left, const void *right)
{
	const struct outcome *a = left, *b = right;

	return COMPARE(b->samples, a->samples) ?: strcmp(a->name, b->name);
}

static int compare_instructions(const void *left, const void *right)
{
	const struct insn_outcomes *a = left, *b = right;

	return COMPARE(b->good + b->bad, a->good + a->bad) ?: strcmp(a->name, b->name);
}

void type_stats__init(struct type_stats *stats, const struct type_view *view)
{
	*stats = (struct type_stats){ 0 };
	vec__for_each(viewed, &view->types) {
		vec__for_each(site, &viewed->sites)
			add_site(stats, view, site);
	}
	vec__sort(&stats->outcomes, compare_outcomes);
	vec__sort(&stats->instructions, compare_instructions);
}

void type_stats__deinit(struct type_stats *stats)
{
	vec__deinit(&stats->outcomes);
	vec__deinit(&stats->instructions);
	strpool__deinit(&stats->names);
}
