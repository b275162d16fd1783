// SPDX-License-Identifier: GPL-2.0-only
/* The estimate of a footprint, on samples that are drawn from sets of known size. */
#include "unit-test.h"

#include "lib/hash.h"
#include "util/view/population.h"

#define LINE 64
#define BASE 0x7f0000000000ULL
#define MILLION (1 << 20)
#define NR_SAMPLES 3000
#define NR_SEEDS 20

/* The line that sample number `index` touches, given a random number. */
typedef u64 (*program)(u64 random, u64 index);

static u64 scatter(u64 object)
{
	return hash__add(hash__add(0, object), 0) % (16 * MILLION);
}

#define PROGRAM(name, line)                                                                        \
	static u64 name(u64 random __maybe_unused, u64 index __maybe_unused)                       \
	{                                                                                          \
		return (line);                                                                     \
	}

PROGRAM(one_line, 0)
PROGRAM(small_array, random % 384)
PROGRAM(middling_array, random % 8192)
PROGRAM(large_array, random % MILLION)
PROGRAM(one_sweep, 349 * index + random % 8)
PROGRAM(one_line_a_page, random % 16384 * 64)
PROGRAM(far_apart_arrays, random % (MILLION / 2) + (random >> 63 << 30))
PROGRAM(few_scattered, scatter(random % 500))
PROGRAM(many_scattered, scatter(random % 20000))
PROGRAM(with_strays, index < 4 ? scatter(index) * 1000 + MILLION : random % 384)
PROGRAM(hot_start, random % (index % 10 ? 2000 : MILLION))
PROGRAM(hot_throughout, index % 10 ? scatter(random % 100) % MILLION : random % MILLION)
PROGRAM(binary_search, (random % MILLION >> index % 20 | 1) << index % 20)

/* Whether every seed gives a value within a factor of two, and a range that is not far off. */
static bool estimates(program touch, bool in_array, double truth)
{
	static struct sighting sightings[NR_SAMPLES];

	for (u64 seed = 0; seed < NR_SEEDS; seed++) {
		struct estimate lines;

		for (u64 index = 0; index < NR_SAMPLES; index++) {
			u64 random = hash__add(hash__add(hash__add(0, seed), index), 0);

			sightings[index] = (struct sighting){ 0, BASE + LINE * touch(random, index),
							      in_array };
		}
		lines = population__estimate(sightings, NR_SAMPLES, LINE);
		if (lines.value < truth / 2 || lines.value > truth * 2 || lines.low > lines.value ||
		    lines.value > lines.high || lines.low > truth * 1.2 ||
		    lines.high < truth * 0.8) {
			fprintf(stderr, "%.0f (%.0f to %.0f) for %.0f\n", lines.value, lines.low,
				lines.high, truth);
			return false;
		}
	}
	return true;
}

TEST(arrays_of_any_size)
{
	EXPECT_TRUE(estimates(one_line, false, 1));
	EXPECT_TRUE(estimates(small_array, false, 384));
	EXPECT_TRUE(estimates(middling_array, false, 8192));
	EXPECT_TRUE(estimates(large_array, false, MILLION));
	EXPECT_TRUE(estimates(one_sweep, false, MILLION));
}

TEST(what_lies_between_is_not_counted)
{
	EXPECT_TRUE(estimates(one_line_a_page, true, 16384));
	EXPECT_TRUE(estimates(far_apart_arrays, true, MILLION));
	EXPECT_TRUE(estimates(few_scattered, false, 500));
	EXPECT_TRUE(estimates(many_scattered, false, 20000));
	EXPECT_TRUE(estimates(with_strays, false, 388));
}

TEST(hot_lines_do_not_hide_cold_ones)
{
	EXPECT_TRUE(estimates(hot_start, false, MILLION));
	EXPECT_TRUE(estimates(hot_throughout, true, MILLION));
	EXPECT_TRUE(estimates(binary_search, true, MILLION));
}

TEST(a_short_recording_of_a_search_sees_the_whole_array)
{
	struct sighting sightings[90];

	for (u64 seed = 0; seed < NR_SEEDS; seed++) {
		struct estimate lines;

		for (u64 index = 0; index < ARRAY_SIZE(sightings); index++) {
			u64 element = (hash__add(hash__add(hash__add(0, seed), index), 0) % 512 >>
					       index % 9 |
				       1)
				      << index % 9;

			sightings[index] = (struct sighting){ 0, BASE + 48 * element, true };
		}
		lines = population__estimate(sightings, ARRAY_SIZE(sightings), LINE);
		EXPECT_TRUE(lines.value > 300 && lines.value < 450);
	}
}

TEST_HARNESS_MAIN
