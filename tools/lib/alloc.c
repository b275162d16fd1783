// SPDX-License-Identifier: GPL-2.0-only
#include "lib/alloc.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/pages.h"

#define LARGE_BLOCK (8 << 20) /* a smaller one that grows may leave most of a huge page unused */
#define LARGE_TABLE (128 << 10)

static void *checked(void *memory)
{
	if (!memory) {
		fputs("perf: out of memory; free some, or narrow the work with --dsos or --time\n",
		      stderr);
		_exit(EXIT_FAILURE);
	}
	return memory;
}

/* Filling a large block by small pages spends more time in page faults than in filling it. */
static void *prepared(void *memory, size_t size)
{
	if (size >= LARGE_BLOCK)
		pages__expect_filling(memory, malloc_usable_size(memory));
	return memory;
}

void *xmalloc(size_t size)
{
	void *memory = checked(size >= HUGE_PAGE_SIZE ? memalign(HUGE_PAGE_SIZE, size) :
							malloc(MAX(size, 1)));

	pages__expect_filling(memory, size);
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return prepared(checked(calloc(MAX(count, 1), MAX(size, 1))), count * size);
}

/* A new page that is read before it is written takes two faults. */
void *xcalloc_table(size_t count, size_t size)
{
	void *table = xcalloc(count, size);

	if (count * size >= LARGE_TABLE)
		pages__fault_in(table, count * size);
	return table;
}

void *xreallocarray(void *memory, size_t count, size_t size)
{
	if (!memory && count < SIZE_MAX / MAX(size, 1))
		return xmalloc(count * size);
	return prepared(checked(reallocarray(memory, MAX(count, 1), MAX(size, 1))), count * size);
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return checked(length < 0 ? NULL : text);
}
