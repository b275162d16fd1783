// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/population.h"

#include <math.h>

#include "lib/vec.h"
#include "util/flow/value.h"

/* A gap ends a range if it is this many times the usual one, among so many gaps to either side. */
#define BREAK_FACTOR 64
#define NEIGHBOURS 8
/* With fewer units seen once than this, there is no telling that they fill their range. */
#define FEWEST_SINGLES 8
/* With this many times as many units seen once as twice, most of an uneven set is still unseen. */
#define LONG_TAIL 2.5
/* With fewer units seen twice than this, there is no telling whether the use is even. */
#define FEWEST_REPEATS 30
/* A count must differ from its expected value by this many standard deviations to mean something.
 */
#define SIGMAS 3

/* One unit, and how often it was seen. */
struct cell {
	u64 space, address; /* of its first sighting */
	u64 stride;	    /* the greatest common divisor of the others' distances from that */
	u32 count, nr_in_array;
};

struct cells {
	struct cell *items; /* sorted */
	size_t len, capacity;
	u64 unit;
};

struct frequencies {
	double samples, in_array;
	double seen;		    /* distinct units */
	double once, twice, thrice; /* of those */
};

static int compare_sightings(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	return COMPARE(a->space, b->space) ?: COMPARE(a->address, b->address);
}

static void count_cells(struct cells *cells, const struct sighting *sightings, size_t count)
{
	for (const struct sighting *each = sightings; each < sightings + count; each++) {
		struct cell *cell = cells->len ? vec__last(cells) : NULL;

		if (!cell || cell->space != each->space ||
		    cell->address / cells->unit != each->address / cells->unit)
			cell = vec__push(cells, (struct cell){ .space = each->space,
							       .address = each->address });
		cell->stride = greatest_common_divisor(cell->stride, each->address - cell->address);
		cell->count++;
		cell->nr_in_array += each->in_array;
	}
}

/* In units, from the cell before `at` to it. */
static u64 gap_before(const struct cells *cells, size_t at)
{
	const struct cell *before = &cells->items[at - 1], *cell = &cells->items[at];

	return before->space == cell->space ?
		       cell->address / cells->unit - before->address / cells->unit :
		       UINT64_MAX;
}

/* Whether most of the gaps before cells `first` to `end` - 1 are far smaller than `gap`. */
static bool dwarfs(const struct cells *cells, u64 gap, size_t first, size_t end)
{
	size_t smaller = 0;

	for (size_t at = first; at < end; at++)
		smaller += gap_before(cells, at) < gap / BREAK_FACTOR;
	return 4 * smaller >= 3 * NEIGHBOURS;
}

/* Two arrays, or the hot and the cold part of one, are ranges of their own. */
static bool starts_range(const struct cells *cells, size_t at)
{
	u64 gap = gap_before(cells, at);

	return gap == UINT64_MAX || dwarfs(cells, gap, at > NEIGHBOURS ? at - NEIGHBOURS : 1, at) ||
	       dwarfs(cells, gap, at + 1, MIN(at + 1 + NEIGHBOURS, cells->len));
}

static void add_frequencies(struct frequencies *sum, const struct cell *first,
			    const struct cell *end)
{
	for (const struct cell *cell = first; cell < end; cell++) {
		sum->samples += cell->count;
		sum->in_array += cell->nr_in_array;
		sum->seen++;
		sum->once += cell->count == 1;
		sum->twice += cell->count == 2;
		sum->thrice += cell->count == 3;
	}
}

/* Chao's estimate in its bias-corrected form, with `twice` moved by two standard deviations. */
static struct estimate by_repeats(const struct frequencies *f)
{
	double pairs = f->once * (f->once - 1) / 2, spread = 2 * sqrt(f->twice + 1);

	return (struct estimate){
		f->seen + pairs / (f->twice + 1 + spread),
		f->seen + pairs / (f->twice + 1),
		f->seen + pairs / MAX(f->twice + 1 - spread, 0.25),
	};
}

/* The units in a range. If all addresses are a multiple of some stride apart, only those count. */
static double by_extent(const struct cell *first, const struct cell *end, u64 unit)
{
	double seen = (double)(end - first);
	u64 stride = 0;

	for (const struct cell *cell = first; cell < end; cell++)
		stride = greatest_common_divisor(greatest_common_divisor(stride, cell->stride),
						 cell->address - first->address);
	/* The range reaches about one gap beyond the first and the last sample. */
	return MAX(seen, (double)(end[-1].address - first->address) / (double)MAX(stride, unit) *
				 (seen + 1) / (seen - 1));
}

static bool exceeds(double count, double expected)
{
	return count > expected + SIGMAS * sqrt(expected) + 1;
}

/* Under even use the counts are Poisson's, whose mean follows from the first two. */
static bool is_uneven(const struct frequencies *f, bool in_array)
{
	double mean = 2 * f->twice / f->once;
	double in_more = f->samples - f->once - 2 * f->twice; /* samples of units seen more often */

	/* A few very hot elements are a sign of more warm ones. On a heap they are everyday. */
	return exceeds(f->thrice, f->twice * mean / 3) ||
	       (in_array && exceeds(in_more / 3, f->once * (expm1(mean) - mean) / 3));
}

static struct estimate estimate_range(const struct frequencies *f, double extent)
{
	struct estimate result = by_repeats(f);
	bool in_array = 2 * f->in_array >= f->samples;
	bool has_gaps = exceeds(f->twice, f->once * f->once / (2 * MAX(extent - f->seen, 1)));
	bool has_long_tail = f->once > LONG_TAIL * f->twice;
	/* Repeats may come from a few hot units, and then say nothing of the cold ones. */
	bool repeats_mislead =
		is_uneven(f, in_array) || (has_long_tail && f->twice < FEWEST_REPEATS);

	result.low = MIN(result.low, extent);
	result.value = MIN(result.value, extent);
	result.high = repeats_mislead || !has_gaps ? extent : MIN(result.high, extent);
	if (has_gaps && !(repeats_mislead && has_long_tail))
		return result;
	/* Hot objects, and a tail of cold ones among which the heap may hold anything. */
	if (!in_array && (has_gaps || 2 * f->once < f->samples))
		result.value = sqrt(result.value * extent);
	else
		result.value = extent;
	return result;
}

static void estimate__add(struct estimate *sum, struct estimate more)
{
	sum->low += more.low;
	sum->value += more.value;
	sum->high += more.high;
}

struct estimate population__estimate(struct sighting *sightings, size_t count, u64 unit)
{
	struct cells cells = { .unit = unit };
	struct frequencies scattered = { 0 }; /* of the ranges that are too small to judge alone */
	struct estimate sum = { 0 };

	if (count)
		qsort(sightings, count, sizeof(*sightings), compare_sightings);
	count_cells(&cells, sightings, count);
	for (size_t start = 0, stop; start < cells.len; start = stop) {
		const struct cell *first = &cells.items[start], *end;
		struct frequencies own = { 0 };

		for (stop = start + 1; stop < cells.len && !starts_range(&cells, stop);)
			stop++;
		end = &cells.items[stop];
		add_frequencies(&own, first, end);
		if (own.once >= FEWEST_SINGLES)
			estimate__add(&sum, estimate_range(&own, by_extent(first, end, unit)));
		else
			add_frequencies(&scattered, first, end);
	}
	estimate__add(&sum, by_repeats(&scattered));
	vec__deinit(&cells);
	return sum;
}
