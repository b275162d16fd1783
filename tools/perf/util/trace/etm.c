// SPDX-License-Identifier: GPL-2.0-only
/*
 * CoreSight ETMv4 and ETE. OpenCSD walks the code, and gives ranges of instructions and exceptions.
 * A range says that its last instruction branched, but only the next element says where to, so each
 * branch is held until then.
 *
 * Where timestamps are of the kernel's clock, they order the trace among the sideband records.
 * Otherwise each fragment is decoded whole, at the time of its AUX record.
 */
#include "util/trace/stream.h"

#ifdef HAVE_CSTRACE_SUPPORT

#include <opencsd/c_api/opencsd_c_api.h>

#include "util/trace/etm-input.h"

#define INSN_LENGTH 4
#define PIECE_SIZE 4096
#define EXCEPTION_CALL 2 /* svc, hvc or smc, whose return address is the next instruction */
/* A call, a trap, a breakpoint, a watchpoint, and alignment, instruction and data faults. */
#define SYNCHRONOUS_EXCEPTIONS                                                                     \
	(BIT(EXCEPTION_CALL) | BIT(0x3) | BIT(0x6) | BIT(0x7) | BIT(0xa) | BIT(0xb) | BIT(0xc))
#define EXCEPTION_RETURN_FLAGS (SAMPLE_BRANCH | SAMPLE_RETURN | SAMPLE_INTERRUPT)
#define SVC_MASK 0xffe0001f
#define SVC 0xd4000001
#define CONFIGR_TIMESTAMPS BIT(11)
#define CONFIGR_PID_IN_VMID (BIT(7) | BIT(15)) /* the kernel runs at EL2 */
#define ANY_TRACE_ID 0x10

struct etm_decoder {
	struct trace_stream *stream;
	struct etm_source source;
	bool follows_timestamps;
	dcd_tree_handle_t tree;
	u64 until;

	size_t next_fragment;
	const struct etm_fragment *fragment; /* NULL between fragments */
	struct etm_unpacker unpacker;
	u8 packets[PIECE_SIZE];
	u32 nr_packet_bytes, nr_fed;
	bool wraps;	  /* after `packets` */
	bool is_paused;	  /* OpenCSD has elements left to give */
	bool is_draining; /* it has been told that the trace ends */
	bool seeks_first_timestamp, needs_thread;

	bool is_tracing, is_lost;
	u64 last_ip;
	struct branch held; /* its flags are 0 if there is none */
};

static u32 read_code(const void *context, ocsd_vaddr_t address,
		     ocsd_mem_space_acc_t space __maybe_unused, u32 size, u8 *buffer)
{
	const struct etm_decoder *decoder = context;
	size_t available;
	const u8 *bytes = code_reader__bytes(&decoder->stream->code, address, &available);

	if (!bytes || decoder->seeks_first_timestamp)
		return 0;
	size = MIN(size, available);
	memcpy(buffer, bytes, size);
	return size;
}

static bool follows_svc(struct etm_decoder *decoder, u64 address)
{
	size_t available = 0;
	const u8 *bytes =
		code_reader__bytes(&decoder->stream->code, address - INSN_LENGTH, &available);
	struct cursor code = cursor__over(bytes, available, false);

	return (cursor__u32(&code) & SVC_MASK) == SVC;
}

/* Execution has come to `address`. */
static void arrive(struct etm_decoder *decoder, u64 address)
{
	if (!decoder->is_tracing)
		decoder->held = (struct branch){ .flags = SAMPLE_BRANCH | SAMPLE_TRACE_BEGIN };
	decoder->is_tracing = true;
	if (!decoder->held.flags)
		return;
	decoder->held.to = address;
	if (decoder->held.flags == EXCEPTION_RETURN_FLAGS && follows_svc(decoder, address))
		decoder->held.flags ^= SAMPLE_INTERRUPT | SAMPLE_SYSCALL;
	trace_stream__branch(decoder->stream, &decoder->held);
	decoder->held.flags = 0;
}

