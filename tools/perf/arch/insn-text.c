// SPDX-License-Identifier: GPL-2.0-only
#include "arch/insn-text.h"

#include <string.h>

static const char *const prefixes[] = {
	"lock", "rep",	   "repe",     "repne",	   "repz",   "repnz",
	"bnd",	"notrack", "xacquire", "xrelease", "data16", "addr32",
};

static bool is_prefix(const char *word, size_t length)
{
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (strlen(prefixes[i]) == length && !strncmp(word, prefixes[i], length))
			return true;
	}
	return false;
}

static const char *intern_range(struct strpool *strings, const char *start, const char *end)
{
	char *copy __autofree = NULL;

	while (end > start && end[-1] == ' ')
		end--;
	copy = xstrndup(start, end - start);
	return strpool__intern(strings, copy);
}

static const char *next_word(const char *word)
{
	const char *end = strchrnul(word, ' ');

	return end + strspn(end, " ");
}

struct insn_text insn__text(const struct insn *insn, const struct arch *arch, const u8 *bytes,
			    const struct insn_text_style *style, struct strpool *strings)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	const char *start, *mnemonic, *operands, *end;

	arch->format(arch, bytes, insn, style, &text);
	start = textbuf__text(&text);
	mnemonic = start;
	while (*next_word(mnemonic) && is_prefix(mnemonic, strcspn(mnemonic, " ")))
		mnemonic = next_word(mnemonic);
	operands = next_word(mnemonic);
	end = insn__has_direct_target(insn) ? strrchr(operands, ',') ?: operands : start + text.len;
	return (struct insn_text){
		.prefixes = intern_range(strings, start, mnemonic),
		.mnemonic = intern_range(strings, mnemonic, operands),
		.operands = intern_range(strings, operands, end),
	};
}

const char *insn__name(const struct insn *insn, const struct arch *arch, const u8 *bytes,
		       struct strpool *strings)
{
	static const struct insn_text_style manufacturers = { .intel_syntax = true };
	const char *mnemonic = insn__text(insn, arch, bytes, &manufacturers, strings).mnemonic;

	return intern_range(strings, mnemonic, mnemonic + strcspn(mnemonic, "+-"));
}
