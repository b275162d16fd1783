// SPDX-License-Identifier: GPL-2.0-only
/* The containers, the cursor and the text helpers of tools/lib. */
#include "unit-test.h"

#include <stdatomic.h>

#include "lib/cursor.h"
#include "lib/error.h"
#include "lib/parallel.h"
#include "lib/printable.h"
#include "lib/sort.h"
#include "lib/strpool.h"
#include "lib/textbuf.h"

TEST(cursor_reads_both_byte_orders)
{
	static const u8 bytes[] = { 1, 2, 3, 4, 5, 6, 7 };
	struct cursor little = cursor__over(bytes, sizeof(bytes), false);
	struct cursor big = cursor__over(bytes, sizeof(bytes), true);

	EXPECT_EQ(0x04030201, cursor__u32(&little));
	EXPECT_EQ(0x01020304, cursor__u32(&big));
	EXPECT_EQ(0x070605, cursor__uint(&little, 3));
	EXPECT_EQ(0x050607, cursor__uint(&big, 3));
	EXPECT_FALSE(little.overrun);
}

TEST(cursor_overrun_gives_zero_and_stays)
{
	struct cursor cursor = cursor__over("abc", 3, false);

	EXPECT_EQ(0, cursor__u32(&cursor));
	cursor__seek(&cursor, 0);
	EXPECT_EQ('a', cursor__u8(&cursor));
	EXPECT_TRUE(cursor.overrun);
	EXPECT_EQ(NULL, cursor__string(&cursor));
	EXPECT_EQ(NULL, cursor__take(&cursor, UINT64_MAX));
}

TEST(cursor_reads_leb128)
{
	static const u8 bytes[] = { 0xe5, 0x8e, 0x26, 0x7f, 0x80, 0x7f, 0x80 };
	struct cursor cursor = cursor__over(bytes, sizeof(bytes), false);

	EXPECT_EQ(624485, cursor__uleb128(&cursor));
	EXPECT_EQ(-1, cursor__sleb128(&cursor));
	EXPECT_EQ(-128, cursor__sleb128(&cursor));
	EXPECT_FALSE(cursor.overrun);
	cursor__uleb128(&cursor);
	EXPECT_TRUE(cursor.overrun);
}

TEST(printable_escapes_controls_and_broken_utf8)
{
	struct arena arena __cleanup(arena__deinit) = { 0 };
	const char *plain = "größe 大小";

	EXPECT_EQ(plain, printable(&arena, plain));
	EXPECT_STREQ("a\\x1b[2J\\x0a", printable(&arena, "a\033[2J\n"));
	EXPECT_STREQ("\\xc2\\x9b", printable(&arena, "\xc2\x9b"));
	EXPECT_STREQ("\\xc0\\x80ö\\xe5", printable(&arena, "\xc0\x80ö\xe5"));
}

TEST(u64map_keeps_every_key_as_it_grows)
{
	struct u64map map __cleanup(u64map__deinit) = { 0 };
	u64 found = 0;

	for (u64 key = 0; key < 1000; key++)
		u64map__set(&map, key << 32, key + 1);
	for (u64 key = 0; key < 1000; key++)
		found += u64map__get(&map, key << 32) == key + 1;
	EXPECT_EQ(1000, found);
	EXPECT_EQ(0, u64map__get(&map, 1));
	u64map__clear(&map);
	EXPECT_EQ(0, u64map__get(&map, 0));
}

TEST(strpool_gives_one_pointer_for_equal_text)
{
	struct strpool pool __cleanup(strpool__deinit) = { 0 };
	char copy[] = "weight";
	const char *first = strpool__intern(&pool, "weight");

	EXPECT_NE(first, strpool__intern(&pool, "weights"));
	EXPECT_EQ(first, strpool__intern(&pool, copy));
}

TEST(textbuf_grows_for_long_formats)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	textbuf__add(&text, "a");
	textbuf__printf(&text, "%1000d", 7);
	EXPECT_EQ(1001, text.len);
	EXPECT_STREQ(" 7", textbuf__text(&text) + 999);
	textbuf__truncate(&text, 1);
	EXPECT_STREQ("a", textbuf__text(&text));
}

TEST(sorted_floor_finds_the_last_not_above)
{
	static const struct {
		u32 id;
		u64 start;
	} items[] = { { 1, 10 }, { 2, 20 }, { 3, 20 } };

	EXPECT_EQ(NULL, sorted__floor(items, 3, start, 9));
	EXPECT_EQ(&items[0], sorted__floor(items, 3, start, 19));
	EXPECT_EQ(&items[2], sorted__floor(items, 3, start, 20));
}

TEST(sort_orders_by_every_bit_and_keeps_equal_items_in_order)
{
	static const u64 masks[] = { 0, 1, 0xff0, 0x8000000100001001, UINT64_MAX };
	const u32 count = 5000;

	for (size_t i = 0; i < ARRAY_SIZE(masks); i++) {
		VEC(struct numbered {
			u32 number;
			u64 key;
		}) items = { 0 };
		u32 nr_right = 0;

		for (u32 number = 0; number < count; number++)
			vec__push(&items,
				  (struct numbered){ number, hash__add(i, number) & masks[i] });
		vec__sort_by(&items, key);
		vec__for_each(item, &items)
			nr_right += item->key == (hash__add(i, item->number) & masks[i]) &&
				    (item == items.items ||
				     (COMPARE(item[-1].key, item->key) ?:
					      COMPARE(item[-1].number, item->number)) < 0);
		EXPECT_EQ(count, nr_right);
		vec__deinit(&items);
	}
}

TEST(error_can_wrap_its_own_message)
{
	struct error error;

	error__format(&error, "cut short");
	error__format(&error, "perf.data: %s", error.message);
	EXPECT_STREQ("perf.data: cut short", error.message);
}

static void count_job(void *context, unsigned int worker, size_t job)
{
	atomic_fetch_add((atomic_uint *)context + job, worker < 3);
}

TEST(parallel_runs_each_job_once)
{
	atomic_uint runs[100] = { 0 };
	size_t once = 0;

	parallel__run(3, ARRAY_SIZE(runs), count_job, runs);
	for (size_t job = 0; job < ARRAY_SIZE(runs); job++)
		once += runs[job] == 1;
	EXPECT_EQ(ARRAY_SIZE(runs), once);
}

TEST_HARNESS_MAIN
