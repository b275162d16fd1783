// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/printable.h"
#include "util/recording/session.h"

const char *recording__keep_name(struct recording *recording, const char *text)
{
	return printable(&recording->arena, arena__strdup(&recording->arena, text));
}

struct recording *recording__open(const char *path, const struct recording_options *options,
				  struct error *error)
{
	struct recording *recording = xcalloc(1, sizeof(*recording));

	recording->path =
		strcmp(path, "-") ? recording__keep_name(recording, path) : "standard input";
	recording->owned_pipe = -1;
	recording->error = error;
	recording->machine.dsos.facts = &recording->facts;
	recording->machine.dsos.search = options->search;
	if (recording__open_input(recording, path, options->force, error)) {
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

void recording__warn(struct recording *recording, const char *format, ...)
{
	char text[sizeof(((struct error *)NULL)->message)];
	char *warning __autofree = NULL;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	warning = xasprintf("%s: %s", recording->path, text);
	strpool__intern(&recording->warnings, warning);
}

/* "it", or one file of a directory. */
static const char *subject(const struct recording *recording, const struct source *source)
{
	return recording->facts.is_directory ? basename(source->name) : "it";
}

#define WITHOUT_FEATURES "so build ids and event names may be missing"

static void warn_of_missing_end(struct recording *recording, const struct source *source)
{
	const struct source *unpacked = source->unpacked;
	bool has_header = source == recording->sources.items && !recording->facts.is_pipe;
	bool ends_in_record = source__left(source) ||
			      (unpacked && source__left(unpacked) && !source->is_abandoned);

	if (has_header && recording->mishaps.is_unfinished)
		recording__warn(
			recording,
			"it is unfinished: `perf record` was killed, ran out of disk space or is still running. Every whole sample was read, but the closing sections were never written, " WITHOUT_FEATURES
			". Stop perf with Ctrl-C or SIGTERM to get a whole file.");
	else if (has_header && source->missing_bytes)
		recording__warn(
			recording,
			"it is cut short: the last %" PRIu64 " of %" PRIu64
			" bytes of records are missing. Every whole sample before them was read, but the closing sections are lost, " WITHOUT_FEATURES
			". Copy the file again.",
			source->missing_bytes, recording->facts.data_size);
	else if ((ends_in_record || source->missing_bytes) && !recording->mishaps.is_unfinished)
		recording__warn(
			recording,
			"%s is cut short in the middle of a record, at offset %#" PRIx64
			". Every whole sample before that was read. Copy it again, or record again.",
			subject(recording, source), source->offset);
}

static void warn_of_damage(struct recording *recording, const struct source *source)
{
	if (source->is_abandoned)
		recording__warn(
			recording,
			"%s has damaged compressed data, and the samples from there on are lost. Copy it again, or record again.",
			subject(recording, source));
	else if (source->damaged_bytes)
		recording__warn(
			recording,
			"%s is damaged: %" PRIu64 " bytes, the first at offset %#" PRIx64
			", hold no valid record and were skipped. Copy it again, or record again.",
			subject(recording, source), source->damaged_bytes, source->first_damage);
	else if (source->unpacked && source->unpacked->damaged_bytes)
		recording__warn(
			recording,
			"%s is damaged: %" PRIu64
			" bytes of its decompressed data hold no valid record and were skipped. Copy it again, or record again.",
			subject(recording, source), source->unpacked->damaged_bytes);
}

/* Nothing gives the sizes of a directory's files, so one cut between records looks whole. */
static void warn_of_missing_times(struct recording *recording)
{
	const struct recording_facts *facts = &recording->facts;
	const struct recording_counts *counts = &recording->counts;

	if (facts->is_directory && facts->first_sample_time && !recording->warnings.strings.len &&
	    (counts->first_time > facts->first_sample_time ||
	     counts->last_time < facts->last_sample_time))
		recording__warn(
			recording,
			"its header tells of samples that are in none of its files, so one of them is cut short. Copy the whole directory again.");
}

static void warn_of_skipped_records(struct recording *recording)
{
	u64 broken = recording->counts.broken_records + recording->mishaps.orphan_samples;

	if (recording->mishaps.lost_features)
		recording__warn(
			recording,
			"the sections that describe it are cut short or damaged, " WITHOUT_FEATURES
			". This costs no samples. Copy the file again.");
	if (broken)
		recording__warn(recording,
				"%" PRIu64
				" malformed record%s skipped. Copy it again, or record again.",
				broken, broken > 1 ? "s were" : " was");
	if (recording->counts.unknown_records)
		recording__warn(
			recording,
			"%" PRIu64
			" record%s of an unknown kind skipped. A newer perf may have written it.",
			recording->counts.unknown_records,
			recording->counts.unknown_records > 1 ? "s" : "");
	if (recording->mishaps.late_records)
		recording__warn(
			recording,
			"%" PRIu64
			" mappings were recorded out of order, so a few samples may lack their object.",
			recording->mishaps.late_records);
}

static void warn_of_overload(struct recording *recording)
{
	const struct recording_counts *counts = &recording->counts;
	/* The counters' totals are of the same losses that LOST records tell of. */
	u64 counted = recording->mishaps.counted_lost;
	u64 lost = counts->lost_samples - counted + MAX(counted, counts->lost_records);

	if (lost)
		recording__warn(
			recording,
			"%" PRIu64
			" samples (%.2f%%) were lost while recording. Record with a larger buffer (-m) or a lower frequency (-F).",
			lost, 100.0 * (double)lost / ((double)lost + (double)counts->samples));
	if (counts->records[PERF_RECORD_THROTTLE])
		recording__warn(
			recording,
			"the kernel throttled sampling %" PRIu64
			" times, so busy stretches have too few samples. Record with a lower frequency (-F).",
			counts->records[PERF_RECORD_THROTTLE]);
	if (recording->mishaps.truncated_aux)
		recording__warn(
			recording,
			"the AUX buffer overflowed %" PRIu64
			" times, so the trace has gaps. Record with a larger one (-m ,SIZE).",
			recording->mishaps.truncated_aux);
}

static int read_everything(struct recording *recording)
{
	const struct aux_session *aux = &recording->aux;

	vec__for_each(source, &recording->sources) {
		if (recording__scan(recording, source))
			return -1;
	}
	if (recording__flush(recording, UINT64_MAX))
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
	recording->error = error;
	result = read_everything(recording);
	aux_session__deinit(&recording->aux);
	storage__give_pages_back(&recording->storage);
	if (result)
		return -1;
	vec__for_each(source, &recording->sources) {
		warn_of_missing_end(recording, source);
		warn_of_damage(recording, source);
	}
	warn_of_missing_times(recording);
	warn_of_skipped_records(recording);
	warn_of_overload(recording);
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

size_t recording__nr_dsos(const struct recording *recording)
{
	return recording->machine.dsos.dsos.len;
}

struct dso *recording__dso(const struct recording *recording, size_t index)
{
	return &recording->machine.dsos.dsos.items[index]->dso;
}
