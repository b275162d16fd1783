// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follow an Intel PT trace through the code, a block at a time.
 *
 * The trace holds only what the code cannot tell: a bit for each conditional branch (TNT), and the
 * target of each indirect one (TIP). So the walk reads the code up to the next branch, and asks
 * libipt's query decoder only then. For this code and the packets "TIP.PGE 10, TNT taken, TNT
 * taken, FUP 15, TIP 90":
 *
 *	10: call 20       direct: no packet is needed. Remember 15, and go to 20
 *	20: test; je 30   ask "taken?": yes, so go to 30
 *	30: ret           ask "taken?": yes, which for a return means "to the remembered address"
 *	15: add           the FUP and TIP are an interrupt before this instruction: go to 90
 *
 * libipt gives an event such as that interrupt as soon as the answer before it is read, which may
 * be many direct jumps ahead of the walk. So the event is held until the walk reaches its address,
 * and a block that holds that address is walked only so far. If the code needs a packet while an
 * event is held, the two disagree: the walk is lost until a packet gives an address.
 *
 * libipt's own walkers are not used: they cache only files that they open themselves, and have one
 * address space at a time.
 */
#ifdef HAVE_LIBIPT_SUPPORT

#include "util/trace/pt.h"

#define TSC_PACKET_BITS 56

static void set_time(struct pt_decoder *decoder, u64 tsc)
{
	struct trace_stream *stream = decoder->stream;
	u64 reference = decoder->input.reference;

	if (tsc == decoder->tsc || stream->trace->is_timeless)
		return;
	decoder->tsc = tsc;
	/* The packet lacks the counter's top bits: take the value nearest to the reference. */
	tsc = reference + sign_extend(tsc - reference, TSC_PACKET_BITS);

	u64 time = time_conversion__to_time(&decoder->clock, tsc);

	stream->time = MAX(stream->time, MIN(time, UINT64_MAX - 1));
}

static void read_time(struct pt_decoder *decoder)
{
	u64 tsc;

	if (!decoder->stream->trace->is_timeless &&
	    pt_qry_time(decoder->query, &tsc, NULL, NULL) >= 0)
		set_time(decoder, tsc);
}

static void go_to(struct pt_decoder *decoder, u64 ip)
{
	decoder->ip = ip;
	decoder->is_at_switch = ip == decoder->switch_ip && ip;
}

static void report_branch(struct pt_decoder *decoder, struct branch *branch)
{
	if (decoder->in_transaction)
		branch->flags |= SAMPLE_IN_TX;
	trace_stream__branch(decoder->stream, branch);
}

static void begin(struct pt_decoder *decoder, u64 ip)
{
	size_t available;

	/*
	 * While lost, do not begin in code that cannot be followed: that would only be one more
	 * error.
	 */
	if (decoder->state == PT_LOST && decoder->will_be_32_bit)
		return;
	if (decoder->state == PT_LOST &&
	    !code_reader__bytes(&decoder->stream->code, ip, &available)) {
		trace_stream__pass_missing_code(decoder->stream, ip);
		return;
	}
	decoder->state = PT_RUNNING;
	decoder->ip = ip;
	decoder->is_32_bit = decoder->will_be_32_bit;
	decoder->nr_untraced_jumps = 0;
	report_branch(decoder,
		      &(struct branch){ .to = ip, .flags = SAMPLE_BRANCH | SAMPLE_TRACE_BEGIN });
}

static void lose_track(struct pt_decoder *decoder, enum trace_error_code code)
{
	trace_stream__error(decoder->stream, code, decoder->ip);
	decoder->state = PT_LOST;
	decoder->is_at_switch = false;
	/*
	 * Unreadable kernel code returns from each call that it makes, so the user's return
	 * addresses stay good. After any other error they cannot be trusted.
	 */
	if (code != TRACE_ERROR_NO_CODE || !is_kernel_address(decoder->ip))
		decoder->nr_returns = 0;
}

static void close_window(struct pt_decoder *decoder)
{
	pt_qry_free_decoder(decoder->query);
	decoder->query = NULL;
	decoder->has_event = false;
	if (decoder->input.window_end == WINDOW_GOES_ON)
		return;
	if (decoder->input.window_end == WINDOW_TRUNCATED)
		lose_track(decoder, TRACE_ERROR_LOST);
	trace_stream__gap(decoder->stream);
	decoder->state = PT_DISABLED;
	decoder->nr_returns = 0;
}

