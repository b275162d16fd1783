// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/recording/session.h"
#include "util/object/in-use.h"
#include "util/recording/spe.h"

struct recording *recording__open(const char *path, const struct recording_options *options,
				  struct error *error)
{
	struct recording *recording = xcalloc(1, sizeof(*recording));

	recording->path =
		strcmp(path, "-") ? recording__keep_name(recording, path) : "standard input";
	recording->owned_pipe = -1;
	recording->aux.built_in = &arm_spe_decoder;
	recording->error = error;
	recording->machine.dsos.facts = &recording->facts;
	recording->machine.dsos.first_sample_time = &recording->counts.first_time;
	recording->machine.dsos.search = options->search;
	if (object_search__check(&options->search, error) ||
	    recording__open_input(recording, path, options->force, error)) {
		recording__close(recording);
		return NULL;
	}
	if (!recording->facts.recorded_at)
		recording->facts.recorded_at = recording->facts.modified_at;
	recording__describe_events(recording);
	return recording;
}

void recording__close(struct recording *recording)
{
	if (!recording)
		return;
	aux_session__deinit(&recording->aux);
	unwinder__deinit(&recording->unwinder);
	chain_repairer__deinit(&recording->repairer);
	u64map__deinit(&recording->deferred_chains);
	u64map__deinit(&recording->counter_values);
	free(recording->arrays);
	run_queue__deinit(&recording->samples);
	run_queue__deinit(&recording->sideband);
	if (recording->owned_pipe >= 0)
		close(recording->owned_pipe);
	vec__for_each(source, &recording->sources)
		source__deinit(source);
	vec__deinit(&recording->sources);
	storage__deinit(&recording->storage);
	tracepoints__deinit(&recording->tracepoints);
	machine__deinit(&recording->machine);
	event_table__deinit(&recording->events);
	strpool__deinit(&recording->warnings);
	arena__deinit(&recording->arena);
	free(recording);
}

const char *recording__default_path(void)
{
	struct stat status;

	return !fstat(STDIN_FILENO, &status) && S_ISFIFO(status.st_mode) ? "-" : "perf.data";
}

static int read_everything(struct recording *recording)
{
	const struct aux_session *aux = &recording->aux;

	vec__for_each(source, &recording->sources) {
		if (recording__scan(recording, source))
			return -1;
	}
	if (recording__flush(recording, UINT64_MAX) || recording__flush_tally(recording))
		return -1;
	return aux->decoder ? aux->decoder->advance(aux->state, UINT64_MAX, recording->error) : 0;
}

int recording__read(struct recording *recording, const struct read_options *options,
		    struct error *error)
{
	int result;

	if (recording->arrays)
		return error__set(error, "%s: it can be read only once.", recording->path);
	recording->arrays = xmalloc(sizeof(*recording->arrays));
	recording->options = options;
	recording->arch = arch__for_uname(recording->facts.arch);
	recording->error = error;
	sample_tally__init(&recording->tally, &recording->events, recording->facts.big_endian,
			   options->may_use_thread);
	result = read_everything(recording);
	sample_tally__deinit(&recording->tally);
	aux_session__deinit(&recording->aux);
	storage__give_pages_back(&recording->storage);
	if (recording->storage.has_changed)
		return error__set(
			error,
			"%s: it was cut short or overwritten while it was being read. Let `perf record` finish, and read it again.",
			recording->path);
	if (result)
		return -1;
	recording__warn_of_losses(recording);
	if (recording->tracepoints.nr_damaged)
		return error__set(
			error,
			"%s: the fields of %" PRIu64
			" tracepoint sample%s cannot be printed, since the sample or its format is damaged. Copy the file again, or leave them out with -F -trace.",
			recording->path, recording->tracepoints.nr_damaged,
			recording->tracepoints.nr_damaged > 1 ? "s" : "");
	return 0;
}

const char *recording__path(const struct recording *recording)
{
	return recording->path;
}

const struct recording_facts *recording__facts(const struct recording *recording)
{
	return &recording->facts;
}

const struct recording_counts *recording__counts(const struct recording *recording)
{
	return &recording->counts;
}

struct recording_warnings recording__warnings(const struct recording *recording)
{
	return (struct recording_warnings){ recording->warnings.strings.items,
					    recording->warnings.strings.len };
}

size_t recording__nr_events(const struct recording *recording)
{
	return recording->events.events.len;
}

const struct event *recording__event(const struct recording *recording, size_t index)
{
	return &recording->events.events.items[index]->event;
}

int recording__check_files(const struct recording *recording, struct error *error)
{
	vec__for_each(entry, &recording->machine.dsos.dsos) {
		const char *change = (*entry)->object ? object__change((*entry)->object) : NULL;

		if (change)
			return error__set(error, "%s", change);
	}
	return 0;
}

size_t recording__nr_dsos(const struct recording *recording)
{
	return recording->machine.dsos.dsos.len;
}

struct dso *recording__dso(const struct recording *recording, size_t index)
{
	return &recording->machine.dsos.dsos.items[index]->dso;
}
