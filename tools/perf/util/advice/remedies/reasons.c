// SPDX-License-Identifier: GPL-2.0-only
/* Why there is no remedy. A type's hottest visit speaks for it. */
#include "util/advice/remedies/remedies.h"

/* A reason is listed for a type with this percent of the profile. */
#define SMALLEST_LISTED 5.0
/* With less than this percent on data, the time is said to be elsewhere. */
#define LEAST_IN_MEMORY 50.0

static struct no_remedy because(const char *reason, const char *text)
{
	return (struct no_remedy){ reason, .text = text };
}

static struct no_remedy why_waiting(const struct survey *survey, const struct visit *visit)
{
	const struct proposal *proposal = visit->proposal;

	/* The code of a scan and that of a look at one bucket are alike, but their addresses are
	 * not. */
	if (visit__is_stream(visit) &&
	    (visit__is_in_order(visit) ||
	     !profile__outgrows_caches(survey->view->profile, visit->footprint.bytes.value)))
		return because(
			"hardware_prefetches",
			"it is walked in address order, which the hardware prefetches, and no smaller layout was found");
	if (visit__overlaps_misses(visit))
		return because(
			"misses_overlap",
			"its loop is short and straight, so the CPU overlaps the misses by itself and a prefetch gains little");
	if (visit->is_in_short_loop)
		return because(
			"short_loop",
			"its loop takes short runs of an array, and ends before a prefetch would pay");
	if (visit->percent < SMALLEST_STAKE)
		return because("small_share",
			       "no one place has enough of its samples for a gain to show");
	if (proposal->why_fixed && proposal->pieces.len > 1)
		return because("fixed_layout", proposal->why_fixed);
	return because(
		"no_edit",
		arena__printf(
			survey->arena,
			"%s waits for it, in %s, but no way was found to know its address earlier or to fetch less",
			visit__function(visit), survey__size_of(survey, visit)));
}

static struct no_remedy why(const struct survey *survey, const struct visit *visit)
{
	switch (visit->state) {
	case VISIT_NO_ADDRESSES:
		if (survey->view->profile->address_log.nr_kept)
			return because(
				"no_addresses",
				"the registers do not give the addresses of its samples, so there is no telling whether it fits the cache; `perf mem record` gives them");
		return because(
			"no_addresses",
			"its samples have no data addresses, so there is no telling whether it fits the cache; record with `perf record -e cpu-clock --user-regs` (`--intr-regs` for the kernel) or `perf mem record`");
	case VISIT_FEW_SAMPLES:
		return because("few_samples",
			       "it has too few samples to judge by; record for longer");
	case VISIT_FITS_CACHE:
		if (!visit->footprint.bytes.value ||
		    profile__outgrows_l2(survey->view->profile, visit->footprint.bytes.value))
			return because("fits_cache", "L1 and L2 already serve its samples");
		return because("fits_cache",
			       arena__printf(survey->arena, "it fits the cache: %s touches %s",
					     visit__function(visit),
					     survey__size_of(survey, visit)));
	case VISIT_STAYS_CLOSE:
		return because("fits_cache",
			       "the code works on a part of it at a time, and that fits the cache");
	case VISIT_PREFETCHES:
		return because("already_prefetches", "the code already prefetches");
	case VISIT_SHARES:
		return because(
			"true_sharing",
			"threads share the same fields; give each its own copy, or write them less often");
	default:
		return why_waiting(survey, visit);
	}
}

/* Samples whose type is unknown may be on anything, so they are a reason of their own. */
static void add_whole_program(struct survey *survey)
{
	double on_data = 0, unknown = 0, served, prefetching = 0;

	vec__for_each(viewed, &survey->view->types) {
		double percent = type_view__share(survey->view, viewed);

		on_data += viewed->type->is_pseudo ? 0 : percent;
		if (!viewed_type__is_unknown(viewed))
			continue;
		unknown += percent;
		/* A prefetch, which waits when too many are under way, needs no type. */
		vec__for_each(site, &viewed->sites) {
			if (site->access->mem_flags & MEM_PREFETCH)
				prefetching +=
					type_view__share_of_tally(survey->view, &site->tally);
		}
	}
	if (prefetching >= SMALLEST_LISTED)
		vec__push(&survey->remedies->declined,
			  (struct no_remedy){ "already_prefetches", NULL, prefetching,
					      "these samples are on prefetches" });
	served = prefetching;
	vec__for_each(remedy, &survey->remedies->ranked)
		served += remedy->type->is_pseudo ? remedy->percent : 0;
	if (unknown - served >= SMALLEST_STAKE)
		vec__push(&survey->remedies->declined,
			  (struct no_remedy){
				  "unknown_type", NULL, unknown - served,
				  "the type of these samples is unknown; --type-stat says why" });
	survey->remedies->is_not_in_memory = on_data + unknown < LEAST_IN_MEMORY;
	if (survey->remedies->is_not_in_memory)
		vec__push(
			&survey->remedies->declined,
			(struct no_remedy){
				"not_in_memory", NULL, 100 - on_data - unknown,
				"this time is not in accesses to data; `perf report` shows its functions" });
	else if (!survey->remedies->ranked.len && !survey->remedies->declined.len)
		vec__push(&survey->remedies->declined,
			  (struct no_remedy){
				  "small_share", NULL, on_data,
				  "the samples on data are spread over many types and places" });
}

static int compare_shares(const void *left, const void *right)
{
	const struct no_remedy *a = left, *b = right;

	return COMPARE(b->percent, a->percent) ?: COMPARE(a, b);
}

void survey__find_reasons(struct survey *survey)
{
	vec__for_each(visit, &survey->visits) {
		struct proposal *proposal = visit->proposal;
		struct no_remedy reason;

		if (proposal->remedy || proposal->why_no_remedy ||
		    proposal->viewed->type->is_pseudo)
			continue;
		reason = why(survey, visit);
		reason.type = proposal->viewed->type;
		reason.percent = type_view__share(survey->view, proposal->viewed);
		proposal->why_no_remedy = reason.text;
		if (reason.percent >= SMALLEST_LISTED)
			vec__push(&survey->remedies->declined, reason);
	}
	add_whole_program(survey);
	vec__sort(&survey->remedies->declined, compare_shares);
}
