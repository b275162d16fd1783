/* SPDX-License-Identifier: GPL-2.0-only */
/* The little of the Protocol Buffers encoding that a pprof profile needs. */
#ifndef UI_PPROF_PROTOBUF_H
#define UI_PPROF_PROTOBUF_H

#include "lib/textbuf.h"

/* A bare number, as the items of a packed field are. */
void protobuf__add_varint(struct textbuf *message, u64 value);

/* Append a field of an integer or boolean type. */
void protobuf__add_number(struct textbuf *message, unsigned int field, u64 value);
/* Append a field of a string or bytes type. */
void protobuf__add_bytes(struct textbuf *message, unsigned int field, const char *bytes,
			 size_t size);
/* Add a nested message or a packed field, and free it. */
void protobuf__move_in(struct textbuf *message, unsigned int field, struct textbuf *inner);

#endif
