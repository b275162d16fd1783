/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state of one Intel PT stream. pt.c sets it up, pt-walk.c decodes it, and pt-switch.c follows
 * the context switches.
 */
#ifndef UTIL_TRACE_PT_H
#define UTIL_TRACE_PT_H

#include <intel-pt.h>

#include "util/trace/pt-input.h"
#include "util/trace/stream.h"

#define PT_RETURN_STACK_SIZE 64 /* as in the hardware */

enum pt_state {
	PT_DISABLED,
	PT_RUNNING,
	PT_LOST, /* tracing is on, but where is unknown until a packet gives an address */
};

struct thread_switch {
	u64 time;
	s32 pid, tid;
};

struct pt_decoder {
	struct trace_stream *stream;
	struct time_conversion clock;
	struct pt_config config;
	struct pt_input input;

	struct pt_query_decoder *query; /* over the window; NULL between windows */
	size_t synced_at;
	int status;	       /* enum pt_status_flag, from the last query */
	struct pt_event event; /* read, and waiting for the instruction that it belongs to */
	bool has_event;
	u64 tsc;

	enum pt_state state;
	u64 ip;
	u64 found_ip; /* where to begin, once the sideband has caught up; or 0 */
	bool in_transaction, is_aborting;
	bool is_32_bit, will_be_32_bit;

	/* A return to the address on top is traced as one bit. */
	u64 returns[PT_RETURN_STACK_SIZE];
	u32 top_return, nr_returns;

	/*
	 * To notice a loop that needs no packet: an address to come back to, and when to move it.
	 */
	u64 loop_mark, nr_untraced_jumps;

	/* The context switches that the sideband has told of, and the trace has not reached. */
	VEC(struct thread_switch) switches;
	size_t next_switch;
	u64 switch_ip; /* of __switch_to; 0 until the kernel's symbols are read */
	bool sought_switch_ip, is_at_switch;
};

/* As `decode` of struct trace_format. */
void pt_decoder__decode(struct trace_stream *stream, u64 until);

/* As `sideband` of struct trace_format: queue the record if it is a context switch. */
void pt_decoder__note_sideband(struct trace_stream *stream, const struct sideband *record);
/* Bring the running thread up to the stream's time and place. False if that has to wait. */
bool pt_decoder__follow_switches(struct pt_decoder *decoder);
/* Hold the stream back for a sideband record. False if it is too late for any. */
bool pt_decoder__wait_for_sideband(struct pt_decoder *decoder);

#endif
