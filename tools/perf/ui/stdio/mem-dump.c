// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/mem-dump.h"

#include <inttypes.h>

#include "ui/stdio/table-line.h"
#include "ui/stdio/text-filter.h"
#include "util/profile/sort-key.h"

#define NO_NAME "???"

void mem_dump__print_titles(const struct mem_dump *dump, FILE *out)
{
	fprintf(out, "# PID, TID, IP, ADDR, %s%sLOCAL WEIGHT, DSRC, SYMBOL%s\n",
		dump->shows_physical_address ? "PHYS ADDR, " : "",
		dump->shows_page_size ? "DATA PAGE SIZE, " : "", dump->shows_type ? ", TYPE" : "");
}

static void add_numbers(const struct mem_dump *dump, const struct sample *sample,
			struct textbuf *text)
{
	const char *gap = dump->separator;

	textbuf__printf(text, "%d%s%d%s0x%" PRIx64 "%s0x%" PRIx64 "%s", sample->pid, gap,
			sample->tid, gap, sample->ip, gap, sample->addr, gap);
	if (dump->shows_physical_address)
		textbuf__printf(text, "0x%016" PRIx64 "%s", sample->phys_addr, gap);
	if (dump->shows_page_size) {
		page_size__describe(sample->data_page_size, text);
		textbuf__add(text, gap);
	}
	textbuf__printf(text, "%" PRIu64 "%s0x%" PRIx64 "%s", sample->weight, gap, sample->data_src,
			gap);
}

int mem_dump__print(const struct mem_dump *dump, const struct sample *sample, const char *symbol,
		    const char *type, FILE *out)
{
	/* Only a chosen separator is kept out of names: with spaces, they come last and stay whole.
	 */
	const struct table_style style = { .separator = strcmp(dump->separator, " ") ?
								dump->separator :
								NULL };
	struct text_filter filter = { .separator = style.separator,
				      .short_names = dump->short_names };
	struct table_line line = { .style = &style, .out = text_filter__begin(&filter, out) };

	add_numbers(dump, sample, &line.text);
	table_line__add_name(&line, sample->place.dso ? sample->place.dso->long_name : NO_NAME, 0);
	textbuf__add(&line.text, ":");
	table_line__add_name(&line, symbol ?: NO_NAME, 0);
	if (dump->shows_type) {
		textbuf__add(&line.text, dump->separator);
		table_line__add_name(&line, type, 0);
	}
	table_line__print(&line);
	table_line__deinit(&line);
	text_filter__end(&filter);
	return ferror(out) ? -1 : 0;
}
