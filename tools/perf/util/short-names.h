/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * C++ and Rust names as people write them, for --short-names:
 *
 *	std::vector<std::unique_ptr<Row, std::default_delete<Row> >, std::allocator<...> >
 *	std::vector<std::unique_ptr<Row>>
 *
 *	alloc::vec::Vec<alloc::string::String, alloc::alloc::Global>
 *	Vec<String>
 *
 * It works on text, since debug info and the demangler give a template's arguments only as text.
 * So it knows the standard libraries' defaults, and not those of a program's own templates. Only
 * what is shown is shortened: rows, filters and advice all work on the full names.
 */
#ifndef UTIL_SHORT_NAMES_H
#define UTIL_SHORT_NAMES_H

#include "lib/textbuf.h"

/* Shorten each name in what `text` holds from offset `start` on, which may be any prose. */
void short_names__apply(struct textbuf *text, size_t start);

#endif
