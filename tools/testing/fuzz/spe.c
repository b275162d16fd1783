// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as Arm SPE packets. The first four identify the core. */
#include <assert.h>

#include "util/recording/data-source.h"
#include "util/recording/spe-packet.h"

static void describe(const struct spe_operation *operation, u64 midr)
{
	u64 data_src = spe_operation__data_source(operation, midr);
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	assert(operation->has_pc && operation->class < NR_SPE_CLASSES);
	assert(data_source__is_store(data_src) == operation->is_store);
	assert(data_source__is_load(data_src) != operation->is_store);
	data_source__add_all(data_src, &text);
	/* An address is any 64 bits, so it also serves as any data_src. */
	data_source__add_all(operation->address, &text);
	for (int breakdown = 0; breakdown < NR_BREAKDOWNS; breakdown++)
		assert(breakdown__text(breakdown)
			       ->columns[data_source__column(operation->address, breakdown)]);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct cursor buffer = cursor__over(data, size, false);
	u32 midr = cursor__u32(&buffer);

	while (cursor__left(&buffer)) {
		size_t left = cursor__left(&buffer);
		struct spe_operation operation;

		if (spe_operation__read(&operation, &buffer) == SPE_OPERATION)
			describe(&operation, midr);
		assert(cursor__left(&buffer) < left);
	}
	return 0;
}