static void end_tracing(struct etm_decoder *decoder)
{
	if (!decoder->is_tracing)
		return;
	if (!decoder->held.flags)
		decoder->held =
			(struct branch){ .from = decoder->last_ip, .insn_length = INSN_LENGTH };
	decoder->held.flags |= SAMPLE_BRANCH | SAMPLE_TRACE_END;
	arrive(decoder, 0);
	decoder->is_tracing = false;
}

static void lose_track(struct etm_decoder *decoder, enum trace_error_code code, u64 ip)
{
	end_tracing(decoder);
	trace_stream__error(decoder->stream, code, ip);
	decoder->is_lost = true;
}

static u32 branch_flags(const ocsd_generic_trace_elem *range)
{
	if (!range->last_instr_exec ||
	    (range->last_i_type != OCSD_INSTR_BR && range->last_i_type != OCSD_INSTR_BR_INDIRECT))
		return 0;
	switch (range->last_i_subtype) {
	case OCSD_S_INSTR_BR_LINK:
		return SAMPLE_BRANCH | SAMPLE_CALL;
	case OCSD_S_INSTR_V8_RET:
		return SAMPLE_BRANCH | SAMPLE_RETURN;
	case OCSD_S_INSTR_V8_ERET:
		return EXCEPTION_RETURN_FLAGS;
	default:
		return SAMPLE_BRANCH | (range->last_instr_cond ? SAMPLE_CONDITIONAL : 0);
	}
}

static void take_range(struct etm_decoder *decoder, const ocsd_generic_trace_elem *range)
{
	struct insn_run run = {
		.address = range->st_addr,
		.count = range->num_instr_range,
		.fixed_length = INSN_LENGTH,
		.last_flags = branch_flags(range),
	};

	if (range->isa != ocsd_isa_aarch64) {
		if (!decoder->is_lost) {
			recording__warn(decoder->stream->trace->recording,
					"the trace of 32-bit code is left out");
			lose_track(decoder, TRACE_ERROR_NO_CODE, run.address);
		}
		return;
	}
	decoder->is_lost = false;
	arrive(decoder, run.address);
	trace_stream__run(decoder->stream, &run);
	decoder->last_ip = range->en_addr - INSN_LENGTH;
	decoder->held = (struct branch){
		.from = decoder->last_ip,
		.flags = run.last_flags,
		.insn_length = INSN_LENGTH,
		.is_indirect = range->last_i_type == OCSD_INSTR_BR_INDIRECT,
	};
}

static u32 exception_flags(struct etm_decoder *decoder, u32 number, u64 return_address)
{
	if (number == EXCEPTION_CALL && follows_svc(decoder, return_address))
		return SAMPLE_BRANCH | SAMPLE_CALL | SAMPLE_SYSCALL;
	return SAMPLE_BRANCH | SAMPLE_CALL | SAMPLE_INTERRUPT |
	       (BIT(number % 64) & SYNCHRONOUS_EXCEPTIONS ? 0 : SAMPLE_ASYNC);
}

/*
 * The trace gives an exception's preferred return address. For a call such as svc, which has run,
 * that is the next instruction. For any other it is the instruction that faulted or was
 * interrupted, which has not.
 */
static void take_exception(struct etm_decoder *decoder, const ocsd_generic_trace_elem *exception)
{
	u32 number = exception->exception_number;
	u64 address = exception->en_addr;
	size_t available;

	if (!exception->excep_ret_addr ||
	    (decoder->is_lost && !code_reader__bytes(&decoder->stream->code, address, &available)))
		return;
	decoder->is_lost = false;
	arrive(decoder, address);
	decoder->held = (struct branch){
		.from = number == EXCEPTION_CALL ? address - INSN_LENGTH : address,
		.interrupted = number == EXCEPTION_CALL ? 0 : address,
		.flags = exception_flags(decoder, number, address),
		.insn_length = INSN_LENGTH,
	};
}

static void take_missing_code(struct etm_decoder *decoder, u64 address)
{
	if (!decoder->is_lost) {
		arrive(decoder, address);
		decoder->is_tracing = false;
		lose_track(decoder, TRACE_ERROR_NO_CODE, address);
		return;
	}
	/* OpenCSD tries again at every address that the trace gives: one error is enough. */
	trace_stream__pass_missing_code(decoder->stream, address);
}

