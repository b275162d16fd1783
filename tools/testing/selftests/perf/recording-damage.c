// SPDX-License-Identifier: GPL-2.0-only
/* Any prefix or flipped bit of a recording is read without a crash or a hang. */
#include "unit-test.h"

#include <fcntl.h>

#include "lib/alloc.h"
#include "lib/hash.h"
#include "util/recording/recording.h"

#define DAMAGED "damaged.data"
#define MAX_SIZE 16384
#define NR_SAMPLES 12
#define NR_FLIPS 1500
#define TIMEOUT_SECONDS 300

struct outcome {
	bool failed;
	u64 nr_samples;
	size_t nr_warnings;
	struct error error;
};

static int touch_sample(void *context, const struct sample *sample)
{
	struct frame_walk walk = sample__frames(sample);
	struct frame frame;

	while (frame_walk__next(&walk, &frame))
		thread__place(sample->thread, frame.cpumode, frame.address);
	++*(u64 *)context;
	return 0;
}

static struct outcome read_bytes(int fd, const u8 *bytes, size_t size, enum sample_order order)
{
	struct outcome outcome = { .failed = true };
	struct read_options options = { .order = order,
					.context = &outcome.nr_samples,
					.sample = touch_sample };
	struct recording *recording;

	if (pwrite(fd, bytes, size, 0) != (ssize_t)size || ftruncate(fd, (off_t)size))
		abort();
	recording = recording__open(DAMAGED, &(struct recording_options){ 0 }, &outcome.error);
	if (recording) {
		outcome.failed = recording__read(recording, &options, &outcome.error);
		outcome.nr_warnings = recording__warnings(recording).len;
	}
	recording__close(recording);
	return outcome;
}

FIXTURE(damage)
{
	u8 bytes[MAX_SIZE];
	size_t size;
	int fd;
};

FIXTURE_VARIANT(damage)
{
	const char *options;
	bool is_pipe; /* which has no size, so it can end unnoticed between records */
};

FIXTURE_VARIANT_ADD(damage, file){ "--memory pebs", false };
FIXTURE_VARIANT_ADD(damage, pipe){ "--form pipe -e cycles -e page-faults --group", true };
FIXTURE_VARIANT_ADD(damage, compressed){ "--compress 2", false };
FIXTURE_VARIANT_ADD(damage, spe){ "--memory spe", false };

FIXTURE_SETUP(damage)
{
	char *command __autofree =
		xasprintf("\"$ROOT\"/scripts/make-recording " DAMAGED " \"$WORKLOADS\"/datatype %s "
			  "main+0,count=%d,callers=main+4 main+4,count=%d,cpu=1,tid=7",
			  variant->options, NR_SAMPLES / 2, NR_SAMPLES / 2);

	ASSERT_EQ(0, system(command)); /* NOLINT(cert-env33-c): the command is our own */
	self->fd = open(DAMAGED, O_RDWR);
	self->size = read(self->fd, self->bytes, sizeof(self->bytes));
	ASSERT_LT(self->size, sizeof(self->bytes));
}

FIXTURE_TEARDOWN(damage)
{
	close(self->fd);
}

TEST_F_TIMEOUT(damage, every_prefix, TIMEOUT_SECONDS)
{
	u64 nr_samples = 0;

	for (size_t size = 0; size <= self->size; size++) {
		struct outcome outcome = read_bytes(self->fd, self->bytes, size, ORDER_TIME);

		/* More bytes never give fewer samples, and a loss is never silent. */
		ASSERT_GE(outcome.nr_samples, nr_samples) TH_LOG("at %zu bytes", size);
		nr_samples = outcome.nr_samples;
		ASSERT_TRUE(!outcome.failed || strstr(outcome.error.message, DAMAGED))
		TH_LOG("%s", outcome.error.message);
		ASSERT_TRUE(outcome.failed || outcome.nr_warnings || !nr_samples ||
			    size == self->size || variant->is_pipe)
		TH_LOG("at %zu bytes", size);
	}
	EXPECT_EQ(NR_SAMPLES, nr_samples);
}

TEST_F_TIMEOUT(damage, flipped_bits, TIMEOUT_SECONDS)
{
	size_t nr_nearly_whole = 0;

	for (u64 seed = 0; seed < NR_FLIPS; seed++) {
		u64 random = hash__add(1, seed);
		u8 *byte = &self->bytes[(random >> 16) % self->size], was = *byte;
		struct outcome outcome;

		*byte ^= seed % 2 ? UINT8_MAX : BIT(random % 8);
		outcome = read_bytes(self->fd, self->bytes, self->size,
				     seed % 3 ? ORDER_SIDEBAND : ORDER_TIME);
		*byte = was;
		ASSERT_TRUE(!outcome.failed || strstr(outcome.error.message, DAMAGED))
		TH_LOG("%s", outcome.error.message);
		nr_nearly_whole += outcome.nr_samples + 1 >= NR_SAMPLES;
	}
	EXPECT_GT(nr_nearly_whole, NR_FLIPS * 3 / 4);
}

TEST_HARNESS_MAIN
