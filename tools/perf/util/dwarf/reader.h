/* SPDX-License-Identifier: GPL-2.0-only */
/* reader.c implements this header on DWARF. */
#include "util/debuginfo.h"
