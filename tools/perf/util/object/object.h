/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One executable, library, kernel or module: its bytes, symbols and debug file.
 *
 * Every address here is a link-time address, as in the symbol table and DWARF. A module is laid out
 * and relocated when it is opened, so it looks like any other object. Once open, an object may be
 * read from any thread.
 */
#ifndef UTIL_OBJECT_OBJECT_H
#define UTIL_OBJECT_OBJECT_H

#include <time.h>

#include "arch/arch.h"
#include "lib/error.h"
#include "util/limits.h"

struct object;

#define BUILD_ID_MAX 20

struct build_id {
	u8 bytes[BUILD_ID_MAX];
	u8 size; /* 0: none */
};

/* Where the user says that files are. NULL members take their defaults. */
struct object_search {
	const char *symfs; /* a folder, which ",flat" or ",hierarchy" may follow */
	const char *buildid_dir;
	const char *vmlinux;
	const char *btf;
	const char *kallsyms; /* a copy of the recorded /proc/kallsyms, for what has no file */
};

/* Fails, with the cause and remedy, unless the file is a list that `kallsyms` can use. */
int kallsyms__check(const char *path, struct error *error);

enum object_kind {
	OBJECT_USER,
	OBJECT_KERNEL,
	OBJECT_MODULE,
};

/*
 * What a recording says of a mapped file. Zero members are unknown. Besides a file's, `path` may be
 * "[vdso]", "/tmp/perf-PID.map" (symbols of generated code), "[MODULE]", or for the kernel
 * "[kernel.kallsyms]" followed by the symbol whose run-time address is the mapping's file offset.
 */
struct object_request {
	const char *path;
	enum object_kind kind;
	struct build_id build_id;
	const char *kernel_release;
	const char *kcore; /* the copy that `perf record --kcore` made; its kallsyms is beside it */
	const char *machine;		     /* uname -m where it was recorded */
	u64 device, inode, inode_generation; /* of the mapped file */
	s32 mappers[MAX_MAPPERS];	     /* some processes that mapped it */
	s64 recorded_at;		     /* seconds since the epoch */
	/* In nanoseconds by this host's clock: bounds on when it was first mapped... */
	u64 mapped_after, mapped_before;
	u64 saved_at; /* ...and when the recorder last wrote to the recording */
	/*
	 * `build_id` is from the recording's header. The recorder reads that from the path when it
	 * finishes, by when another file may be there. One in a mapping's own record is certain.
	 */
	bool build_id_is_late;
	bool path_is_reused;	/* the recording maps another file at this path, too */
	bool recorded_here;	/* on this host, under the running kernel */
	bool is_ksymbol;	/* `path` names one function that the kernel made, as from BPF */
	bool address_is_hidden; /* of the kernel: kptr_restrict kept it from the recorder */
};

/* A time in the unit of a request's. One before the epoch is 0. */
static inline u64 timespec__nanoseconds(struct timespec time)
{
	return time.tv_sec < 0 ? 0 : time.tv_sec * 1000000000ULL + time.tv_nsec;
}

enum object_problem {
	OBJECT_OK,
	OBJECT_MISSING,
	OBJECT_CHANGED, /* its build id differs, or it was rebuilt since the recording */
	OBJECT_DAMAGED,
	OBJECT_NO_DEBUG_INFO,
	OBJECT_BAD_DEBUG_INFO,
};

struct symbol {
	u64 address; /* of the code, never of a descriptor; of a thread-local, its offset in the
			block */
	u64 size;
	const char *name; /* printable, still mangled, with no version */
	bool is_global;
	bool is_weak;
	bool is_label;	/* from assembly or a linker script, with no ELF type */
	bool is_import; /* a module's undefined symbol: its address and size are made up */
	u8 local_entry; /* how far past `address` calls within the object land */
};

enum region {
	REGION_NONE,
	REGION_CODE,
	REGION_READ_ONLY,
	REGION_DATA,
	REGION_GOT, /* also the TOC and PLT slots */
};

/* What the dynamic linker leaves in a pointer-sized slot. */
struct slot_value {
	enum {
		SLOT_ADDRESS,	 /* `value` */
		SLOT_IMPORT,	 /* the address of `name`, which another object defines */
		SLOT_TLS_OFFSET, /* thread-local `value` of this object, from the thread pointer */
		SLOT_TLS_INDEX,	 /* __tls_get_addr's or a descriptor's argument for that `value` */
		SLOT_IMPORT_TLS_OFFSET, /* the same two, for another object's thread-local `name` */
		SLOT_IMPORT_TLS_INDEX,
	} kind;
	u64 value;	  /* of an import: the offset from `name` */
	const char *name; /* NULL if the relocation names no symbol */
};

