/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * With -gsplit-dwarf a binary has only a skeleton of each unit, and the rest is in a .dwo file or a
 * .dwp package. This finds the file, and makes sure that it is of the same build.
 */
#ifndef UTIL_DWARF_SPLIT_UNIT_H
#define UTIL_DWARF_SPLIT_UNIT_H

#include <pthread.h>

#include "lib/hash.h"
#include "util/dwarf/split-file.h"
#include "util/object/dwarf-image.h"

/* The split files of one object. To start, set the first two, initialise `lock`, zero the rest. */
struct split_units {
	const struct dwarf_images *images;
	unsigned int nr_workers;
	pthread_mutex_t lock;
	struct u64map by_inode; /* hash of a device and inode -> index in `files` + 1 */
	VEC(struct tried_file) files;
};

/* Close all the files. */
void split_units__deinit(struct split_units *units);

/*
 * If a unit's top entry is a skeleton, replace it with the split unit's, in the worker's own
 * handle. Fails, with the cause and remedy, if that cannot be read. From any thread.
 */
int split_units__follow(struct split_units *units, unsigned int worker, Dwarf_Die *die,
			struct error *error);

#endif
