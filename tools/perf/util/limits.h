/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every cap on the work done for one input. Each is far above what real programs need, and exists
 * so that a huge or damaged file cannot take unbounded time or memory. The comment on each says
 * what happens past it.
 */
#ifndef UTIL_LIMITS_H
#define UTIL_LIMITS_H

/* Objects and their symbols: util/object/, arch/ */

/*
 * A compressed file or its debug sections may unpack to this many times its size (real debug info
 * shrinks 3 to 15 times), and always to the second size, but never past the third. Past that, or
 * with a larger xz dictionary, the file is refused with a message that gives the limit.
 */
#define MAX_UNPACK_RATIO 100
#define ALWAYS_UNPACKED_SIZE (64ULL << 20)
#define MAX_UNPACKED_SIZE (16ULL << 30)
#define MAX_XZ_DICTIONARY (128ULL << 20)
/* The room that one section of a kernel module gets. The rest of it has no addresses. */
#define MAX_MODULE_SECTION_SIZE (256ULL << 20)
/* A section of a kernel that is read from memory. A larger one is left out; if that is the code, so
 * is the kernel. */
#define MAX_KERNEL_SECTION_SIZE (512ULL << 20)
/* Read from /sys/kernel/notes. A build id beyond it is not seen, so the kernel has none. */
#define MAX_KERNEL_NOTES_SIZE 4096
/*
 * An assembly routine with several entry points has symbols within its own. An address that
 * follows more of them than this is not traced back to the outer one, and has no symbol.
 */
#define MAX_NESTED_SYMBOLS 8
/* kallsyms has no sizes. An address further than this from the symbol below it has none. */
#define MAX_KERNEL_SYMBOL_SIZE (1ULL << 20)
/*
 * The processes that are remembered to have mapped a file: the first and the latest. If only others
 * are still alive, a file that is deleted or in their container is not found through them.
 */
#define MAX_MAPPERS 8

/* Debug info and types: util/dwarf/, util/btf/, util/types/ */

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
/* Characters in a name that is put together from a template's arguments. It ends in "...". */
#define MAX_TEMPLATE_NAME_LENGTH 16384
/* Virtual bases of a class. They are shown together as one member. */
#define MAX_VIRTUAL_BASES 256
/*
 * Characters in the parameters of a function type. A longer one has no declaration, so advice
 * prints none for a struct that has it.
 */
#define MAX_DECLARATION_LENGTH 4096
/* Members in the path to a field. An access to a deeper one finds no field. */
#define FIELD_MAX_DEPTH 24
/* Fields that overlap at one offset. A further one is kept only if it fits better than all. */
#define FIELD_MAX_CANDIDATES 64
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
/* Nesting of entries around an inlined call. A deeper call counts for the scope above. */
#define MAX_INLINED_DEPTH 512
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
 * Characters in a mangled name, and in what it stands for. Past either, the name comes from the
 * debug info, or stays mangled.
 */
#define MAX_MANGLED_LENGTH 16384
#define MAX_DEMANGLED_LENGTH (1u << 18)
/* Units kept open to look for such names. All are closed, and opened again as needed. */
#define MAX_NAMING_UNITS 64
/* Bytes in a file of BTF. A larger one is refused. */
#define MAX_BTF_SIZE (256u << 20)
/*
 * Bytes of code after a static function in which BTF's reader looks for its callers. Those further
 * on say nothing of its arguments.
 */
#define MAX_CALLER_DISTANCE (48u << 10)
/*
 * Bytes of types that a thread keeps when it moves on to another unit. It frees them all, and reads
 * again those that it needs.
 */
#define MAX_CACHED_TYPE_BYTES (1u << 19)

/* The flow of values: util/flow/ */

/* About 1.6 MB of code, thirty times the kernel's largest function. Past it: function_too_large. */
#define CODE_MAX_INSNS 400000
/* The depth of calls, and the size of a callee, that are read. Past them, a call keeps no register.
 */
#define MAX_CLOBBER_DEPTH 4
#define MAX_CLOBBER_BYTES 4096
/* Stack slots whose contents are followed. A load from a further one is a new value. */
#define MAX_SLOTS 160
/* How far an object on the stack is taken to reach. Words past that keep their values in a call. */
#define MAX_ESCAPED_BYTES 128
/* Passes to a fixpoint. The last takes every register and slot to vary in every loop. */
#define MAX_PASSES 12
/* Multiplications and extensions that an index is followed through. A deeper one is opaque. */
#define MAX_INDEX_DEPTH 8
/* A larger stride is taken for none. */
#define MAX_MODULUS (1u << 30)
/* Dominating tests for null that an edge remembers. Past them, a null keeps its type. */
#define MAX_NULL_TESTS 8
/* Copies that a variable is followed back through in unoptimized code. The walk stops there. */
#define MAX_RELOADS 16
/*
 * Jump tables: switches within cases of switches, entries of one table, operations from an entry to
 * its target, and edges in one function. Code that only the rest would reach is analysed as orphan
 * blocks, which know the frame but no other register.
 */