static void take_context(struct etm_decoder *decoder, const ocsd_pe_context *context)
{
	struct trace_stream *stream = decoder->stream;
	bool in_vmid = (decoder->source.unit.configr & CONFIGR_PID_IN_VMID) == CONFIGR_PID_IN_VMID;
	s32 tid = (s32)(in_vmid ? context->vmid : context->context_id);

	if (!(in_vmid ? context->vmid_valid : context->ctxt_id_valid) ||
	    decoder->fragment->is_one_thread || tid == stream->code.thread->tid)
		return;
	/* The idle task never runs in user space: this kernel does not trace thread ids. */
	if (!tid && context->exception_level == ocsd_EL0)
		return;
	trace_stream__set_thread(stream, -1, tid);
	/* What this thread did on other CPUs meanwhile may not have been decoded yet. */
	if (!decoder->follows_timestamps)
		trace_stream__gap(stream);
}

static ocsd_datapath_resp_t take_timestamp(struct etm_decoder *decoder, u64 timestamp)
{
	struct trace_stream *stream = decoder->stream;
	u64 time = stream->trace->options.timestamps_are_kernel_time ?
			   timestamp :
			   time_conversion__to_time(&stream->trace->aux->clock, timestamp);

	/* A unit may give 0 until its counter has reached it. */
	if (!decoder->follows_timestamps || !timestamp)
		return OCSD_RESP_CONT;
	stream->time = MAX(stream->time, MIN(time, decoder->fragment->time));
	return stream->time < decoder->until ? OCSD_RESP_CONT : OCSD_RESP_WAIT;
}

static ocsd_datapath_resp_t take_element(const void *context, ocsd_trc_index_t index __maybe_unused,
					 u8 trace_id __maybe_unused,
					 const ocsd_generic_trace_elem *element)
{
	struct etm_decoder *decoder = (struct etm_decoder *)context;

	if (element->elem_type == OCSD_GEN_TRC_ELEM_TIMESTAMP)
		return take_timestamp(decoder, element->timestamp);
	if (decoder->seeks_first_timestamp)
		return OCSD_RESP_CONT;

	switch (element->elem_type) {
	case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
		take_range(decoder, element);
		break;
	case OCSD_GEN_TRC_ELEM_EXCEPTION:
		take_exception(decoder, element);
		break;
	case OCSD_GEN_TRC_ELEM_PE_CONTEXT:
		take_context(decoder, &element->context);
		break;
	case OCSD_GEN_TRC_ELEM_ADDR_NACC:
		take_missing_code(decoder, element->st_addr);
		break;
	case OCSD_GEN_TRC_ELEM_NO_SYNC:
		if (element->unsync_eot_info == UNSYNC_OVERFLOW)
			lose_track(decoder, TRACE_ERROR_OVERFLOW, decoder->last_ip);
		else if (element->unsync_eot_info == UNSYNC_BAD_PACKET)
			lose_track(decoder, TRACE_ERROR_BAD_PACKET, decoder->last_ip);
		end_tracing(decoder);
		break;
	case OCSD_GEN_TRC_ELEM_TRACE_ON:
		if (element->trace_on_reason == TRACE_ON_OVERFLOW && decoder->is_tracing)
			lose_track(decoder, TRACE_ERROR_OVERFLOW, decoder->last_ip);
		end_tracing(decoder);
		decoder->is_lost = false;
		break;
	default:
		break;
	}
	return OCSD_RESP_CONT;
}

/* Gives how many of the bytes OpenCSD took. */
static u32 operate(struct etm_decoder *decoder, ocsd_datapath_op_t operation, const u8 *bytes,
		   u32 size)
{
	u32 taken = 0;
	ocsd_datapath_resp_t response =
		ocsd_dt_process_data(decoder->tree, operation, 0, size, bytes, &taken);

	decoder->is_paused = OCSD_DATA_RESP_IS_WAIT(response);
	if (!OCSD_DATA_RESP_IS_FATAL(response))
		return taken;
	if (!decoder->seeks_first_timestamp)
		lose_track(decoder, TRACE_ERROR_BAD_PACKET, decoder->last_ip);
	ocsd_dt_process_data(decoder->tree, OCSD_OP_RESET, 0, 0, NULL, NULL);
	return MIN(MAX(taken, 1), size);
}

