// SPDX-License-Identifier: GPL-2.0-only
#include "unit-test.h"

#include "util/recording/data-source.h"

#define LOAD PERF_MEM_S(OP, LOAD)
#define STORE PERF_MEM_S(OP, STORE)
#define HIT(number) (PERF_MEM_S(LVL, HIT) | (u64)(number) << PERF_MEM_LVLNUM_SHIFT)
#define OLD(level, result) (PERF_MEM_S(LVL, level) | PERF_MEM_S(LVL, result))
#define NO_LEVEL (PERF_MEM_S(LVL, NA) | PERF_MEM_S(LVLNUM, NA))
#define SNOOP(result) PERF_MEM_S(SNOOP, result)
#define L2_MISS_BUFFER 5
#define L0 7

static const struct event intel = { .pmu = "cpu", .attr.sample_type = PERF_SAMPLE_WEIGHT };
static const struct event amd = { .uses_ibs = true, .attr.sample_type = PERF_SAMPLE_WEIGHT_STRUCT };
static const struct event power = { .pmu = "cpu", .attr.sample_type = PERF_SAMPLE_WEIGHT };
static const struct event arm = { .attr.sample_type = PERF_SAMPLE_WEIGHT };

TEST(what_each_source_shows)
{
	static const struct {
		const struct event *event;
		u64 data_src;
		enum service service;
	} rows[] = {
		{ &intel, 0, SERVICE_UNKNOWN },
		{ &intel, LOAD | OLD(L1, HIT) | SNOOP(NONE), SERVICE_L1 },
		{ &intel, LOAD | HIT(L0) | SNOOP(NONE), SERVICE_L1 },
		{ &intel, LOAD | OLD(LFB, HIT) | SNOOP(NONE), SERVICE_MISSED_L1 },
		{ &intel, LOAD | HIT(PERF_MEM_LVLNUM_L2) | SNOOP(NONE), SERVICE_L2 },
		{ &intel, LOAD | HIT(L2_MISS_BUFFER) | SNOOP(NONE), SERVICE_BEYOND_L2 },
		{ &intel, LOAD | OLD(L3, MISS) | SNOOP(NA), SERVICE_BEYOND_L2 },
		{ &intel, LOAD | OLD(REM_CCE1, HIT) | SNOOP(HITM), SERVICE_BEYOND_L2 },
		{ &intel, STORE | OLD(L1, HIT) | SNOOP(NA), SERVICE_L1 },
		{ &intel, STORE | OLD(L1, MISS) | SNOOP(NA), SERVICE_MISSED_L1 },
		{ &intel, STORE | HIT(PERF_MEM_LVLNUM_L3) | SNOOP(HITM), SERVICE_BEYOND_L2 },
		{ &amd, PERF_MEM_S(OP, NA) | NO_LEVEL, SERVICE_UNKNOWN },
		{ &amd, LOAD | HIT(PERF_MEM_LVLNUM_L1) | SNOOP(NA), SERVICE_L1 },
		{ &amd, LOAD | HIT(PERF_MEM_LVLNUM_LFB) | SNOOP(NA), SERVICE_MISSED_L1 },
		{ &amd, LOAD | HIT(PERF_MEM_LVLNUM_RAM) | SNOOP(NA), SERVICE_BEYOND_L2 },
		{ &amd, STORE | NO_LEVEL | SNOOP(NA), SERVICE_MISSED_L1 },
		{ &power, LOAD | OLD(L1, HIT) | SNOOP(HIT), SERVICE_L1 },
		{ &power, LOAD | OLD(L1, MISS), SERVICE_MISSED_L1 },
		{ &power, LOAD | HIT(PERF_MEM_LVLNUM_L2) | PERF_MEM_S(REMOTE, REMOTE),
		  SERVICE_BEYOND_L2 },
		{ &arm, STORE | NO_LEVEL | SNOOP(NA), SERVICE_UNKNOWN },
		{ &arm, LOAD | OLD(L2, MISS) | SNOOP(NA), SERVICE_BEYOND_L2 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		EXPECT_EQ(rows[i].service, event__service(rows[i].event, rows[i].data_src))
		TH_LOG("row %zu", i);
	}
}

static bool has_latency(const struct event *event, u64 data_src, u64 weight)
{
	return sample__has_latency(
		&(struct sample){ .event = event, .data_src = data_src, .weight = weight });
}

TEST(only_an_ibs_load_with_no_weight_was_fast)
{
	EXPECT_TRUE(has_latency(&amd, LOAD | HIT(PERF_MEM_LVLNUM_L1), 0));
	EXPECT_FALSE(has_latency(&amd, STORE | NO_LEVEL, 0));
	EXPECT_FALSE(has_latency(&amd, PERF_MEM_S(OP, NA) | NO_LEVEL, 0));
	EXPECT_FALSE(has_latency(&intel, LOAD | OLD(L1, HIT), 0));
	EXPECT_TRUE(has_latency(&intel, STORE | OLD(L1, HIT), 9));
}

TEST_HARNESS_MAIN