/* Start again at the first PSB from `offset` on. Its events say whether and where tracing is on. */
static void synchronize(struct pt_decoder *decoder, size_t offset)
{
	u64 ip;

	decoder->has_event = false;
	for (;; offset++) {
		offset = pt_input__find_psb(&decoder->input, offset);
		if (offset == decoder->input.window_size) {
			close_window(decoder);
			return;
		}
		decoder->status = pt_qry_sync_set(decoder->query, &ip, offset);
		if (decoder->status >= 0)
			break;
		if (decoder->status != -pte_eos && decoder->state == PT_RUNNING)
			lose_track(decoder, TRACE_ERROR_BAD_PACKET);
	}
	decoder->synced_at = offset;
	read_time(decoder);
}

static void open_window(struct pt_decoder *decoder)
{
	struct pt_input *input = &decoder->input;

	if (pt_input__next_window(input, decoder->stream->trace->recording)) {
		decoder->config.begin = input->bytes.items;
		decoder->config.end = input->bytes.items + input->window_size;
		decoder->query = pt_qry_alloc_decoder(&decoder->config);
	}
	if (decoder->query) {
		synchronize(decoder, 0);
	} else {
		decoder->stream->has_ended = true;
		pt_input__deinit(input);
	}
}

/* Take a query's status. False if there was no answer, and the walk cannot go on from here. */
static bool answered(struct pt_decoder *decoder, int status)
{
	u64 offset = 0;

	if (status >= 0) {
		decoder->status = status;
		decoder->nr_untraced_jumps = 0;
		return true;
	}
	if (status == -pte_eos) {
		if (decoder->input.window_end == WINDOW_GOES_ON && decoder->state == PT_RUNNING)
			lose_track(decoder, TRACE_ERROR_BAD_PACKET);
		close_window(decoder);
	} else if (status == -pte_bad_query && decoder->state == PT_RUNNING) {
		lose_track(decoder, TRACE_ERROR_MISMATCH);
	} else {
		lose_track(decoder, TRACE_ERROR_BAD_PACKET);
		pt_qry_get_offset(decoder->query, &offset);
		synchronize(decoder, MAX(decoder->synced_at + PSB_SIZE, offset) - PSB_SIZE + 1);
	}
	return false;
}

/* With no address to walk from, pass over a packet, and start at any address that it gives. */
static void skip_packet(struct pt_decoder *decoder)
{
	int taken, status = pt_qry_cond_branch(decoder->query, &taken);
	u64 ip = 0;

	if (status == -pte_bad_query)
		status = pt_qry_indirect_branch(decoder->query, &ip);
	if (!answered(decoder, status))
		return;
	read_time(decoder);
	if (ip && !(status & pts_ip_suppressed))
		decoder->found_ip = ip;
}

static void read_event(struct pt_decoder *decoder)
{
	struct pt_event *event = &decoder->event;

	if (!answered(decoder, pt_qry_event(decoder->query, event, sizeof(*event))))
		return;
	decoder->has_event = true;
	if (event->has_tsc)
		set_time(decoder, event->tsc);
}

/* The instruction that the held event comes before, or 0 if it names none. */
static u64 event_address(const struct pt_decoder *decoder)
{
	const struct pt_event *event = &decoder->event;

	if (!decoder->has_event)
		return 0;
	/* A PSB says how far execution has come. If the trace ends there, nothing else will. */
	if (event->status_update)
		return event->type == ptev_exec_mode && !event->ip_suppressed ?
			       event->variant.exec_mode.ip :
			       0;
	if (event->type == ptev_async_branch)
		return event->variant.async_branch.from;
	if (event->type == ptev_async_disabled)
		return event->variant.async_disabled.at;
	return event->type == ptev_tsx && !event->ip_suppressed ? event->variant.tsx.ip : 0;
}

static bool event_is_due(const struct pt_decoder *decoder)
{
	u64 address = event_address(decoder);

	if (decoder->state != PT_RUNNING)
		return true;
	if (address)
		return address == decoder->ip;
	return decoder->event.type != ptev_disabled || decoder->event.status_update;
}

/* Control leaves before the instruction at `ip` runs. `to` is 0 if tracing ends. */
static void interrupt(struct pt_decoder *decoder, u64 to)
{
	const struct code_block *block =
		code_reader__x86_block(&decoder->stream->code, decoder->ip);
	struct branch branch = {
		.from = decoder->ip,
		.to = to,
		.interrupted = decoder->ip,
		.flags = SAMPLE_BRANCH | SAMPLE_ASYNC |
			 (to ? SAMPLE_CALL | SAMPLE_INTERRUPT : SAMPLE_TRACE_END),
		.insn_length = block ? block->lengths[0] : 0,
	};

	if (decoder->is_aborting && to) {
		branch.flags = SAMPLE_BRANCH | SAMPLE_TX_ABORT;
		branch.interrupted = 0;
		branch.is_indirect = true;
	}
	decoder->is_aborting = false;
	decoder->is_32_bit = decoder->will_be_32_bit;
	report_branch(decoder, &branch);
	decoder->ip = to;
	if (!to)
		decoder->state = PT_DISABLED;
}

