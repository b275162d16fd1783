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

/*
 * Nesting of types, and links in a chain of typedefs. A type that is deeper reads as void, and
 * deeper members are left out of a type's tree, which is marked as truncated.
 */
#define TYPE_MAX_DEPTH 64
/* Members of a type, nested ones included. The rest are left out, and it is marked as truncated. */
#define TYPE_MAX_MEMBERS 65536
/* Bytes in a type. A larger one has size 0, and a member at a larger offset is left out. */
#define TYPE_MAX_SIZE ((s64)1 << 48)
/* Dimensions of an array. Those after it are dropped. */
#define MAX_ARRAY_DIMENSIONS 16
/*
 * Typedefs by which users can name a type. Later ones do not match: templates add hundreds, such as
 * `value_type`, after the ones that users know.
 */
#define MAX_TYPEDEF_NAMES 16
/*
 * Characters in the parameters of a function type. A longer one has no declaration, so advice
 * prints none for a struct that has it.
 */
#define MAX_DECLARATION_LENGTH 4096
/* Members in the path to a field. An access to a deeper one finds no field. */
#define FIELD_MAX_DEPTH 24
/* Fields that overlap at one offset. A further one is kept only if it fits better than all. */
#define FIELD_MAX_CANDIDATES 24
/*
 * Types entered while looking for the fields at an offset, which unions of unions make exponential.
 * The fields found so far stand.
 */
#define MAX_FIELD_STEPS 2048
/* The same, while looking for a type or an array inside another. It counts as not found. */
#define MAX_CONTAINS_STEPS 4096
/* Links from an entry to its abstract origin or declaration. Further ones are not followed. */
#define MAX_DIE_ORIGINS 8
/* Nesting of namespaces, classes and blocks in a unit. Deeper entries are not indexed. */
#define MAX_UNIT_SCOPE_DEPTH 128
/* Nesting of blocks and inlined calls in a function. Deeper variables are not read. */
#define MAX_FUNCTION_SCOPE_DEPTH 256
/*
 * Locations of variables, and ranges of inlined calls, in one function. The rest are not read.
 * Entries can share a list, so a small file could otherwise fill all memory.
 */
#define MAX_FUNCTION_LOCATIONS (4u << 20)
/* Operands on the stack of a location expression. One that needs more gives no location. */
#define MAX_LOCATION_OPERANDS 4
/* Units that one unit imports. The declarations in further ones are not seen. */
#define MAX_VISIBLE_UNITS 4096
/*
 * Bytes of types that a thread keeps when it moves on to another unit. It frees them all, and reads
 * again those that it needs.
 */
#define MAX_CACHED_TYPE_BYTES (1u << 20)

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

/* Keys and figures in one report. Each is listed once, and there are fewer than this in all. */
#define REPORT_MAX_COLUMNS 64
/* Bytes of code in a function that is disassembled. A larger one is refused, with this reason. */
#define CODE_VIEW_MAX_SIZE (16 << 20)
/* Bytes of a source file. A larger one is reported as too large, and its code shown without it. */
#define SOURCE_FILE_MAX_SIZE (256 << 20)
/* Direct members of a type that gets advice. Past it, the advice says that there are too many. */
#define MAX_ADVISED_PIECES 1024
/* Affinity groups of one type, so that a set of them fits in a u64. The colder are left out. */
#define MAX_AFFINITY_GROUPS 64
/* Groups among which those are chosen. Instructions that are colder still start no group. */
#define MAX_GROUP_CANDIDATES ((size_t)16 * MAX_AFFINITY_GROUPS)
/* Distinct byte ranges in one affinity group. Further ones are not counted. */
#define MAX_TOUCHES 128
/* The hottest members that a reordering moves one by one, and its moves. It keeps the best so far.
 */
#define MAX_MOVED_PIECES 24
#define MAX_REORDER_MOVES 12
/* Threads on one type or cache line, so that a set of them fits in a u64. Later ones are left out.
 */
#define MAX_CONTENDERS 64

#endif
