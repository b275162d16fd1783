// SPDX-License-Identifier: GPL-2.0-only
#include "util/trace/trace.h"

#include "util/recording/format.h"
#include "util/trace/lbr.h"
#include "util/trace/stream.h"

/* Stands between the reader and its consumer. */
struct lbr_relay {
	const struct read_options *consumer;
	struct recording *recording;
	struct lbr_frames frames;
	bool saw_branches, saw_stitchable;
};

static int relay_sample(void *context, const struct sample *sample)
{
	struct lbr_relay *relay = context;

	/* A pipe tells this only on the way. */
	relay->frames.nr_registers = recording__facts(relay->recording)->max_branches;
	relay->saw_branches |= sample->nr_branches != 0;
	relay->saw_stitchable |= event__has_lbr_call_stacks(sample->event) &&
				 sample->branch_hw_index < relay->frames.nr_registers;
	return relay->consumer->sample(relay->consumer->context,
				       lbr_frames__amend(&relay->frames, sample));
}

static void relay_task_event(void *context, const struct task_event *event)
{
	const struct read_options *consumer = ((struct lbr_relay *)context)->consumer;

	consumer->task_event(consumer->context, event);
}

static int relay_wait(void *context, int fd)
{
	const struct read_options *consumer = ((struct lbr_relay *)context)->consumer;

	return consumer->wait(consumer->context, fd);
}

static void relay_progress(void *context, size_t done, size_t total)
{
	const struct read_options *consumer = ((struct lbr_relay *)context)->consumer;

	consumer->progress(consumer->context, done, total);
}

static bool may_have_lbr_call_stacks(const struct recording *recording)
{
	for (size_t i = 0; i < recording__nr_events(recording); i++) {
		if (event__has_lbr_call_stacks(recording__event(recording, i)))
			return true;
	}
	return recording__facts(recording)->is_pipe;
}

static bool has_trace(const struct recording *recording)
{
	return recording__counts(recording)->records[RECORD_AUXTRACE_INFO];
}

static bool has_spe(const struct recording *recording)
{
	for (size_t i = 0; i < recording__nr_events(recording); i++) {
		const char *pmu = recording__event(recording, i)->pmu;

		if (pmu && !strncmp(pmu, "arm_spe", strlen("arm_spe")))
			return true;
	}
	return false;
}

const char *trace__remedy_for_no_samples(const struct recording *recording)
{
	return has_trace(recording) ?
		       "--itrace=i1i samples every instruction of its trace that can be decoded" :
		       "record for longer, or at a higher rate (perf record -F)";
}

static int check_options_had_effect(const struct lbr_relay *relay,
				    const struct itrace_options *itrace, struct error *error)
{
	struct recording *recording = relay->recording;
	bool is_for_spe = *itrace->spe_letters;

	if (itrace->is_given && !has_trace(recording))
		recording__warn(
			recording,
			"it has no trace to decode; record one with -e intel_pt//u or -e cs_etm//u");
	if (itrace->is_given && has_spe(recording) != is_for_spe && has_trace(recording))
		recording__warn(
			recording,
			is_for_spe ?
				"the letters f, m, t, a and M of --itrace are for Arm SPE; in a branch trace, --itrace=i1i counts every access" :
				"Arm SPE gives one sample for each operation, unless --itrace chooses its loads and stores by f, m, t, a or M");
	if (itrace->stitch_lbr && !relay->saw_stitchable)
		recording__warn(
			recording,
			"--stitch-lbr has nothing to stitch; it needs `perf record --call-graph lbr` on a CPU that tells the LBR's depth and index");
	if (itrace->branch_history && !relay->saw_branches)
		return error__set(
			error,
			"%s has no branch stacks for --branch-history; record with `perf record -b`, or decode a trace with --itrace=il",
			recording__path(recording));
	return 0;
}

int trace__read_recording(struct recording *recording, const struct read_options *options,
			  const struct itrace_options *itrace, struct error *error)
{
	struct read_options own = *options;
	struct lbr_relay relay = {
		.consumer = options,
		.recording = recording,
		.frames = { .stitch = itrace->stitch_lbr,
			    .branch_history = itrace->branch_history },
	};
	int result;

	own.aux_decoders = trace_decoders;
	own.aux_options = itrace;
	own.spe_letters = itrace->spe_letters;
	if (itrace->stitch_lbr)
		own.order = ORDER_TIME;
	if (itrace->branch_history || may_have_lbr_call_stacks(recording)) {
		own.context = &relay;
		own.sample = relay_sample;
		own.progress = options->progress ? relay_progress : NULL;
		own.wait = options->wait ? relay_wait : NULL;
		own.task_event = options->task_event ? relay_task_event : NULL;
	}
	result = recording__read(recording, &own, error);
	lbr_frames__deinit(&relay.frames);
	return result ?: check_options_had_effect(&relay, itrace, error);
}
