/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's kselftest harness. A unit test is a program that includes this first, has TEST()
 * cases, and ends with TEST_HARNESS_MAIN. It runs in an empty folder, with $ROOT, $TESTS, $PERF,
 * $WORKLOADS and $SHARED set as for a shell test.
 */
#ifndef SELFTESTS_UNIT_TEST_H
#define SELFTESTS_UNIT_TEST_H

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base.h"

/*
 * Each case runs in a child, which the harness ends with _exit(): that would skip the leak check.
 */
#define _exit exit
#include <kselftest_harness.h>
#undef _exit

/* The harness gives a case 30 seconds, too few on a busy machine. The whole test has a limit. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 0

#endif
