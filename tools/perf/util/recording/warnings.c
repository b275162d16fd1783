// SPDX-License-Identifier: GPL-2.0-only
/* What was lost in recording or in reading, with each cause told once. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "util/recording/session.h"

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

	if (has_header && recording->problems.is_unfinished)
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
	else if ((ends_in_record || source->missing_bytes) && !recording->problems.is_unfinished)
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

/* "3 records were" or "1 record was", with the rest of the sentence. Nothing for none. */
static void warn_of_count(struct recording *recording, u64 count, const char *noun,
			  const char *rest)
{
	if (count)
		recording__warn(recording, "%" PRIu64 " %s%s %s", count, noun,
				count > 1 ? "s were" : " was", rest);
}

static void warn_of_skipped_records(struct recording *recording)
{
	const struct read_problems *problems = &recording->problems;

	if (problems->lost_features)
		recording__warn(
			recording,
			"the sections that describe it are cut short or damaged, " WITHOUT_FEATURES
			". This costs no samples. Copy the file again.");
	warn_of_count(recording, recording->counts.broken_records + problems->orphan_samples,
		      "malformed record", "skipped. Copy it again, or record again.");
	warn_of_count(recording, recording->counts.unknown_records, "record",
		      "of an unknown kind, and skipped. A newer perf may have written it.");
	warn_of_count(recording, problems->late_records, "mapping",
		      "recorded out of order, so a few samples may lack their object.");
}

static void warn_of_overload(struct recording *recording)
{
	const struct recording_counts *counts = &recording->counts;
	/* The counters' totals are of the same losses that LOST records tell of. */
	u64 counted = recording->problems.counted_lost;
	u64 lost = counts->lost_samples - counted + MAX(counted, counts->lost_records);
	char *share __autofree = xasprintf(
		"lost while recording (%.2f%%). Record with a larger buffer (-m) or a lower frequency (-F).",
		100.0 * (double)lost / MAX((double)lost + (double)counts->samples, 1));

	warn_of_count(recording, lost, "sample", share);
	warn_of_count(
		recording, counts->records[PERF_RECORD_THROTTLE], "busy spell",
		"throttled by the kernel, which leaves too few samples there. Record with a lower frequency (-F).");
	warn_of_count(
		recording, recording->problems.truncated_aux, "gap",
		"left in the trace by a full AUX buffer. Record with a larger one (-m ,SIZE).");
}

void recording__warn_of_losses(struct recording *recording)
{
	vec__for_each(source, &recording->sources) {
		warn_of_missing_end(recording, source);
		warn_of_damage(recording, source);
	}
	warn_of_missing_times(recording);
	warn_of_skipped_records(recording);
	warn_of_overload(recording);
}
