// SPDX-License-Identifier: GPL-2.0-only
/* Which thread an Intel PT trace of one CPU is in: the context switches of the sideband. */
#ifdef HAVE_LIBIPT_SUPPORT

#include "util/trace/pt.h"

void pt_decoder__note_sideband(struct trace_stream *stream, const struct sideband *record)
{
	struct pt_decoder *decoder = stream->decoder;
	struct thread_switch next = { .time = record->time };

	stream->waits_until = 0;
	if (stream->cpu < 0 || stream->cpu != record->cpu || stream->has_ended ||
	    !sideband__next_thread(record, &next.pid, &next.tid))
		return;
	if (next.tid !=
	    (decoder->switches.len ? vec__last(&decoder->switches)->tid : stream->code.thread->tid))
		vec__push(&decoder->switches, next);
}

bool pt_decoder__wait_for_sideband(struct pt_decoder *decoder)
{
	struct trace_stream *stream = decoder->stream;
	u64 saved_at = time_conversion__to_time(&decoder->clock, decoder->input.reference);

	if (saved_at > stream->trace->now)
		stream->waits_until = saved_at;
	return stream->waits_until;
}

static void take_switch(struct pt_decoder *decoder)
{
	const struct thread_switch *next = &decoder->switches.items[decoder->next_switch++];

	trace_stream__set_thread(decoder->stream, next->pid, next->tid);
	if (decoder->next_switch == decoder->switches.len)
		decoder->next_switch = decoder->switches.len = 0;
	if (decoder->state == PT_LOST)
		decoder->nr_returns = 0;
}

static void seek_switch_ip(struct pt_decoder *decoder)
{
	struct place place =
		thread__place(decoder->stream->code.thread, CPUMODE_KERNEL, decoder->ip);

	if (!place.dso || place.dso->kind != DSO_KERNEL)
		return;

	struct location here = place__locate(place);
	const struct symbol *symbol =
		here.object ? object__find_named(here.object, "__switch_to") : NULL;

	decoder->sought_switch_ip = true;
	if (symbol)
		decoder->switch_ip = decoder->ip - here.address + symbol->address;
}

/*
 * Timestamps are too coarse to say on which side of a context switch a kernel instruction is, and
 * one call given to the wrong thread spoils two stacks. So in the kernel the thread changes where
 * the trace enters __switch_to, and the records say only which thread is next.
 */
bool pt_decoder__follow_switches(struct pt_decoder *decoder)
{
	struct trace_stream *stream = decoder->stream;
	bool in_kernel = decoder->state == PT_RUNNING && is_kernel_address(decoder->ip);

	if (in_kernel && !decoder->sought_switch_ip && stream->cpu >= 0)
		seek_switch_ip(decoder);
	if (decoder->is_at_switch) {
		if (decoder->switches.len)
			take_switch(decoder);
		else if (pt_decoder__wait_for_sideband(decoder))
			return false;
		decoder->is_at_switch = false;
	}
	while (decoder->switches.len && !(in_kernel && decoder->switch_ip) &&
	       decoder->switches.items[decoder->next_switch].time <= stream->time)
		take_switch(decoder);
	return true;
}

#endif
