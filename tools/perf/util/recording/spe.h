/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE as samples. Each operation is one sample, of the event "memory" (loads and stores),
 * "branch" or "other".
 */
#ifndef UTIL_RECORDING_SPE_H
#define UTIL_RECORDING_SPE_H

#include "util/recording/aux.h"

extern const struct aux_decoder arm_spe_decoder;

#endif
