// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/access-pattern.h"

#include <string.h>

#include "util/flow/value.h"

/* To judge the order of addresses takes this many moves, of which this share go one way. */
#define FEWEST_MOVES 20
#define ORDERED_SHARE 0.85
/*
 * Samples are far apart in time, so a sweep that goes round many times between two looks random.
 * But no sweep moves through memory at this many bytes a nanosecond and still goes round.
 */
#define FASTEST_SWEEP 10
/* So many moves in a row one way are no chance, even among thousands. */
#define SHORTEST_SWEEP 10
#define CLOSE_SHARE 0.75
#define STEADY_SHARE 0.6

/* How an instruction's address changed from each sample to the next. */
struct moves {
	u64 still;
	u64 up, down;
	u64 fast;  /* of those: too far for a sweep in that time */
	u64 close; /* of those: as in `stays_close` */
	u64 brief,
		steady; /* from one tick of the timer to the next; of those, by the usual length */
	u64 sweep;
	u64 stride; /* the greatest common divisor of their lengths */
};

static int compare_times(const void *left, const void *right)
{
	const struct address_sample *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: COMPARE(a->address, b->address);
}

static int compare_lengths(const void *left, const void *right)
{
	return COMPARE(*(const u64 *)left, *(const u64 *)right);
}

/*
 * A sweep that goes round every few samples does not show its order. But it moves about as far in
 * each period of the timer, if the end of its range is taken to join the start.
 */
static void add_steady_moves(struct moves *moves, const struct address_sample *samples,
			     size_t count)
{
	u64 low = UINT64_MAX, high = 0, period = UINT64_MAX, usual, tolerance;
	VEC(u64) lengths = { 0 };

	for (size_t at = 0; at < count; at++) {
		low = MIN(low, samples[at].address);
		high = MAX(high, samples[at].address);
		if (at && samples[at].time != samples[at - 1].time)
			period = MIN(period, samples[at].time - samples[at - 1].time);
	}
	for (size_t at = 1; at < count; at++) {
		u64 length = samples[at].address - samples[at - 1].address;

		if ((samples[at].time - samples[at - 1].time) / 2 < period * 7 / 8)
			vec__push(&lengths, samples[at].address < samples[at - 1].address ?
						    length + high - low :
						    length);
	}
	vec__sort(&lengths, compare_lengths);
	usual = lengths.len ? lengths.items[lengths.len / 2] : 0;
	tolerance = MIN(MIN(usual, high - low - usual) / 2, (high - low) / 8);
	moves->brief += lengths.len;
	vec__for_each(length, &lengths)
		moves->steady += magnitude((s64)(*length - usual)) < tolerance;
	vec__deinit(&lengths);
}

/* An entry is one thread's, if the profile tells threads apart. */
static void add_moves(struct moves *moves, const struct address_reservoir *kept,
		      const struct profile *profile)
{
	u32 line_size = profile->line_size, nr_in_run = 0;
	s64 run = 0;
	struct address_sample *samples __autofree = xcalloc(kept->len, sizeof(*samples));

	memcpy(samples, kept->items, kept->len * sizeof(*samples));
	qsort(samples, kept->len, sizeof(*samples), compare_times);
	add_steady_moves(moves, samples, kept->len);
	for (size_t at = 1; at < kept->len; at++)
		moves->stride = greatest_common_divisor(
			moves->stride, magnitude((s64)(samples[at].address - samples[0].address)));
	for (size_t at = 1; at < kept->len; at++) {
		s64 length = (s64)(samples[at].address - samples[at - 1].address);
		u64 time = samples[at].time - samples[at - 1].time;

		if (!time)
			continue;
		moves->still += !length;
		moves->up += length > 0;
		moves->down += length < 0;
		moves->close += length &&
				magnitude(length) < (profile->cache_sizes[1] ?: USUAL_L2_SIZE) / 2;
		/* A move that more than doubles the run may be to another array. */
		if ((length > 0) != (run > 0) ||
		    (nr_in_run > 4 && magnitude(length) > magnitude(run))) {
			run = 0;
			nr_in_run = 0;
		}
		run = nr_in_run++ ? wrapping_sum(run, length) : length > 0 ? 1 : -1;
		if (nr_in_run >= SHORTEST_SWEEP)
			moves->sweep = MAX(moves->sweep, magnitude(run));
		moves->fast +=
			magnitude(length) / MAX(moves->stride / line_size, 1) / FASTEST_SWEEP >
			time;
	}
}

static enum pattern_kind kind_of(const struct motion *motion, const struct moves *moves,
				 bool is_ordered, u32 line_size)
{
	/* The code shows only one call of the function, and each may be given another instance. */
	if (motion->kind == MOTION_FIXED && moves->up + moves->down <= moves->still)
		return PATTERN_FIXED;
	switch (motion->kind) {
	case MOTION_STEPS:
		return motion->stride && magnitude(motion->stride) <= line_size ?
			       PATTERN_SEQUENTIAL :
			       PATTERN_STRIDED;
	case MOTION_INDIRECT:
		return PATTERN_INDEXED;
	case MOTION_CHASE:
		return PATTERN_CHASE;
	default:
		if (is_ordered)
			return moves->stride <= line_size ? PATTERN_SEQUENTIAL : PATTERN_STRIDED;
		return moves->up + moves->down >= FEWEST_MOVES &&
				       3 * moves->fast > moves->up + moves->down ?
			       PATTERN_RANDOM :
			       PATTERN_UNKNOWN;
	}
}