static void change_mode(struct pt_decoder *decoder, const struct pt_event *event)
{
	u64 ip = event->ip_suppressed ? 0 : event->variant.exec_mode.ip;

	decoder->will_be_32_bit = event->variant.exec_mode.mode != ptem_64bit;
	if (ip == decoder->ip)
		decoder->is_32_bit = decoder->will_be_32_bit;
	if (event->status_update && decoder->state != PT_RUNNING)
		decoder->found_ip = ip;
}

static void apply_event(struct pt_decoder *decoder)
{
	const struct pt_event *event = &decoder->event;
	bool is_running = decoder->state == PT_RUNNING;

	decoder->has_event = false;
	/* From version 2.1, libipt also says at each PSB whether tracing is on. */
	if (event->status_update && (event->type == ptev_enabled || event->type == ptev_disabled))
		return;
	switch (event->type) {
	case ptev_enabled:
		if (is_running)
			lose_track(decoder, TRACE_ERROR_LOST);
		decoder->state = PT_DISABLED;
		begin(decoder, event->variant.enabled.ip);
		break;
	case ptev_disabled:
	case ptev_async_disabled:
		if (is_running)
			interrupt(decoder, 0);
		decoder->state = PT_DISABLED;
		break;
	case ptev_async_branch:
		if (is_running)
			interrupt(decoder,
				  event->ip_suppressed ? 0 : event->variant.async_branch.to);
		else if (!event->ip_suppressed)
			decoder->found_ip = event->variant.async_branch.to;
		break;
	case ptev_overflow:
		lose_track(decoder, TRACE_ERROR_OVERFLOW);
		decoder->state = PT_DISABLED;
		decoder->in_transaction = false;
		decoder->found_ip = event->ip_suppressed ? 0 : event->variant.overflow.ip;
		break;
	case ptev_exec_mode:
		change_mode(decoder, event);
		break;
	case ptev_tsx:
		decoder->in_transaction = event->variant.tsx.speculative;
		decoder->is_aborting = event->variant.tsx.aborted && is_running;
		break;
	default:
		break; /* paging, power and the like change no control flow */
	}
}

static void push_return(struct pt_decoder *decoder, u64 address)
{
	decoder->top_return = (decoder->top_return + 1) % PT_RETURN_STACK_SIZE;
	decoder->returns[decoder->top_return] = address;
	decoder->nr_returns = MIN(decoder->nr_returns + 1, PT_RETURN_STACK_SIZE);
}

/* 0 if the stack is empty. */
static u64 pop_return(struct pt_decoder *decoder)
{
	u64 address = decoder->returns[decoder->top_return];

	if (!decoder->nr_returns)
		return 0;
	decoder->nr_returns--;
	decoder->top_return =
		(decoder->top_return + PT_RETURN_STACK_SIZE - 1) % PT_RETURN_STACK_SIZE;
	return address;
}

static bool ask_target(struct pt_decoder *decoder, struct branch *branch, bool is_far)
{
	bool is_near_return = (branch->flags & SAMPLE_RETURN) && !is_far;
	int taken = 0, status = -pte_bad_query;

	if (is_near_return) {
		branch->to = pop_return(decoder);
		status = pt_qry_cond_branch(decoder->query, &taken);
	}
	if (status == -pte_bad_query) {
		status = pt_qry_indirect_branch(decoder->query, &branch->to);
		taken = !(status & pts_ip_suppressed);
		decoder->is_32_bit = decoder->will_be_32_bit;
	}
	if (!answered(decoder, status))
		return false;
	if (!taken || !branch->to) {
		lose_track(decoder, TRACE_ERROR_MISMATCH);
		return false;
	}
	return true;
}

/*
 * Code such as `1: jmp 1b` needs no packet, so the walk would never leave it. This is Brent's cycle
 * finding: the mark moves after 1, 2, 4... jumps, so any cycle comes back to it.
 */
static bool loops_forever(struct pt_decoder *decoder, u64 target)
{
	u64 count = decoder->nr_untraced_jumps++;

	if (count && target == decoder->loop_mark)
		return true;
	if (!(count & (count - 1)))
		decoder->loop_mark = target;
	return false;
}

