// SPDX-License-Identifier: GPL-2.0-only
/* The sections that are made for a kernel's raw memory. */
#include "unit-test.h"

#include "util/object/kernel-memory.h"

#define BASE 0xffff800008000000
#define HEADER_SIZE 24

static void put_btf(const struct elf_file *image, size_t offset, u32 types_size, u32 strings,
		    u32 strings_size)
{
	const u32 header[] = { 0x1eb9f, HEADER_SIZE, 0, types_size, strings, strings_size };

	for (size_t i = 0; i < ARRAY_SIZE(header); i++)
		elf_file__put(image, image->bytes + offset + i * sizeof(u32), header[i],
			      sizeof(u32));
}

TEST(the_btf_is_the_largest_sound_one_among_the_constants)
{
	static const struct symbol marks[] = { { .address = BASE, .name = "_text" },
					       { .address = BASE + 0x100, .name = "_stext" },
					       { .address = BASE + 0x1000, .name = "_etext" },
					       { .address = BASE + 0x2000,
						 .name = "__init_begin" } };
	struct symbol_table symbols __cleanup(symbol_table__deinit) = { 0 };
	struct elf_file *image = xmalloc(sizeof(*image));
	const struct elf_section *btf;
	struct error error;

	*image = (struct elf_file){ .bytes = xcalloc(1, 0x4000),
				    .size = 0x4000,
				    .is_copy = true,
				    .header.e_machine = EM_AARCH64 };
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		vec__push(&symbols.lists[SYMBOL_MARK], marks[i]);
	put_btf(image, 0x200, 0x400, 0x400, 0x400);  /* in the code */
	put_btf(image, 0x1000, 0x10, 0x10, 0x10);    /* a BPF program's */
	put_btf(image, 0x1100, 0x400, 0x500, 0x400); /* its parts do not meet */
	put_btf(image, 0x1200, 0x100, 0x100, 0x100);
	put_btf(image, 0x1800, 0x800, 0x800, 0x800); /* it runs past the constants */

	ASSERT_EQ(0, kernel_memory__describe_image(image, &symbols, &error));
	EXPECT_EQ(image->bytes + 0x100, elf_file__section(image, ".text")->bytes);
	btf = elf_file__section(image, ".BTF");
	ASSERT_NE(NULL, btf);
	EXPECT_EQ(image->bytes + 0x1200, btf->bytes);
	EXPECT_EQ(HEADER_SIZE + 0x200, btf->header.sh_size);
	elf_file__close(image);
}

TEST_HARNESS_MAIN