static void feed(struct etm_decoder *decoder)
{
	decoder->nr_fed += operate(decoder, OCSD_OP_DATA, decoder->packets + decoder->nr_fed,
				   decoder->nr_packet_bytes - decoder->nr_fed);
}

static void unpack(struct etm_decoder *decoder)
{
	decoder->nr_packet_bytes = etm_unpacker__read(&decoder->unpacker, decoder->packets,
						      PIECE_SIZE, &decoder->wraps);
	decoder->nr_fed = 0;
}

static void rewind_fragment(struct etm_decoder *decoder)
{
	operate(decoder, OCSD_OP_RESET, NULL, 0);
	etm_unpacker__init(&decoder->unpacker, decoder->fragment, decoder->source.unit.trace_id);
	decoder->nr_packet_bytes = decoder->nr_fed = 0;
	decoder->wraps = false;
}

/* The instructions before the first timestamp need the maps of that time too. */
static void seek_first_timestamp(struct etm_decoder *decoder)
{
	u64 until = decoder->until;

	decoder->seeks_first_timestamp = true;
	decoder->until = 0;
	while (!decoder->is_paused && cursor__left(&decoder->unpacker.rest)) {
		unpack(decoder);
		while (!decoder->is_paused && decoder->nr_fed < decoder->nr_packet_bytes)
			feed(decoder);
	}
	if (!decoder->is_paused)
		decoder->stream->time = MAX(decoder->stream->time, decoder->fragment->time);
	rewind_fragment(decoder);
	decoder->seeks_first_timestamp = false;
	decoder->until = until;
}

static void open_fragment(struct etm_decoder *decoder)
{
	struct trace_stream *stream = decoder->stream;

	if (decoder->next_fragment == decoder->source.fragments.len) {
		stream->has_ended = true;
		return;
	}
	decoder->fragment = &decoder->source.fragments.items[decoder->next_fragment++];
	decoder->needs_thread = true;
	rewind_fragment(decoder);
	if (decoder->follows_timestamps)
		seek_first_timestamp(decoder);
	else
		stream->time = MAX(stream->time, decoder->fragment->time);
}

/* Once the sideband has come to the fragment's time. */
static void start_fragment(struct etm_decoder *decoder)
{
	const struct etm_fragment *fragment = decoder->fragment;
	struct trace_stream *stream = decoder->stream;

	trace_stream__set_thread(stream, fragment->pid, fragment->tid);
	if (fragment->is_truncated)
		trace_stream__gap(stream);
	decoder->needs_thread = decoder->is_lost = false;
}

/* After the last element of the fragment, or the last before the sink wrapped. */
static void finish_draining(struct etm_decoder *decoder)
{
	/* As in upstream perf, the end of a unit's whole trace is no branch. */
	if (!decoder->wraps && decoder->next_fragment == decoder->source.fragments.len)
		decoder->is_tracing = false;
	end_tracing(decoder);
	decoder->is_draining = false;
	if (decoder->wraps) {
		decoder->wraps = false;
		trace_stream__gap(decoder->stream);
		operate(decoder, OCSD_OP_RESET, NULL, 0);
		return;
	}
	if (decoder->fragment->is_truncated)
		lose_track(decoder, TRACE_ERROR_LOST, 0);
	recording__consumed(decoder->stream->trace->recording, decoder->fragment->size);
	decoder->fragment = NULL;
}

static void step(struct etm_decoder *decoder)
{
	if (!decoder->fragment) {
		open_fragment(decoder);
	} else if (decoder->needs_thread) {
		start_fragment(decoder);
	} else if (decoder->is_paused) {
		operate(decoder, OCSD_OP_FLUSH, NULL, 0);
	} else if (decoder->is_draining) {
		finish_draining(decoder);
	} else if (decoder->nr_fed < decoder->nr_packet_bytes) {
		feed(decoder);
	} else if (!decoder->wraps && cursor__left(&decoder->unpacker.rest)) {
		unpack(decoder);
	} else {
		decoder->is_draining = true;
		operate(decoder, OCSD_OP_EOT, NULL, 0);
	}
}

