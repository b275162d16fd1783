// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/decompress.h"

#include <libdeflate.h>
#include <lzma.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "lib/alloc.h"
#include "util/limits.h"

u64 decompress__limit(u64 file_size)
{
	return MIN(MAX(file_size * MAX_UNPACK_RATIO, ALWAYS_UNPACKED_SIZE),
		   MIN(MAX_UNPACKED_SIZE, SIZE_MAX));
}

int decompress__refuse(u64 file_size, struct error *error)
{
	return error__set(error, "it would unpack to more than %llu MiB, the limit for its size",
			  (unsigned long long)(decompress__limit(file_size) >> 20));
}

/* Each of these takes the room at `to` in `*size`, and leaves there how much it filled. */
static enum unpack_result unpack_deflate(const struct packed *from, u8 *to, size_t *size)
{
	struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
	enum libdeflate_result result;

	if (!state)
		return TOO_LARGE;
	if (from->packing == PACKING_GZIP)
		result =
			libdeflate_gzip_decompress(state, from->bytes, from->size, to, *size, size);
	else
		result =
			libdeflate_zlib_decompress(state, from->bytes, from->size, to, *size, size);
	libdeflate_free_decompressor(state);
	if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
		return TOO_LARGE;
	return result == LIBDEFLATE_SUCCESS ? UNPACKED : CORRUPT;
}

static enum unpack_result unpack_zstd(const struct packed *from, u8 *to, size_t *size)
{
	*size = ZSTD_decompress(to, *size, from->bytes, from->size);
	if (ZSTD_getErrorCode(*size) == ZSTD_error_dstSize_tooSmall)
		return TOO_LARGE;
	return ZSTD_isError(*size) ? CORRUPT : UNPACKED;
}

static enum unpack_result unpack_xz(const struct packed *from, u8 *to, size_t *size)
{
	size_t consumed = 0, room = *size;
	u64 memory_limit = MAX_XZ_DICTIONARY;
	lzma_ret result;

	*size = 0;
	result = lzma_stream_buffer_decode(&memory_limit, 0, NULL, from->bytes, &consumed,
					   from->size, to, size, room);
	if (result == LZMA_BUF_ERROR || result == LZMA_MEMLIMIT_ERROR)
		return TOO_LARGE;
	return result == LZMA_OK ? UNPACKED : CORRUPT;
}

enum unpack_result decompress(const struct packed *from, u8 *to, size_t *size)
{
	switch (from->packing) {
	case PACKING_ZLIB:
	case PACKING_GZIP:
		return unpack_deflate(from, to, size);
	case PACKING_ZSTD:
		return unpack_zstd(from, to, size);
	case PACKING_XZ:
		return unpack_xz(from, to, size);
	default:
		memcpy(to, from->bytes, from->size);
		return UNPACKED;
	}
}

static enum packing packing_of_file(const u8 *bytes, size_t size)
{
	static const char *const magic_numbers[] = {
		[PACKING_GZIP] = "\x1f\x8b",
		[PACKING_ZSTD] = "\x28\xb5\x2f\xfd",
		[PACKING_XZ] = "\3757zXZ",
	};

	for (size_t packing = 0; packing < ARRAY_SIZE(magic_numbers); packing++) {
		const char *magic = magic_numbers[packing];

		if (magic && size > strlen(magic) && !memcmp(bytes, magic, strlen(magic)))
			return packing;
	}
	return PACKING_NONE;
}

bool decompress__recognises(const u8 *bytes, size_t size)
{
	return packing_of_file(bytes, size) != PACKING_NONE;
}

u8 *decompress__allocate(size_t size, struct error *error)
{
	u8 *bytes = calloc(1, size);

	if (!bytes)
		error__format(error, "there is not enough memory to unpack it");
	return bytes;
}

u8 *decompress__file(const u8 *bytes, size_t size, size_t *unpacked_size, struct error *error)
{
	struct packed from = { packing_of_file(bytes, size), bytes, size, decompress__limit(size) };
	/* Only the pages that get filled take memory. */
	u8 *to = decompress__allocate(from.unpacked_size, error);
	enum unpack_result outcome;

	if (!to)
		return NULL;
	*unpacked_size = from.unpacked_size;
	outcome = decompress(&from, to, unpacked_size);
	if (outcome == UNPACKED)
		return xreallocarray(to, MAX(*unpacked_size, 1), 1);
	if (outcome == TOO_LARGE)
		decompress__refuse(size, error);
	else
		error__format(error, "its compressed data is truncated or damaged");
	free(to);
	return NULL;
}
