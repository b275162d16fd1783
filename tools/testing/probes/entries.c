// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: entries ours|libdw FILE
 *
 * Print every debugging information entry of a file, as util/dwarf/die.h walks them or as libdw
 * does: its depth, offset and tag, and the name, form and first byte of each attribute.
 * A unit's source files follow it.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "util/dwarf/source-files.h"

static int print_attribute(Dwarf_Attribute *attribute, void *context __maybe_unused)
{
	printf(" %x:%x:%x", attribute->code, attribute->form,
	       attribute->form == DW_FORM_flag_present ? 0 : *attribute->valp);
	return DWARF_CB_OK;
}

static void walk_ours(const struct die *die, int depth)
{
	struct attribute_reader reader = die__attributes(die);
	Dwarf_Attribute attribute;
	struct die child, type;

	printf("%d %" PRIx64 " %x", depth, die__offset(die), die__tag(die));
	while (attribute_reader__next(&reader, &attribute))
		print_attribute(&attribute, NULL);
	if (die__attribute(die, DW_AT_type, &attribute) &&
	    die_unit__follow(die->unit, &attribute, &type))
		printf(" -> %" PRIx64 " %x", die__offset(&type), die__tag(&type));
	printf(" %d\n", die__has(die, DW_AT_name) + 2 * die__has(die, DW_AT_noreturn));
	for (enum walk_step step = die__first_child(die, &child); step == WALK_FOUND;
	     step = die__next_sibling(&child))
		walk_ours(&child, depth + 1);
}

static void walk_libdw(Dwarf_Die *die, int depth)
{
	Dwarf_Attribute attribute;
	Dwarf_Die child, type;

	printf("%d %" PRIx64 " %x", depth, dwarf_dieoffset(die), dwarf_tag(die));
	dwarf_getattrs(die, print_attribute, NULL, 0);
	if (dwarf_formref_die(dwarf_attr(die, DW_AT_type, &attribute), &type))
		printf(" -> %" PRIx64 " %x", dwarf_dieoffset(&type), dwarf_tag(&type));
	printf(" %d\n", dwarf_hasattr(die, DW_AT_name) + 2 * dwarf_hasattr(die, DW_AT_noreturn));
	for (int ended = dwarf_child(die, &child); !ended; ended = dwarf_siblingof(&child, &child))
		walk_libdw(&child, depth + 1);
}

static void list_files(const struct die *top, bool is_ours)
{
	Dwarf_Die unit = die__for_libdw(top);
	Dwarf_Files *files = NULL;

	if (!is_ours && die__has(top, DW_AT_stmt_list))
		dwarf_getsrcfiles(&unit, &files, NULL);
	for (size_t i = 0;; i++) {
		const char *path = is_ours ? die_unit__source_file(top->unit, i) :
					     dwarf_filesrc(files, i, NULL, NULL);

		/* A line table older than version 5 has no file 0, and libdw calls it "???". */
		if (path && strcmp(path, "???") != 0)
			printf("file %zu %s\n", i, path);
		else if (i)
			return;
	}
}

int main(int argc, char **argv)
{
	int fd = argc == 3 ? open(argv[2], O_RDONLY | O_CLOEXEC) : -1;
	Dwarf *dwarf = fd < 0 ? NULL : dwarf_begin(fd, DWARF_C_READ);
	struct die_units units = { 0 };
	Dwarf_Die top;

	if (!dwarf) {
		fprintf(stderr, "usage: entries ours|libdw FILE\n");
		return EXIT_FAILURE;
	}
	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &top, NULL);) {
		struct die ours = die__from_libdw(&units, &top);

		if (!strcmp(argv[1], "ours"))
			walk_ours(&ours, 0);
		else
			walk_libdw(&top, 0);
		list_files(&ours, !strcmp(argv[1], "ours"));
	}
	die_units__deinit(&units);
	dwarf_end(dwarf);
	close(fd);
	return EXIT_SUCCESS;
}