static void decode(struct trace_stream *stream, u64 until)
{
	struct etm_decoder *decoder = stream->decoder;

	decoder->until = until;
	while (trace_stream__may_run(stream, until))
		step(decoder);
}

/* The members that OpenCSD's configurations of ETMv4 and of ETE share. */
#define COMMON_CONFIG(unit)                                                                        \
	.reg_idr0 = (unit)->idr0, .reg_idr1 = (unit)->idr1, .reg_idr2 = (unit)->idr2,              \
	.reg_idr8 = (unit)->idr8, .reg_configr = (unit)->configr, .reg_traceidr = ANY_TRACE_ID,    \
	.arch_ver = ARCH_AA64, .core_prof = profile_CortexA

static bool create_tree(struct etm_decoder *decoder)
{
	const struct etm_unit *unit = &decoder->source.unit;
	const ocsd_etmv4_cfg etmv4 = { COMMON_CONFIG(unit) };
	const ocsd_ete_cfg ete = { COMMON_CONFIG(unit), .reg_devarch = unit->devarch };
	u8 id;

	decoder->tree = ocsd_create_dcd_tree(OCSD_TRC_SRC_SINGLE, 0);
	return decoder->tree &&
	       !ocsd_dt_create_decoder(
		       decoder->tree, unit->is_ete ? OCSD_BUILTIN_DCD_ETE : OCSD_BUILTIN_DCD_ETMV4I,
		       OCSD_CREATE_FLG_FULL_DECODER, unit->is_ete ? (const void *)&ete : &etmv4,
		       &id) &&
	       !ocsd_dt_set_gen_elem_outfn(decoder->tree, take_element, decoder) &&
	       !ocsd_dt_add_callback_mem_acc(decoder->tree, 0, UINT64_MAX, OCSD_MEM_SPACE_ANY,
					     read_code, decoder);
}

static void destroy_decoder(void *state)
{
	struct etm_decoder *decoder = state;

	if (decoder->tree)
		ocsd_destroy_dcd_tree(decoder->tree);
	vec__deinit(&decoder->source.fragments);
	free(decoder);
}

static bool has_usable_timestamps(const struct trace *trace, const struct etm_unit *unit)
{
	return !trace->is_timeless && (unit->configr & CONFIGR_TIMESTAMPS) &&
	       (trace->options.timestamps_are_kernel_time ||
		(unit->counts_kernel_time && trace->aux->clock.mult));
}

static int init(struct trace *trace, struct error *error)
{
	struct etm_recording etm;
	bool is_usable;

	if (etm_recording__init(&etm, trace->recording, trace->aux, error))
		return -1;
	trace->event = trace__find_event(trace, etm.pmu_type);
	is_usable = trace->event;
	trace->is_timeless = !trace->event || trace->options.ignore_timestamps ||
			     !event__has(trace->event, PERF_SAMPLE_TIME);

	vec__for_each(source, &etm.sources) {
		struct etm_decoder *decoder = xcalloc(1, sizeof(*decoder));

		decoder->source = *source;
		decoder->follows_timestamps = has_usable_timestamps(trace, &source->unit);
		decoder->stream = trace__add_stream(trace, source->unit.cpu, decoder);
		is_usable = is_usable && create_tree(decoder);
	}
	vec__deinit(&etm.sources);
	if (!is_usable)
		return error__set(
			error,
			"%s: the description of its CoreSight trace is damaged, or more than OpenCSD %s can decode; --no-itrace reads the rest",
			recording__path(trace->recording), ocsd_get_version_str());
	return 0;
}

const struct trace_format coresight_format = { init, destroy_decoder, decode, NULL };

#else

static int init(struct trace *trace, struct error *error)
{
	return error__set(
		error,
		"%s has a CoreSight trace, and this perf was built without OpenCSD: install libopencsd-dev and build again, or leave the trace out with --no-itrace",
		recording__path(trace->recording));
}

const struct trace_format coresight_format = { .init = init };

#endif
