// SPDX-License-Identifier: GPL-2.0-only
#include "unit-test.h"

#include <fcntl.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

#include "lib/alloc.h"
#include "lib/map-guard.h"
#include "library/perf-datatype.h"

static sigjmp_buf recovery;

static void recover(int number __maybe_unused)
{
	siglongjmp(recovery, 1);
}

/* A byte that is mapped from a file, which has then been emptied. */
static void *map_and_cut(void)
{
	int fd = memfd_create("cut", 0);
	void *byte = write(fd, "x", 1) == 1 ? mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0) : NULL;

	if (ftruncate(fd, 0))
		byte = NULL;
	close(fd);
	return byte;
}

/* The byte, or -1 if recover() ran. */
static int touch(const volatile char *byte)
{
	if (sigsetjmp(recovery, true))
		return -1;
	return *byte;
}

TEST(the_hosts_handler_gets_its_own_faults_and_is_put_back)
{
	void *ours = map_and_cut(), *theirs = map_and_cut();
	struct map_guard guard;

	signal(SIGBUS, recover);
	map_guard__init(&guard, ours, 1);
	EXPECT_EQ(-1, touch(theirs));
	EXPECT_FALSE(map_guard__has_faulted(&guard));
	EXPECT_EQ(0, touch(ours));
	EXPECT_TRUE(map_guard__has_faulted(&guard));
	map_guard__deinit(&guard);
	EXPECT_TRUE(signal(SIGBUS, SIG_DFL) == recover);
}

TEST(a_later_handler_stays)
{
	struct map_guard guard;

	map_guard__init(&guard, map_and_cut(), 1);
	signal(SIGBUS, recover);
	map_guard__deinit(&guard);
	EXPECT_TRUE(signal(SIGBUS, SIG_DFL) == recover);
}

TEST_SIGNAL(another_fault_still_ends_the_process, SIGBUS)
{
	struct map_guard guard;

	signal(SIGBUS, SIG_DFL);
	map_guard__init(&guard, map_and_cut(), 1);
	touch(map_and_cut());
}

TEST(the_library_says_that_its_file_was_cut)
{
	char *path __autofree = xasprintf("%s/datatype", getenv("WORKLOADS"));
	int from = open(path, O_RDONLY), to = creat("copy", 0600);
	struct perf_dt_engine *engine = perf_dt_engine__create(NULL);
	struct perf_dt_query query = { .size = sizeof(query) };
	const struct perf_dt_access *access;

	ASSERT_LT(0, sendfile(to, from, NULL, INT32_MAX));
	query.object = perf_dt_engine__open(
		engine,
		&(struct perf_dt_file){ .size = sizeof(struct perf_dt_file), .path = "copy" });
	ASSERT_EQ(NULL, perf_dt_object__problem(query.object));
	ASSERT_TRUE(perf_dt_object__address_of_symbol(query.object, "add_up", &query.address));
	ASSERT_EQ(0, ftruncate(to, 0));

	access = perf_dt_engine__resolve(engine, &query);
	EXPECT_STREQ("object_changed", perf_dt_access__failure(access));
	EXPECT_NE(NULL, strstr(perf_dt_access__remedy(access), "copy was cut short"));
	EXPECT_STREQ(perf_dt_access__remedy(access), perf_dt_object__problem(query.object));
	EXPECT_EQ(NULL, perf_dt_engine__function_access(engine, query.object, query.address, 0));
	perf_dt_engine__destroy(engine);
	close(from);
	close(to);
}

TEST_HARNESS_MAIN
