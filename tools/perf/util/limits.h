/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every cap on the work done for one input. Each is far above what real programs need, and exists
 * so that a huge or damaged file cannot take unbounded time or memory. The comment on each says
 * what happens past it.
 */
#ifndef UTIL_LIMITS_H
#define UTIL_LIMITS_H

/* Objects and their symbols: util/object/, arch/ */

/* Debug info and types: util/dwarf/, util/types/ */

/* The flow of values: util/flow/ */

/* The inference of types: util/infer/ */

/* Recordings and branch traces: util/recording/, util/trace/ */

/* Events in one recording. A file with more is refused; in a pipe, the others are skipped. */
#define MAX_EVENTS 16384
/* Sorted runs of records that wait for their turn. Past it, the earliest half is delivered. */
#define MAX_RUNS (256 * 1024)
/* Bytes of tracepoint formats in a pipe. More count as a damaged section. */
#define MAX_TRACING_DATA (64 << 20)
/*
 * Compressed records may unpack to this many bytes, plus this many times their own size. More is an
 * error: real recordings shrink 5 to 100 times, and zstd can expand its input 30,000 times.
 */
#define UNPACKED_ALLOWANCE (256ULL << 20)
#define UNPACKED_MAX_RATIO 1000
/* Dead processes whose maps are kept, as samples can trail an exit. The oldest's are dropped. */
#define DEAD_SPACES_KEPT 1024
/* Frames of a stack that is rebuilt from a trace. A deeper one forgets its outer half. */
#define THREAD_STACK_MAX_DEPTH 8192
/* Addresses at which one live function is known to have been returned to. More are not kept. */
#define MAX_RETURN_SITES 64
/* Calls that --stitch-lbr adds from earlier samples. Those further out are left off. */
#define MAX_STITCHED_CALLS 1024

/* Profiles, views and advice: util/profile/, util/view/, util/advice/ */

#endif
