/* SPDX-License-Identifier: GPL-2.0-only */
/* A member as source can name it: the vector or the smart pointer, and not the raw pointer in it.
 */
#ifndef UTIL_ADVICE_HOLDERS_H
#define UTIL_ADVICE_HOLDERS_H

#include "util/view/type-view.h"

/* How source gets at what a loaded pointer points to. */
enum holder_kind {
	HOLDER_POINTER,	  /* a plain one */
	HOLDER_REFERENCE, /* of C++ */
	HOLDER_SMART,	  /* it has `->`, but is no pointer */
	HOLDER_SEQUENCE,  /* a vector, slice or string */
	HOLDER_OPAQUE,	  /* it cannot: the pointer is inside some other class of a library */
};

struct named_access {
	struct typed_access access; /* its `member` is the holder */
	const char *type_name;	    /* of that member */
	enum holder_kind holder;
	bool is_pointer; /* what is loaded or stored */
};

/* What an instruction touches, in that way. */
struct named_access type_view__named_access(const struct type_view *view,
					    struct object_address code);

#endif
