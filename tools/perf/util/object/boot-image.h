/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel inside the file that a machine boots from, such as /boot/vmlinuz-RELEASE. */
#ifndef UTIL_OBJECT_BOOT_IMAGE_H
#define UTIL_OBJECT_BOOT_IMAGE_H

#include "util/object/elf-file.h"

/*
 * Like elf_file__open(), but the file may also be a boot image. Most hold a stripped vmlinux. One
 * that is raw memory gives a file with `is_memory` and no sections. Such an image holds the build
 * ids of its vdsos as well as its own, so it is given `wanted` if it has that, and else the last.
 */
struct elf_file *boot_image__open(const char *path, const struct build_id *wanted,
				  struct error *error);

#endif