struct object_traits {
	const struct arch *arch; /* NULL if there is no decoder for it, or no file */
	enum object_kind kind;
	bool has_file;	 /* without one, it may still have symbols */
	bool is_program; /* an executable, which stays mapped for as long as its process runs */
	bool position_independent; /* so a plain constant is never an address */
	bool has_descriptors;	   /* a function pointer points to one, and not to code */
	u64 toc;		   /* the value of `toc_register` in struct arch */
	u64 tls_address;	   /* of the block's initial image */
	u64 tls_size, tls_align;   /* an executable's own block; 0 in a library */
	/*
	 * Where the per-CPU variables of a kernel or module are linked. Some kernels link them
	 * from 0 (x86 before Linux 6.15). Those addresses have symbols but no region, since any
	 * small constant would seem to point there.
	 */
	u64 per_cpu_start, per_cpu_size;
};

/*
 * Find and read the file that `request` describes; `search` may be NULL. Neither need outlive the
 * call. Never NULL: an object that cannot be used has a problem, and no bytes or symbols.
 */
struct object *object__open(const struct object_request *request,
			    const struct object_search *search);
/* Frees it, and every string, symbol and byte that it gave out. Takes NULL. */
void object__close(struct object *object);

/* The recorded path, made printable. */
const char *object__path(const struct object *object);
/* Its fixed properties, which live as long as it does. */
const struct object_traits *object__traits(const struct object *object);

/*
 * Why the object gives no types, if so. The first call looks for its debug info. `*message`, if
 * asked for, names the file, the cause and the remedy.
 */
enum object_problem object__problem(struct object *object, const char **message);
/*
 * Save object__problem() time, by unpacking the debug info of several distinct objects side by
 * side. No other thread may be using them.
 */
void objects__unpack(struct object *const *objects, size_t count, unsigned int nr_threads);
/* The message of object__problem() if its file is missing, changed or damaged; else NULL, with no
 * search. */
const char *object__why_no_file(const struct object *object);
/*
 * "/proc/PID/root" of a recorded process that is still alive and maps it, or NULL. Files that
 * belong with the object may exist only there, in the process's container.
 */
const char *object__process_root(const struct object *object);
/* How to build it with debug info, in its own language's flags, as a clause for a message. */
const char *object__build_remedy(const struct object *object);
/* When its file was last written, in seconds since the epoch; 0 if it has none. */
s64 object__modified_at(const struct object *object);

/* Fails if the user named a folder or a kernel that does not exist. */
int object_search__check(const struct object_search *search, struct error *error);

/*
 * The link-time address of `run_time`, in a mapping of the object that a recording places at
 * `start` with `file_offset`. It serves every kind of object: it undoes KASLR, and reaches a .bss.
 */
bool object__address_in_mapping(const struct object *object, u64 start, u64 file_offset,
				u64 run_time, u64 *address);
/* The link-time address of a byte of the file. False if that is not loaded. */
bool object__address_of_offset(const struct object *object, u64 file_offset, u64 *address);
/*
 * The file offsets of the segment of code that overlaps those from `*start` up to `*end`, in their
 * place. False if there is none.
 */
bool object__code_segment(const struct object *object, u64 *start, u64 *end);
/* What kind of memory an address is in. */
enum region object__region(const struct object *object, u64 address);
/*
 * The file's bytes from `address` to the end of their section or segment, and in `*available` how
 * many those are. NULL and 0 where the file has none, as in a .bss.
 */
const u8 *object__bytes(const struct object *object, u64 address, size_t *available);
/*
 * Decode the instruction at `address` as the file has it, and return its bytes. NULL if there is no
 * object, no decoder for it, or no byte there.
 */
const u8 *object__decode(const struct object *object, u64 address, struct insn *insn);
/*
 * What the pointer at `address` holds once the object is loaded. False if that is not known: a slot
 * with no relocation holds an address only if the object is not position-independent.
 */
bool object__read_slot(const struct object *object, u64 address, struct slot_value *slot);
/*
 * Make a decoded instruction say what may run in its place once a kernel has patched itself: a
 * static key or an alternative jump becomes a conditional jump, and a call through pv_ops a direct
 * one or a plain instruction.
 */
void object__patch_insn(const struct object *object, struct insn *insn);

/* The symbol that holds an address, or NULL. PLT and call stubs are functions named NAME@plt. */
const struct symbol *object__find_function(const struct object *object, u64 address);
const struct symbol *object__find_variable(const struct object *object, u64 address);
/* The same, by an offset in the block of thread-locals. */
const struct symbol *object__find_thread_local(const struct object *object, u64 offset);
/*
 * The symbol of this mangled name, a global before a local, or NULL. For an alias it is the symbol
 * that object__find_function() gives for the same address.
 */
const struct symbol *object__find_named(const struct object *object, const char *name);
/* Every function but the stubs, by address. */
const struct symbol *object__functions(const struct object *object, size_t *count);
/* The name to show: demangled, without parameters. It lives as long as the object. */
const char *object__symbol_name(struct object *object, const struct symbol *symbol);

#endif
