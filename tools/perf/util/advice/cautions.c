// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/cautions.h"

#include <inttypes.h>

#include "util/advice/misses.h"

/* The figures are said to be partial if the code behind them has less of the type than this. */
#define LEAST_PERCENT_COVERED 75

static const char *mention_guess(const struct proposal *proposal, struct arena *arena)
{
	struct sample_counts all =
		type_view__sum(proposal->view, &proposal->viewed->members[0].tally).all;

	if (!proposal__rests_on_guess(proposal))
		return NULL;
	return arena__printf(
		arena,
		"This advice rests on a guess: the type of some hot accesses, with %.0f%% of the samples, is not a fact of the debug info. Check them with `perf report -s evidence,typeoff,srcline`.",
		percent_of(all.guessed, all.samples));
}

static const char *mention_coverage(const struct proposal *proposal, struct arena *arena)
{
	double percent = viewed_type__share(proposal->viewed,
					    &(struct tally){ .weight = proposal->cost.hot_weight });

	if (percent >= LEAST_PERCENT_COVERED)
		return NULL;
	return arena__printf(
		arena,
		"The figures are for the code with %.0f%% of its samples. The rest is spread over many places, each too cold to count.",
		percent);
}

/*
 * The hot members fill at most half a line. Lines that miss at once cost little more than one, so a
 * smaller struct may gain more than the new order does.
 */
static const char *mention_split(const struct proposal *proposal, struct arena *arena)
{
	u64 used = 0, size = proposal->today.size;

	for (size_t piece = 0; piece < proposal->pieces.len; piece++)
		used += proposal->cost.is_used[piece] ? proposal->pieces.items[piece].size : 0;
	if (proposal->is_shared || proposal->cold_half.len ||
	    proposal__size_may_part_threads(proposal) ||
	    2 * used > MIN(size, proposal->pieces.line_size))
		return NULL;
	return arena__printf(
		arena,
		"The hot code uses %" PRIu64 " of %" PRIu64
		" bytes. Moving the rest to another struct takes more edits, and may gain more.",
		used, size);
}

static const char *mention_footprint(const struct proposal *proposal, struct arena *arena)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	if (!proposal->has_footprint)
		return NULL;
	footprint__describe(&proposal->footprint, proposal->view->profile, &text);
	return arena__printf(arena, "Its footprint is %s.", textbuf__text(&text));
}

static void add_if(caution_list *cautions, bool applies, const char *text)
{
	if (applies && text)
		vec__push(cautions, text);
}

void cautions__list(caution_list *cautions, const struct proposal *proposal, bool advises_change,
		    struct arena *arena)
{
	struct misses misses = misses__of_type(proposal->view, proposal->viewed);
	enum data_language language = proposal->viewed->type->language;
	bool is_shared = proposal->is_shared;

	add_if(cautions, advises_change, mention_guess(proposal, arena));
	add_if(cautions,
	       proposal->has_threads && !is_shared && proposal->footprint.percent_addressed < 50,
	       "Several threads use this type at once, and some write it. Only data addresses can tell whether they use the same cache lines: record with `perf record -e cpu-clock --user-regs` (`--intr-regs` for the kernel) or `perf mem record`.");
	add_if(cautions,
	       proposal->has_processes && !is_shared && proposal->has_footprint &&
		       proposal->footprint.percent_in[MEMORY_UNKNOWN] >= 50,
	       "Several processes write this type at once, in memory whose mapping was not recorded. To tell whether they share it, record with `-d` too.");
	if (!advises_change)
		return;
	add_if(cautions, !proposal->remedy && !is_shared,
	       "This layout is no remedy: nothing shows that it saves time, and lines that miss at once cost little more than one.");
	add_if(cautions, true, mention_footprint(proposal, arena));
	add_if(cautions, !is_shared, mention_coverage(proposal, arena));
	add_if(cautions, true, mention_split(proposal, arena));
	add_if(cautions, true,
	       "The layout may be fixed by an ABI, a file format or hardware. Casts and initialisers without field names depend on it too.");
	add_if(cautions, language == LANGUAGE_CXX,
	       "Only data members are shown. Constructors initialise them in the order declared.");
	add_if(cautions, language == LANGUAGE_RUST,
	       "Rust keeps the declared order only under #[repr(C)].");
	add_if(cautions, proposal->nr_header_members,
	       "Its leading members stay first: they look like a header that other types share.");
	add_if(cautions, is_shared,
	       "The type is now aligned to a cache line, which malloc() does not honour: use aligned_alloc().");
	add_if(cautions, !is_shared && proposal->has_threads,
	       "Several threads use this type. Look for false sharing after the change.");
	add_if(cautions, !is_shared && !proposal->remedy && !misses__are_known(&misses),
	       "These samples do not show cache misses. If all instances fit in the cache, expect no gain.");
}