#define MAX_JUMP_TABLE_ROUNDS 5
#define MAX_TABLE_ENTRIES 4096
#define MAX_EXPRESSION_DEPTH 8
#define MAX_COMPUTED_JUMPS (1u << 20)
/*
 * Masks between a load and the store that updates a bit field, and accesses between the two. Past
 * them, the answer names all the bit fields of the word.
 */
#define MAX_MASK_DEPTH 4
#define MAX_UPDATE_DISTANCE 8
/* Values looked at to tell how an address moves in its loop. Past it, its pattern is unknown. */
#define MAX_MOTION_VALUES 128

/* The inference of types: util/infer/ */

/* Members looked at to tell how a struct is passed. Past it, later arguments have no type. */
#define MAX_CLASSIFY_STEPS 1024
/* Claims weighed for one access. Past it, the least trusted is dropped. */
#define MAX_CLAIMS 32
/* Claims stated of one value, and derived for it. Later ones are dropped. */
#define MAX_STATEMENTS 128
#define MAX_DERIVED 24
/* A variable's ranges, on each side of an access, that may dominate it. The rest are not tried. */
#define MAX_SPANS_TRIED 8
/* Accesses through a base that are searched for loads of one variable. Others do not get its type.
 */
#define MAX_LOADS_OF_VARIABLE 256
/* Signs of objects in one function's frame. Temporaries past it are taken for stack operations. */
#define MAX_STACK_OBJECTS 16384
/* Instructions from a store to the call that is given what it built. Past it, the two are not
 * linked. */
#define MAX_BUILD_DISTANCE 64
/* Rounds of propagation; most functions need three. The claims then stay as they are. */
#define MAX_ROUNDS 8
/* Accesses through a loaded pointer that choose a union arm. The rest have no say. */
#define MAX_ACCESSES_JUDGED 8
/* Accesses between a load and the store that copies it. Past it, the store does not type the load.
 */
#define MAX_COPY_DISTANCE 8
/* Rounds of guessing, and accesses guessed at in each. The rest stay unknown. */
#define MAX_GUESS_ROUNDS 3
#define MAX_GUESS_SITES 8192
/* Accesses that a guess is checked against. The rest cannot contradict it. */
#define MAX_ACCESSES_CHECKED 64
/* Structs that enclose a known one. With more, there is no guess. */
#define MAX_ENCLOSING_TYPES 512
/* Functions on each side that are looked at, those analysed, and their size. Others have no say. */
#define MAX_NEIGHBOURS_SEEN 64
#define MAX_NEIGHBOURS_ANALYSED 12
#define MAX_NEIGHBOUR_BYTES 8192
/* Callers that are analysed to learn a clone's argument. If none tells, it stays unknown. */
#define MAX_CALLERS_TRIED 3
/* Union arms in a field's name, and loads in an explanation. The text is cut there. */
#define MAX_CANDIDATES_NAMED 8
#define MAX_CHAIN_LENGTH 8

/* Recordings and branch traces: util/recording/, util/trace/ */

/* Events in one recording. A file with more is refused; in a pipe, the others are skipped. */
#define MAX_EVENTS 16384
/* Sorted runs of records that wait for their turn. Past it, the earliest half is delivered. */
#define MAX_RUNS (256 * 1024)
/* Addresses whose samples are summed before they are delivered. Past it, they are delivered. */
#define MAX_TALLY_ROWS (32 * 1024)
/* Bytes of tracepoint formats in a pipe. More count as a damaged section. */
#define MAX_TRACING_DATA (64 << 20)
/* Bytes that one tracepoint sample prints. The rest is left off. */
#define MAX_TRACEPOINT_TEXT (64 << 10)
/* Seconds that one may take, and samples that may crash its printer. Then its format is damaged. */
#define MAX_TRACEPOINT_SECONDS 5
#define MAX_TRACEPOINT_CRASHES 32
/*
 * Compressed records may unpack to this many bytes, plus this many times their own size. More is an
 * error: real recordings shrink 5 to 100 times, and zstd can expand its input 30,000 times.
 */
#define UNPACKED_ALLOWANCE (256ULL << 20)
#define UNPACKED_MAX_RATIO 1000
/* Dead processes whose maps are kept, as samples can trail an exit. The oldest's are dropped. */
#define DEAD_SPACES_KEPT 1024
/*
 * Maps, and bytes, that may lie between a file's code and its data. A data address that is further
 * from any code is not taken for a global variable.
 */
