// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the field that each instruction of a function touches.
 *
 *	cc -o list-accesses list-accesses.c $(pkg-config --cflags --libs perf-datatype)
 *	./list-accesses PROGRAM FUNCTION
 */
#include <inttypes.h>
#include <perf-datatype.h>
#include <stdio.h>
#include <stdlib.h>

static int list_accesses(struct perf_dt_engine *engine, const char *path, const char *function)
{
	struct perf_dt_file file = { .size = sizeof(file), .path = path };
	struct perf_dt_object *object = perf_dt_engine__open(engine, &file);
	const struct perf_dt_access *access;
	uint64_t start;

	if (perf_dt_object__problem(object)) {
		fprintf(stderr, "%s\n", perf_dt_object__problem(object));
		return EXIT_FAILURE;
	}
	if (!perf_dt_object__address_of_symbol(object, function, &start)) {
		fprintf(stderr, "%s has no symbol %s\n", path, function);
		return EXIT_FAILURE;
	}
	for (size_t i = 0; (access = perf_dt_engine__function_access(engine, object, start, i));
	     i++)
		printf("%8" PRIx64 "  %-5s  %s%s\n", perf_dt_access__address(access),
		       perf_dt_access__writes(access) ? "store" : "load",
		       perf_dt_access__text(access),
		       perf_dt_access__guess(access) ? " (guess)" : "");
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	struct perf_dt_engine *engine;
	int status;

	if (argc != 3) {
		fprintf(stderr, "usage: %s PROGRAM FUNCTION\n", argv[0]);
		return EXIT_FAILURE;
	}
	engine = perf_dt_engine__create(NULL);
	status = list_accesses(engine, argv[1], argv[2]);
	perf_dt_engine__destroy(engine);
	return status;
}
