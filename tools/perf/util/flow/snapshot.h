/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The cells of a symbolic execution, and copies of them where each block starts and ends.
 *
 * A block writes few cells, so they are copied in groups, and a snapshot is a list of copies. It
 * shares those of the groups that were not written with the snapshot before it. Two snapshots that
 * have the same copy of a group need no comparing there.
 */
#ifndef UTIL_FLOW_SNAPSHOT_H
#define UTIL_FLOW_SNAPSHOT_H

#include "arch/insn.h"
#include "util/flow/value.h"
#include "util/limits.h"

#define GROUP_CELLS 8
/* A cell is a register or a stack slot. Slots are numbered after the registers. */
#define FIRST_SLOT ROUND_UP(REG_NONE + 1, GROUP_CELLS)
#define MAX_CELLS ROUND_UP(FIRST_SLOT + MAX_SLOTS, GROUP_CELLS)
#define MAX_GROUPS (MAX_CELLS / GROUP_CELLS)

/* A part of `lists`. Slots that were found after it was taken are VALUE_NONE in it. */
struct snapshot {
	u32 first, nr_groups;
};

/* A zeroed one needs cells__start(). */
struct cells {
	struct term terms[MAX_CELLS]; /* written by cells__set(), but for the two temporaries */
	u64 in_use;		      /* a bit for each group */
	u64 changed;		      /* the groups that differ from their copy in `held` */
	u32 held[MAX_GROUPS];	      /* each an index in `copies` */
	struct snapshot last;	      /* that lists `held` */
	VEC(struct cell_group { struct term terms[GROUP_CELLS]; }) copies; /* the first is empty */
	VEC(u32) lists;
};

/* Empty all cells, and drop all snapshots. Those below `nr_regs` and `nr_slots` are in use. */
void cells__start(struct cells *cells, u32 nr_regs, u32 nr_slots);

/* Free the snapshots. */
void cells__deinit(struct cells *cells);

/* Put a term in a register or slot, which is in use from now on. */
static inline void cells__set(struct cells *cells, u32 cell, struct term term)
{
	cells->terms[cell] = term;
	cells->changed |= BIT(cell / GROUP_CELLS);
}

/* A snapshot of the cells as they are. */
struct snapshot cells__save(struct cells *cells);

/* Make the cells what they were in a snapshot. */
void cells__restore(struct cells *cells, struct snapshot snapshot);

/* Copy the groups that are in use from a snapshot to MAX_CELLS `terms` of the caller's. */
void cells__copy_out(const struct cells *cells, struct snapshot snapshot, struct term *terms);

/* A bit for each group in which two snapshots may differ. */
u64 cells__compare(const struct cells *cells, struct snapshot a, struct snapshot b);

/* The index in `copies` of a snapshot's copy of a group. */
static inline u32 cells__copy_of(const struct cells *cells, struct snapshot snapshot, u32 group)
{
	return group < snapshot.nr_groups ? cells->lists.items[snapshot.first + group] : 0;
}

/* The GROUP_CELLS terms that a snapshot has in a group. */
static inline const struct term *cells__group(const struct cells *cells, struct snapshot snapshot,
					      u32 group)
{
	return cells->copies.items[cells__copy_of(cells, snapshot, group)].terms;
}

/* What a snapshot has in a cell. */
static inline struct term cells__get(const struct cells *cells, struct snapshot snapshot, u32 cell)
{
	return cells__group(cells, snapshot, cell / GROUP_CELLS)[cell % GROUP_CELLS];
}

#endif
