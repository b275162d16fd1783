// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/query.h"

#include "util/recording/registers.h"

/* Under leader sampling, members are only read when the leader takes its sample. */
static const struct event *event__sampler(const struct event *event)
{
	const struct event *leader = event->leader;

	return event__has(leader, PERF_SAMPLE_READ) && !event->attr.sample_period ? leader : event;
}

enum sample_skid sample__skid(const struct sample *sample, const struct object *object,
			      enum skid_choice choice)
{
	static const struct perf_event_attr imprecise = { .type = PERF_TYPE_HARDWARE };
	const struct event *event;

	if (sample->exact_ip || sample->event->is_synthesized)
		return SKID_NONE;
	event = event__sampler(sample->event);
	if (!event->uses_pebs && !event->uses_ibs)
		return skid__of_event(&event->attr, event->pmu, object, choice);
	/* Both flag each sample that names its own instruction. Any other is as late as a timer's.
	 */
	return skid__of_event(&imprecise, NULL, object, choice);
}

/* From a call instruction to its return address. */
static bool step_over_call(struct place *place, u64 *address)
{
	struct location call = place__locate(*place);
	struct insn insn;

	if (!object__decode(call.object, call.address, &insn))
		return false;
	place->offset += insn.length;
	*address += insn.length;
	return insn.class == INSN_CALL;
}

/* The functions whose callers matter are leaves or have just been entered, so it is still live. */
static bool read_link_register(const struct sample *sample, u64 *return_address)
{
	struct object *object = sample->place.dso ? dso__object(sample->place.dso) : NULL;
	const struct arch *arch = object ? object__traits(object)->arch : NULL;

	if (!arch || arch->link_register == REG_NONE ||
	    !sample_regs__get(sample__regs_of(sample, sample->cpumode), arch->sampled->link,
			      return_address))
		return false;
	*return_address = arch__strip_signature(arch, *return_address);
	return true;
}

bool sample__caller(const struct sample *sample, struct place *caller, u64 *return_address)
{
	struct frame_walk walk = sample__frames(sample);
	struct frame frame;

	if (!sample->nr_callchain && read_link_register(sample, return_address)) {
		*caller = thread__place(sample->thread, sample->cpumode, *return_address);
		return caller->dso;
	}
	if (sample->chain_kind == CHAIN_OF_BRANCHES)
		return false;
	/* A chain that starts elsewhere, as one of user frames only does, skips unknown calls. */
	if (!frame_walk__next(&walk, &frame) || frame.cpumode != sample->cpumode ||
	    !frame_walk__next(&walk, &frame) || frame.cpumode != sample->cpumode)
		return false;
	*caller = thread__place(sample->thread, frame.cpumode, frame.address);
	*return_address = frame.address;
	if (caller->dso && sample->chain_kind == CHAIN_OF_CALLS && frame.cpumode == CPUMODE_USER)
		return step_over_call(caller, return_address);
	return caller->dso;
}

const struct sample *sample__compute_address(const struct sample *sample,
					     struct address_finder **finder,
					     enum skid_choice choice)
{
	const struct event *sampler;

	if (!(sample->user_regs.abi | sample->interrupt_regs.abi) || sample->addr ||
	    !sample->place.dso)
		return sample;
	sampler = event__sampler(sample->event);
	if (!event__has_computed_addresses(sampler) || (sample->exact_ip && !sampler->uses_pebs))
		return sample;
	*finder = *finder ?: address_finder__create();
	return address_finder__amend(*finder, sample, sampler,
				     sample__skid(sample, dso__object(sample->place.dso), choice) !=
					     SKID_NONE);
}

size_t sample__callers(const struct sample *sample, struct place *callers, size_t limit)
{
	struct frame_walk walk = sample__frames(sample);
	struct frame frame;
	size_t count = 1;

	/* Without a chain, the link register is the caller's only in a leaf. */
	if (!sample->nr_callchain || !sample__caller(sample, callers, &frame.address))
		return 0;
	frame_walk__next(&walk, &frame);
	frame_walk__next(&walk, &frame);
	while (count < limit && frame_walk__next(&walk, &frame) &&
	       frame.cpumode == sample->cpumode) {
		callers[count] = thread__place(sample->thread, frame.cpumode, frame.address);
		if (!callers[count].dso ||
		    (sample->chain_kind == CHAIN_OF_CALLS && frame.cpumode == CPUMODE_USER &&
		     !step_over_call(&callers[count], &frame.address)))
			break;
		count++;
	}
	return count;
}

bool sample__may_skip_caller(const struct sample *sample)
{
	struct object *object = sample->place.dso ? dso__object(sample->place.dso) : NULL;
	const struct arch *arch = object ? object__traits(object)->arch : NULL;

	return sample->nr_callchain && sample->chain_kind == CHAIN_OF_RETURN_ADDRESSES &&
	       !sample->event->is_synthesized &&
	       !(sample->user_stack_size && sample->cpumode == CPUMODE_USER) &&
	       (!arch || arch->link_register == REG_NONE);
}

u64 sample__data_address(const struct sample *sample)
{
	/* Where IBS lost the instruction's address, the sample has that of a later one. */
	if (sample->flags & SAMPLE_BRANCH || (sample->event->uses_ibs && !sample->exact_ip) ||
	    (sample->event->has_stray_addresses && !sample->addr_is_computed))
		return 0;
	if (!sample->addr && attr__is_watchpoint(&sample->event->attr))
		return sample->event->attr.bp_addr;
	return sample->addr;
}

bool sample__static_data(const struct sample *sample, struct place *data)
{
	u64 address = sample__data_address(sample);

	if (!address)
		return false;
	*data = thread__place_data(sample->thread, address);
	return data->dso && data->dso->kind != DSO_JIT && data->dso->kind != DSO_MEMORY;
}

static struct object_address location__address(struct location location)
{
	return (struct object_address){ location.object, location.address };
}

struct type_query sample__type_query(const struct sample *sample, enum skid_choice choice)
{
	struct location code = place__locate(sample->place);
	struct type_query query = {
		.code = location__address(code),
		.skid = sample__skid(sample, code.object, choice),
	};
	struct place place;
	u64 return_address;

	query.may_skip_caller = sample__may_skip_caller(sample);
	if (type_query__uses_caller(code.object, code.symbol, code.address, query.skid) &&
	    sample__caller(sample, &place, &return_address))
		query.caller = location__address(place__locate(place));
	if (sample__static_data(sample, &place))
		query.data = location__address(place__locate_data(place));
	return query;
}
