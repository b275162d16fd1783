// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/build-id.h"

#include <elf.h>
#include <stdio.h>

#define NOTE_ALIGNMENT 4

struct build_id build_id__of_bytes(const void *bytes, size_t size)
{
	struct build_id id = { .size = MIN(size, BUILD_ID_MAX) };

	memcpy(id.bytes, bytes, id.size);
	return id;
}

struct build_id build_id__of_notes(struct cursor notes)
{
	while (cursor__left(&notes)) {
		u64 owner_size = cursor__u32(&notes), size = cursor__u32(&notes);
		u32 type = cursor__u32(&notes);
		const char *owner = cursor__take(&notes, ROUND_UP(owner_size, NOTE_ALIGNMENT));
		const u8 *bytes = cursor__take(&notes, size);

		if (!owner || !bytes)
			break;
		if (type == NT_GNU_BUILD_ID && owner_size == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(owner, ELF_NOTE_GNU, owner_size))
			return build_id__of_bytes(bytes, size);
		cursor__take(&notes, ROUND_UP(size, NOTE_ALIGNMENT) - size);
	}
	return (struct build_id){ 0 };
}

bool build_id__equal(const struct build_id *a, const struct build_id *b)
{
	for (size_t i = 0; i < BUILD_ID_MAX; i++)
		if ((i < a->size ? a->bytes[i] : 0) != (i < b->size ? b->bytes[i] : 0))
			return false;
	return true;
}

struct build_id_text build_id__text(const struct build_id *id)
{
	struct build_id_text text = { "none" };

	for (size_t i = 0; i < MIN(id->size, BUILD_ID_MAX); i++)
		snprintf(&text.hex[2 * i], sizeof("ff"), "%02x", id->bytes[i]);
	return text;
}
