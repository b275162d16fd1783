// SPDX-License-Identifier: GPL-2.0-only
#include "arch/template-text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arch/emit.h"

struct expansion {
	const char *next;
	u32 word;
	u64 target;
};

static bool take(struct expansion *expansion, char wanted)
{
	if (*expansion->next != wanted)
		return false;
	expansion->next++;
	return true;
}

static long take_number(struct expansion *expansion)
{
	char *end;
	long number = strtol(expansion->next, &end, 10);

	expansion->next = end;
	return number;
}

static s64 take_value(struct expansion *expansion)
{
	bool is_signed = take(expansion, 's');
	unsigned int bits = 0;
	s64 value = 0;

	do {
		unsigned int lowest = take_number(expansion);
		unsigned int width = take(expansion, '.') ? take_number(expansion) : 1;

		value = value << width | bit_field(expansion->word, lowest, width);
		bits += width;
	} while (take(expansion, ','));
	if (is_signed)
		value = sign_extend(value, bits);
	if (take(expansion, '*'))
		value *= take_number(expansion);
	if (take(expansion, '+'))
		value = (value + take_number(expansion)) & (s64)low_bits(bits);
	return take(expansion, '=') ? value == take_number(expansion) : value;
}

static void expand(struct expansion *expansion, struct textbuf *text);

static void expand_field(struct expansion *expansion, struct textbuf *text)
{
	size_t start = text->len, end;
	s64 value;

	if (take(expansion, '@')) {
		textbuf__printf(text, "0x%" PRIx64, expansion->target);
		return;
	}
	value = take_value(expansion);
	if (*expansion->next != '|')
		textbuf__printf(text, "%" PRId64, value);
	/* Each choice replaces the one before it, up to the chosen one; later ones are dropped. */
	for (s64 choice = 0; take(expansion, '|'); choice++) {
		if (choice <= value)
			textbuf__truncate(text, start);
		end = text->len;
		expand(expansion, text);
		if (choice > value)
			textbuf__truncate(text, end);
	}
}

/* Expand up to the end of the template or of a choice. */
static void expand(struct expansion *expansion, struct textbuf *text)
{
	while (*expansion->next && *expansion->next != '|' && *expansion->next != '>') {
		if (take(expansion, '<')) {
			expand_field(expansion, text);
			take(expansion, '>');
		} else {
			textbuf__add_bytes(text, expansion->next++, 1);
		}
	}
}

bool template_text__append(const struct text_template *templates, size_t count, u32 word,
			   const struct insn *insn, struct textbuf *text)
{
	for (size_t i = 0; i < count; i++) {
		if ((word & templates[i].mask) == templates[i].bits) {
			expand(&(struct expansion){ templates[i].text, word, insn->target }, text);
			return true;
		}
	}
	return false;
}
