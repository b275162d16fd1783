/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The inside of an object, for the files of this folder. open.c takes these steps:
 *
 *	find-binary.c	the file that was recorded; kernel.c knows where kernels and modules are,
 *			and identity.c whether a file is the one that ran
 *	kernel-code.c	a kernel that has no vmlinux: from its boot image, or from its memory
 *	module.c	lay a module out; relocate.c fills in its code, data and DWARF
 *	regions.c	which addresses hold code, constants, data and the GOT
 *	slots.c		what the dynamic linker would write
 *	elf-symbols.c	symbols; go-symbols.c, kallsyms.c and jit-map.c are their other sources
 *	plt.c		names for call stubs
 *	patches.c	where a kernel rewrites its own code
 *
 * and, when types or lines are first wanted:
 *
 *	find-debug.c	the debug file and its dwz file, unpacked by unpack.c
 */
#ifndef UTIL_OBJECT_INTERNAL_H
#define UTIL_OBJECT_INTERNAL_H

#include <pthread.h>

#include "util/object/build-id.h"
#include "util/object/elf-file.h"
#include "util/object/symbols.h"

struct address_range {
	u64 address, size;
	const u8 *bytes; /* or NULL */
	enum region region;
};

struct relocated_slot {
	u64 address;
	u64 value;
	const char *name;
	u8 kind;	  /* of a struct slot_value */
	bool is_resolver; /* `value` is an ifunc resolver, which will choose the address */
	bool is_unknown;
};

/* An instruction that the kernel may overwrite. */
struct patch_site {
	u64 address;
	u64 target;	 /* of a static key's jump, or 0 */
	u64 replacement; /* the address of an alternative's code, or 0 */
};

struct watched_file {
	const char *path;
	struct stat status; /* when it was mapped */
};

/* What lookups fill in later, on any thread. */
struct object_cache {
	pthread_mutex_t lock;
	struct symbol_table *symbols; /* to index by name */
	u64 nr_name_lookups;
	struct u64map shown_names; /* struct symbol * -> const char * */
	struct object_attachment *attachment;
	VEC(struct watched_file) watched; /* see in-use.h */
	const char *change;
	const char *late_damage; /* in a part that was read after answers had been given */
	struct arena arena;
};

struct object {
	struct object_request request; /* with strings of our own */
	struct object_search search;   /* likewise; `symfs` is "" if there is none */
	bool symfs_is_flat;	       /* it has files by their names, without their folders */
	const char *shown_path;
	struct object_traits traits;
	const struct linking *linking; /* of its architecture; all zero if that is unknown */
	struct arena arena;

	struct elf_file *binary;     /* NULL if there is none to trust */
	struct elf_file *debug_file; /* NULL if the binary has its own DWARF, or none was found */
	struct elf_file *dwz_file, *mini_debug_info;
	struct elf_file *unpacked, *unpacked_dwz;
	struct unpacking *unpacking, *dwz_unpacking; /* which make those two */
	enum {
		DWARF_UNSOUGHT,
		DWARF_FOUND,
		DWARF_LOADED
	} dwarf_state;
	const char *process_root; /* see object__process_root() */

	enum object_problem problem;
	const char *message;

	VEC(struct address_range) ranges;   /* by address */
	VEC(struct relocated_slot) slots;   /* by address */
	VEC(struct patch_site) patch_sites; /* by address */
	struct symbol_table symbols;
	/* Kernel: the symbol that its mapping is named after. Module: the start of its code. */
	u64 anchor;
	bool has_anchor;
	bool is_jit_map; /* its addresses are run-time ones */
	struct object_cache *cache;
};

/* Say why the object gives no types. The message gets its path in front. */
__printf(3, 4) void object__set_problem(struct object *object, enum object_problem problem,
					const char *format, ...);

/* Sets `binary`, or a problem. */
void object__find_binary(struct object *object);

/* If the binary has no DWARF, sets `debug_file` or a problem. A second call does nothing. */
void object__find_debug_file(struct object *object);

/* Lay out and relocate a module, and give it regions and symbols for its imports. */
void object__load_module(struct object *object);
/* Give addresses to a module's sections, and return the one at which its code ends. */
u64 module__lay_out(struct elf_file *file);

enum relocated_part {
	RELOCATE_LOADED,
	RELOCATE_DWARF
};
/* Apply `file`'s relocations to the sections of `target`, which may be the same file. */
void object__relocate(const struct object *object, const struct elf_file *file,
		      const struct elf_file *target, enum relocated_part part);
/* Whether relocations of this type are in calls and jumps. `arch` may be NULL. */
bool relocation__is_call(const struct arch *arch, u32 type);

/* Fill in `ranges`, and the traits that come from sections and segments. */
void object__load_regions(struct object *object);
/* The range that holds an address, or NULL. */
const struct address_range *object__range(const struct object *object, u64 address);

/* Fill in `slots` from the dynamic relocations. Needs the regions. */
void object__load_slots(struct object *object);
/*
 * If a function's symbol is that of a descriptor, store the address of its code in `*code`; else
 * leave that alone. False if the descriptor cannot be read or names another object's function.
 */
bool object__code_of_symbol(const struct object *object, const struct elf_symbol *symbol,
			    u64 *code);

/* Fill in `symbols`, from the debug file if the binary is stripped. Needs regions and slots. */
void object__load_elf_symbols(struct object *object);
/* How far into a function calls from its own object land. */
u8 object__local_entry(const struct object *object, const struct elf_symbol *symbol);

/*
 * In place of any that it has, take the symbols of `module` ("[NAME]"), or of the kernel if NULL.
 * False if it has no function.
 */
bool object__load_kallsyms(struct object *object, const char *path, const char *module);
/* Add the functions of a Go program's own table, if it has one. Needs the slots. */
void object__add_go_symbols(struct object *object);
/* Take the symbols from the JIT map that the request names, and set the problem. */
void object__load_jit_map(struct object *object);
/* Likewise for a request with `is_ksymbol`: its one function starts at 0. */
void object__load_ksymbol(struct object *object);

/* Fill in `patch_sites` for a kernel or module. Needs the symbols. */
void object__load_patch_sites(struct object *object);

/* Add a symbol NAME@plt for each call stub. Needs the slots and the symbols. */
void object__load_stubs(struct object *object);

#endif
