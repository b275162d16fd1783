/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From a frame's registers to its caller's, by the call frame information in .eh_frame or
 * .debug_frame and a copy of the stack. The rules of each address are looked up once.
 *
 * A zeroed `struct unwinder` is ready. Use it from one thread; the objects must outlive it.
 */
#ifndef UTIL_DWARF_UNWIND_H
#define UTIL_DWARF_UNWIND_H

#include "lib/arena.h"
#include "lib/cursor.h"
#include "lib/hash.h"
#include "util/object/object.h"

struct unwinder {
	struct arena arena;
	struct u64map objects;
};

struct unwind_frame {
	u64 pc;
	u64 registers[UNWIND_REGISTERS]; /* by DWARF number */
	u8 stack_pointer;		 /* its number */
	bool was_interrupted; /* so `pc` is the next instruction to run, and no return address */
	struct cursor stack;
	u64 stack_start;
};

/* Close the tables of every object, and free the rules. */
void unwinder__deinit(struct unwinder *unwinder);

/* `address` is the link-time one of `frame->pc`. False at the outermost frame that can be found. */
bool unwinder__step(struct unwinder *unwinder, struct object *object, u64 address,
		    struct unwind_frame *frame);

/* Where a function keeps its return address, at one of its instructions. */
enum return_address_place {
	RETURN_ADDRESS_UNKNOWN, /* no call frame information covers the instruction */
	RETURN_ADDRESS_IN_LINK_REGISTER,
	RETURN_ADDRESS_IN_OTHER_REGISTER,
	RETURN_ADDRESS_ON_STACK,
};

struct frame_shape {
	enum return_address_place return_address;
	bool has_frame; /* it has moved the stack pointer since it was entered */
};

/* Before the instruction at this link-time address runs, on a machine with a link register. */
struct frame_shape unwinder__shape(struct unwinder *unwinder, struct object *object, u64 address);

#endif
