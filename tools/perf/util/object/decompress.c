// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/decompress.h"

#include <dlfcn.h>
#include <libdeflate.h>
#include <lzma.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "lib/alloc.h"
#include "lib/cursor.h"
#include "util/limits.h"

/* A file seldom unpacks to more than this many times its size. */
#define USUAL_RATIO 16ULL
#define LZ4_BLOCK_SIZE (8 << 20)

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
	size_t frame = ZSTD_findFrameCompressedSize(from->bytes, from->size);
	bool has_trailer = !ZSTD_isError(frame) && from->size - frame <= sizeof(u32);

	*size = ZSTD_decompress(to, *size, from->bytes, has_trailer ? frame : from->size);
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

/* After the magic number come blocks, each with its size before it. Loaded only now, as it is rare.
 */
static enum unpack_result unpack_lz4(const struct packed *from, u8 *to, size_t *size)
{
	void *library = dlopen("liblz4.so.1", RTLD_LAZY | RTLD_NODELETE);
	int (*unpack_block)(const void *from, void *to, int size, int room) =
		library ? dlsym(library, "LZ4_decompress_safe") : NULL;
	struct cursor blocks = cursor__over(from->bytes, from->size, false);
	size_t room = *size;

	if (!unpack_block)
		return NO_LIBRARY;
	dlclose(library);
	cursor__u32(&blocks);
	for (*size = 0; cursor__left(&blocks) > sizeof(u32);) {
		u32 length = cursor__u32(&blocks);
		const void *block = cursor__take(&blocks, length);
		int filled;

		if (room - *size < LZ4_BLOCK_SIZE)
			return TOO_LARGE;
		filled = block ? unpack_block(block, to + *size, (int)length, LZ4_BLOCK_SIZE) : -1;
		if (filled < 0)
			return CORRUPT;
		*size += filled;
	}
	return UNPACKED;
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
	case PACKING_LZ4:
		return unpack_lz4(from, to, size);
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
		[PACKING_LZ4] = "\x02\x21\x4c\x18",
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
	struct packed from = { .packing = packing_of_file(bytes, size),
			       .bytes = bytes,
			       .size = size };
	u64 limit = decompress__limit(size), room = MAX(size * USUAL_RATIO, ALWAYS_UNPACKED_SIZE);
	enum unpack_result outcome = TOO_LARGE;

	/* Only pages that get filled take memory, but a small machine refuses the whole limit. */
	for (bool is_last = false; outcome == TOO_LARGE && !is_last; room *= 4) {
		u8 *to = decompress__allocate(*unpacked_size = MIN(room, limit), error);

		if (!to)
			return NULL;
		is_last = room >= limit;
		outcome = decompress(&from, to, unpacked_size);
		if (outcome == UNPACKED)
			return xreallocarray(to, MAX(*unpacked_size, 1), 1);
		free(to);
	}
	if (outcome == TOO_LARGE)
		decompress__refuse(size, error);
	else if (outcome == NO_LIBRARY)
		error__format(error, "unpacking it needs liblz4.so.1 (Debian: liblz4-1)");
	else
		error__format(error, "its compressed data is truncated or damaged");
	return NULL;
}
