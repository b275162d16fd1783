/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sorting out a CoreSight recording: which trace unit wrote which bytes.
 *
 * Each AUX record marks one fragment, a trace from its start to its stop. A TRBE sink writes one
 * unit's packets as they are. The older sinks are shared: they wrap the packets of several units in
 * 16-byte frames that name each by its trace ID, and all of it lands in one CPU's AUX area.
 */
#ifndef UTIL_TRACE_ETM_INPUT_H
#define UTIL_TRACE_ETM_INPUT_H

#include "lib/vec.h"
#include "util/recording/aux.h"

/* One CPU's trace unit, and its registers. */
struct etm_unit {
	s32 cpu;
	u32 trace_id, sink;
	u32 configr, idr0, idr1, idr2, idr8, devarch;
	bool is_ete;
	bool counts_kernel_time; /* its timestamps are of the counter that perf's clock is */
};

struct etm_fragment {
	const u8 *bytes;
	u64 size;
	u64 time;     /* when it was stopped; if that was not recorded, its record's number */
	s32 pid, tid; /* that ran then */
	bool is_framed;
	bool is_truncated;
	bool is_one_thread;
};

/* What one decoder reads. */
struct etm_source {
	struct etm_unit unit;
	VEC(struct etm_fragment) fragments;
};

struct etm_recording {
	u32 pmu_type;
	VEC(struct etm_source) sources; /* whoever takes one's fragments frees them */
};

/* Reads one unit's packets out of a fragment. */
struct etm_unpacker {
	struct cursor rest;
	bool is_framed;
	u8 wanted_id, current_id;
};

/*
 * Read the units' descriptions, and give each unit its fragments. Gives 0, after which the caller
 * frees `sources`, or -1 and an error.
 */
int etm_recording__init(struct etm_recording *etm, struct recording *recording,
			const struct aux_trace *aux, struct error *error);

/* Start at the beginning of a fragment. `trace_id` matters only if it is framed. */
void etm_unpacker__init(struct etm_unpacker *unpacker, const struct etm_fragment *fragment,
			u8 trace_id);
/*
 * Write at most `capacity` bytes, which is at least 16, and give how many. `*wrapped` says that
 * what follows them does not go on from them, since the sink overwrote some of its trace.
 */
size_t etm_unpacker__read(struct etm_unpacker *unpacker, u8 *packets, size_t capacity,
			  bool *wrapped);

#endif