/*
 * Mark the bytes of a window that the site's loop, or if it has none its block, touches through the
 * same base. With `wraps`, the window repeats, as the elements of an array do. Gives their number.
 */
static u64 count_used(const struct type_view *view, const struct access_site *site, s64 start,
		      u64 size, bool wraps)
{
	struct function_accesses all = type_engine__function(view->profile->engine, site->code);
	const struct typed_access *own = site->access;
	bool *is_used __autofree = xcalloc(size, sizeof(bool));
	u64 count = 0;

	for (const struct typed_access *each = all.items; each < all.items + all.len; each++) {
		if (each->motion.base != own->motion.base || each->loop != own->loop ||
		    (!own->loop && each->block != own->block))
			continue;
		for (u64 byte = 0; byte < MIN(each->size, (u64)MAX_PATTERN_STRIDE); byte++) {
			s64 at = each->motion.displacement - start + (s64)byte;

			at = wraps ? (at % (s64)size + (s64)size) % (s64)size : at;
			if (at >= 0 && at < (s64)size && !is_used[at]) {
				is_used[at] = true;
				count++;
			}
		}
	}
	return count;
}

struct access_pattern access_site__pattern(const struct type_view *view,
					   const struct access_site *site)
{
	const struct typed_access *access = site->access;
	struct access_pattern pattern = { .stride = access->motion.stride };
	u32 line_size = view->profile->line_size;
	struct moves moves = { 0 };
	u64 period;

	vec__for_each(entry, &site->entries) {
		if ((*entry)->addresses)
			add_moves(&moves, (*entry)->addresses, view->profile);
	}
	pattern.is_ordered = moves.up + moves.down >= FEWEST_MOVES &&
			     (double)MAX(moves.up, moves.down) >=
				     ORDERED_SHARE * (double)(moves.up + moves.down);
	pattern.is_steady = moves.brief >= FEWEST_MOVES &&
			    (double)moves.steady >= STEADY_SHARE * (double)moves.brief;
	pattern.stays_close = (double)moves.close > CLOSE_SHARE * (double)(moves.up + moves.down);
	pattern.sweep = pattern.is_ordered ? moves.sweep : 0;
	pattern.kind = kind_of(&access->motion, &moves, pattern.is_ordered, line_size);
	if (pattern.kind == PATTERN_UNKNOWN || pattern.kind == PATTERN_FIXED ||
	    !access->motion.base)
		return pattern;

	/* An unrolled loop takes long steps, but may leave nothing out. */
	period = magnitude(pattern.stride) ?: pattern.kind == PATTERN_SEQUENTIAL ? moves.stride : 0;
	if (period && period <= MAX_PATTERN_STRIDE) {
		u64 used = count_used(view, site, 0, period, true);

		if (period - used < line_size) {
			pattern.kind = PATTERN_SEQUENTIAL;
			pattern.line_use = percent_of(used, period);
			return pattern;
		}
	}
	/* Where an instance starts within a line is not known, so take it to start on one. */
	pattern.line_use = percent_of(
		count_used(view, site,
			   access->motion.displacement - (s64)(access->offset % line_size),
			   line_size, false),
		line_size);
	return pattern;
}

static const struct {
	const char *name, *words;
} pattern_kinds[] = {
	[PATTERN_UNKNOWN] = { "unknown", "" },
	[PATTERN_FIXED] = { "fixed", "one address throughout its loop" },
	[PATTERN_SEQUENTIAL] = { "sequential", "sequential" },
	[PATTERN_STRIDED] = { "strided", "strided" },
	[PATTERN_INDEXED] = { "indexed", "indexed through other data" },
	[PATTERN_CHASE] = { "pointer_chase", "pointer chase" },
	[PATTERN_RANDOM] = { "random", "random" },
};

const char *pattern_kind__name(enum pattern_kind kind)
{
	return pattern_kinds[kind].name;
}

void access_pattern__describe(const struct access_pattern *pattern, struct textbuf *text)
{
	textbuf__add(text, pattern_kinds[pattern->kind].words);
	if (pattern->kind == PATTERN_STRIDED && pattern->stride)
		textbuf__printf(text, " by %d bytes", pattern->stride);
	if (pattern->is_ordered &&
	    (pattern->kind == PATTERN_INDEXED || pattern->kind == PATTERN_CHASE))
		textbuf__add(text, " in address order");
	if (pattern->line_use > 0)
		textbuf__printf(text, ", using %.0f%% of each line", pattern->line_use);
}
