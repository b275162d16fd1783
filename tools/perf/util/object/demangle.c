// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/demangle.h"

#include <setjmp.h>
#include <string.h>

#include "util/limits.h"

/* Keep out the rest of libiberty, which declares some of the same names as lib/. */
#define LIBIBERTY_H
#include <libiberty/demangle.h>

struct output {
	struct textbuf *text;
	jmp_buf too_long;
};

/* A name can refer back to its own parts, so a short one may stand for terabytes of text. */
static void append(const char *bytes, size_t size, void *context)
{
	struct output *output = context;

	if (output->text->len + size > MAX_DEMANGLED_LENGTH)
		longjmp(output->too_long, 1);
	textbuf__add_bytes(output->text, bytes, size);
}

/*
 * libiberty refuses names of over 1,024 bytes, which templates often make, to spare its stack. What
 * it takes there grows with the length, and with the templates (I) times the references (R, O).
 */
static int options_for(const char *mangled)
{
	size_t length = strlen(mangled), templates = 0, references = 0;

	for (const char *at = mangled; *at; at++) {
		templates += *at == 'I';
		references += *at == 'R' || *at == 'O';
	}
	return length <= MAX_MANGLED_LENGTH && templates * references <= MAX_MANGLED_LENGTH ?
		       DMGL_NO_RECURSE_LIMIT :
		       DMGL_NO_OPTS;
}

bool demangle(const char *mangled, struct textbuf *text)
{
	struct output output = { .text = text };

	if (setjmp(output.too_long))
		return false;
	/* Rust first: its older names are also well-formed C++ ones. */
	if (rust_demangle_callback(mangled, DMGL_NO_OPTS, append, &output))
		return true;
	textbuf__truncate(text, 0);
	return cplus_demangle_v3_callback(mangled, options_for(mangled), append, &output);
}
