/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From a run-time address to an object, in two steps.
 *
 * A `struct place` costs a few nanoseconds, opens no file, and is equal for the same byte of the
 * same file in every process: aggregate on it. place__locate() then opens the object and finds the
 * link-time address and the symbol: call it once for each distinct place.
 */
#ifndef UTIL_RECORDING_DSO_H
#define UTIL_RECORDING_DSO_H

#include "util/object/object.h"

enum dso_kind {
	DSO_FILE,
	DSO_KERNEL,
	DSO_MODULE,
	DSO_JIT,    /* executable anonymous memory, named by /tmp/perf-PID.map */
	DSO_MEMORY, /* any other memory with no file: the heap, a stack, a BPF program */
};

/* A mapped file or region. A path that held two different files during the recording gives two. */
struct dso {
	u32 index; /* dense */
	enum dso_kind kind;
	const char *name; /* as `report` shows it: "libc.so.6", "[kernel.kallsyms]", "[ext4]" */
	const char *long_name; /* as `script` shows it: the whole path */
};

struct place {
	struct dso *dso; /* NULL: nothing was mapped there */
	/* In a file, the file offset; in a module, from its start; else the run-time address. */
	u64 offset;
};

struct location {
	struct object *object;	     /* NULL for memory with no file; it may have a problem */
	u64 address;		     /* link-time; the place's offset if the object cannot tell */
	const struct symbol *symbol; /* NULL if none, as always without an object */
};

/*
 * The dso's object, which is opened at the first call and closed with the recording. NULL for
 * DSO_MEMORY, other than a BPF program.
 */
struct object *dso__object(struct dso *dso);
/* As the recording gives it; its size is 0 if it gives none. */
const struct build_id *dso__build_id(const struct dso *dso);

/* The object, link-time address and function of a place in code. It may open the object. */
struct location place__locate(struct place place);
/* The same with no symbol, which is quicker. */
struct location place__address(struct place place);
/* For a place from thread__place_data(). The symbol is a variable. */
struct location place__locate_data(struct place place);

/* The symbol's demangled name, which lives as long as the recording. NULL if there is no symbol. */
const char *location__symbol_name(const struct location *location);

#endif
