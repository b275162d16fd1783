// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as a perf.data file, read and printed. No file that it names is opened. */
#include <assert.h>
#include <pthread.h>
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cmd/script-fields.h"
#include "ui/script/line.h"
#include "ui/stdio/recording-summary.h"

#define FIELDS_THAT_OPEN_NOTHING                                                                   \
	"comm,pid,tid,cpu,misc,time,period,event,trace,data_src,weight,ip,dso,iregs,uregs,brstack"
#define MAX_PRINTED 2000

/* libtraceevent leaks a few bytes of a format that it cannot parse. */
const char *__lsan_default_suppressions(void)
{
	return "leak:libtraceevent.so";
}

/* A tracepoint's format is tried in a child, whose death is expected and is no finding. */
static void forget_fuzzer(void)
{
	__sanitizer_set_death_callback(NULL);
}

int LLVMFuzzerInitialize(int *argc __maybe_unused, char ***argv __maybe_unused)
{
	return pthread_atfork(NULL, NULL, forget_fuzzer);
}

static int print_sample(void *context, const struct sample *sample)
{
	struct script_line *line = context;

	assert(sample->thread && sample->event->index < recording__nr_events(line->recording));
	if (recording__counts(line->recording)->samples > MAX_PRINTED)
		return -1;
	script_line__begin(line, sample);
	script_line__format(line, NULL);
	assert(!memchr(line->text.items, '\033', line->text.len));
	return 0;
}

static void read_recording(struct recording *recording, enum sample_order order)
{
	struct script_style style = { .max_stack = 8 };
	struct script_line line __cleanup(script_line__deinit) = { .style = &style,
								   .recording = recording };
	struct read_options options = { .order = order, .context = &line, .sample = print_sample };
	FILE *out = fopen("/dev/null", "w");
	struct error error;

	field_choice__parse(&style.fields, FIELDS_THAT_OPEN_NOTHING, &error);
	recording__print_header(recording, out);
	if (!recording__read(recording, &options, &error))
		recording__print_stats(recording, false, out);
	fclose(out);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	int fd = memfd_create("perf.data", 0);
	char *path __autofree = xasprintf("/proc/self/fd/%d", fd);
	ssize_t written = write(fd, data, size);
	struct recording *recording;
	struct error error = { "" };

	assert(written == (ssize_t)size);
	recording = recording__open(path, &(struct recording_options){ 0 }, &error);
	assert(recording || error.message[0]);
	if (recording)
		read_recording(recording, size % 2 ? ORDER_TIME : ORDER_SIDEBAND);
	recording__close(recording);
	close(fd);
	return 0;
}