#define NEIGHBOURS_SEARCHED 8
#define MAX_IMAGE_SIZE (64ULL << 30)
/* Frames unwound from one sampled stack. The chain ends there. */
#define MAX_UNWOUND_FRAMES 1024
/* The sizes that --itrace accepts for call chains and last branches. Larger ones are refused. */
#define ITRACE_MAX_FRAMES 1024
#define ITRACE_MAX_LAST_BRANCHES 1024
/* Frames of a stack that is rebuilt from a trace. A deeper one forgets its outer half. */
#define THREAD_STACK_MAX_DEPTH 8192
/* Addresses at which one live function is known to have been returned to. More are not kept. */
#define MAX_RETURN_SITES 64
/* Calls that --stitch-lbr adds from earlier samples. Those further out are left off. */
#define MAX_STITCHED_CALLS 1024

/* Data addresses from registers: util/addresses/ */

/* Instructions that are searched for the value of an overwritten register. Then there is none. */
#define MAX_ADDRESS_HISTORY 12
/* Jumps to one instruction that the sampled flags may rule out. With more, it has no address. */
#define MAX_RIVAL_JUMPS 4
/* Pieces that one function is split into. With more, its late samples have no address. */
#define MAX_FUNCTION_PARTS 8

/* Profiles, views and advice: util/profile/, util/view/, util/advice/ */

/* Keys and figures in one report. Each is listed once, and there are fewer than this in all. */
#define REPORT_MAX_COLUMNS 64
/* Bytes of code in a function that is disassembled. A larger one is refused, with this reason. */
#define CODE_VIEW_MAX_SIZE (16 << 20)
/* Bytes of a source file. A larger one is reported as too large, and its code shown without it. */
#define SOURCE_FILE_MAX_SIZE (256 << 20)
/* Direct members of a type that gets advice. Past it, the advice says that there are too many. */
#define MAX_ADVISED_PIECES 1024
/*
 * From an array to the object that a loop waits for: loads on the way, callers out to the loop, and
 * calls of one function. Past them, no prefetch is advised.
 */
#define MAX_SUPPLY_LINKS 3
#define MAX_SUPPLY_CALLERS 2
#define MAX_SUPPLY_CALLS 16
/* Affinity groups of one type, so that a set of them fits in a u64. The colder are left out. */
#define MAX_AFFINITY_GROUPS 64
/* Groups among which those are chosen. Instructions that are colder still start no group. */
#define MAX_GROUP_CANDIDATES ((size_t)16 * MAX_AFFINITY_GROUPS)
/* The hottest members that a reordering moves one by one, and its moves. It keeps the best so far.
 */
#define MAX_MOVED_PIECES 24
#define MAX_REORDER_MOVES 12
/* Members and byte ranges that a reordering may look at, over all its trials. Likewise. */
#define MAX_REORDER_WORK 30000000
/* Data addresses kept for sharing and footprints. Past it, the busiest code keeps a random sample.
 */
#define MAX_ADDRESS_SAMPLES ((size_t)1 << 20)
/* Bytes in one iteration of a loop that is checked for being unrolled. Past it, it is "strided". */
#define MAX_PATTERN_STRIDE 4096
/* Offsets that data addresses give one instruction in one global. Further ones count in element 0.
 */
#define MAX_HINTED_OFFSETS 1024
/* Threads on one type or cache line, so that a set of them fits in a u64. Later ones are left out.
 */
#define MAX_CONTENDERS 64

/* Owners */

/* Values and addresses that one trace visits. Past it, the owner is unknown: `owner_too_far`. */
#define MAX_OWNER_STEPS 1000
/* Frames of a call chain that a trace can go up. Past it, the reason is `call_chain_ends`. */
#define MAX_OWNER_FRAMES 64
/* Nested callees that are searched for the pointer that they return. Past it: `unnamed_result`. */
#define MAX_OWNER_DESCENTS 3
/*
 * With no call chain: the call sites of one function that are compared, how many callers up, and
 * the bytes of code in an object that is searched for them. Past each: `needs_call_chain`.
 */
#define MAX_CALL_SITES 6
#define MAX_UNRECORDED_CALLS 3
#define MAX_INDEXED_CODE ((size_t)8 << 20)
/* Members in a path. Past it, the path starts at a type's name in parentheses. */
#define MAX_PATH_STEPS 6
/* Callers and callees whose analyses one thread keeps. Past either, it starts afresh. */
#define MAX_TRACED_FUNCTIONS 2048
#define MAX_TRACED_INSNS 300000

#endif