/*
 * Find out what the branch that ends a block did: its flags become 0 if it was not taken. Gives
 * false if the trace and the code disagree.
 */
static bool resolve(struct pt_decoder *decoder, struct branch *branch, bool is_far)
{
	const struct pt_event *event = &decoder->event;
	bool needs_packet = branch->is_indirect || (branch->flags & SAMPLE_CONDITIONAL);
	int taken = 0;

	if (decoder->has_event && event->type == ptev_disabled) {
		u64 to = event->ip_suppressed ? 0 : event->variant.disabled.ip;

		if (needs_packet || to == branch->to) {
			branch->flags |= SAMPLE_TRACE_END;
			branch->to = to;
			decoder->has_event = false;
			decoder->state = PT_DISABLED;
			return true;
		}
	}
	if (needs_packet ? decoder->has_event : loops_forever(decoder, branch->to)) {
		lose_track(decoder, needs_packet ? TRACE_ERROR_MISMATCH : TRACE_ERROR_ENDLESS_LOOP);
		return false;
	}
	if (!needs_packet)
		return true;
	if (branch->is_indirect ? !ask_target(decoder, branch, is_far) :
				  !answered(decoder, pt_qry_cond_branch(decoder->query, &taken)))
		return false;
	if (!branch->is_indirect && !taken)
		branch->flags = 0;
	read_time(decoder);
	return true;
}

static void walk_part(struct pt_decoder *decoder, const struct code_block *block, u64 end)
{
	struct insn_run run = { .address = decoder->ip, .lengths = block->lengths };
	u64 address = decoder->ip;

	while (address < end)
		address += block->lengths[run.count++];
	if (address != end) {
		lose_track(decoder, TRACE_ERROR_MISMATCH);
		return;
	}
	trace_stream__run(decoder->stream, &run);
	decoder->ip = end;
}

static void walk_whole(struct pt_decoder *decoder, const struct code_block *block)
{
	u64 end = decoder->ip + block->size;
	struct branch branch = {
		.to = end + block->displacement,
		.flags = block->flags,
		.insn_length = block->lengths[block->nr_insns - 1],
		.is_indirect = block->is_indirect,
	};

	branch.from = end - branch.insn_length;
	if (branch.flags && !resolve(decoder, &branch, block->is_far))
		return;
	trace_stream__run(decoder->stream, &(struct insn_run){ .address = decoder->ip,
							       .count = block->nr_insns,
							       .lengths = block->lengths,
							       .last_flags = branch.flags });
	if ((block->flags & SAMPLE_CALL) && !block->is_far && branch.to != end)
		push_return(decoder, end);
	go_to(decoder, branch.flags ? branch.to : end);
	if (branch.flags)
		report_branch(decoder, &branch);
}

static void report_missing_code(struct pt_decoder *decoder)
{
	struct trace_stream *stream = decoder->stream;

	if (decoder->is_32_bit) {
		recording__warn(stream->trace->recording, "the trace of 32-bit code is left out");
	} else if (!is_kernel_address(decoder->ip) &&
		   !code_reader__map(&stream->code, decoder->ip)) {
		/* The trace's time lags, so the mmap record may be still to come. */
		if (pt_decoder__wait_for_sideband(decoder))
			return;
	}
	lose_track(decoder, TRACE_ERROR_NO_CODE);
}

static void walk_block(struct pt_decoder *decoder)
{
	const struct code_block *block =
		code_reader__x86_block(&decoder->stream->code, decoder->ip);
	u64 stop = event_address(decoder);

	if (!block || decoder->is_32_bit)
		report_missing_code(decoder);
	else if (stop > decoder->ip && stop - decoder->ip < block->size)
		walk_part(decoder, block, stop);
	else
		walk_whole(decoder, block);
}

static void step(struct pt_decoder *decoder)
{
	if (decoder->found_ip) {
		begin(decoder, decoder->found_ip);
		decoder->found_ip = 0;
	} else if (!decoder->query) {
		open_window(decoder);
	} else if (decoder->has_event) {
		if (event_is_due(decoder))
			apply_event(decoder);
		else
			walk_block(decoder);
	} else if (decoder->status & pts_event_pending) {
		read_event(decoder);
	} else if (decoder->status & pts_eos) {
		close_window(decoder);
	} else if (decoder->state == PT_RUNNING) {
		walk_block(decoder);
	} else {
		skip_packet(decoder);
	}
}

void pt_decoder__decode(struct trace_stream *stream, u64 until)
{
	struct pt_decoder *decoder = stream->decoder;

	while (trace_stream__may_run(stream, until) && pt_decoder__follow_switches(decoder))
		step(decoder);
}

#endif
