// SPDX-License-Identifier: GPL-2.0-only
#include "util/addresses/equations.h"

#include <limits.h>
#include <string.h>

#include "util/limits.h"

/* Each operation names two values and makes one; the address takes a few more. */
#define MAX_VALUES (3 * INSN_MAX_OPS * MAX_ADDRESS_HISTORY + 8)
#define ZERO 0		   /* the number of the constant 0 */
#define UNNAMED UINT16_MAX /* in a register: a value that nothing is known of or has asked for */
#define OP_UNKNOWN OP_LOAD

/* Value number n is the result of equation number n, whose operands come before it. */
struct equation {
	s64 imm;
	s32 scale;
	u16 a, b;
	u8 kind; /* enum op_kind */
	u8 size;
	bool is_signed;
	u8 sampled_in; /* the register that holds the value at the sample, or REG_NONE */
};

struct address_equations {
	u16 len, address;
	struct equation items[];
};

struct builder {
	struct equation items[MAX_VALUES];
	u16 len;
	u8 nr_general;
	u16 in_register[REG_NONE + 1];
};

static u16 add(struct builder *builder, struct equation equation)
{
	equation.sampled_in = REG_NONE;
	builder->items[builder->len] = equation;
	return builder->len++;
}

static u16 read_register(struct builder *builder, u8 reg)
{
	if (builder->in_register[reg] == UNNAMED)
		builder->in_register[reg] = add(builder, (struct equation){ .kind = OP_UNKNOWN });
	return builder->in_register[reg];
}

/*
 * Decoders describe operations well enough to follow pointers, which is not always to the bit. A
 * vector register's lanes are blurred, and a shift count in a register is not reduced.
 */
static bool is_exact(const struct builder *builder, const struct op *op)
{
	const u8 registers[] = { op->dst, op->src, op->src2 };

	for (size_t i = 0; i < ARRAY_SIZE(registers); i++) {
		if (registers[i] >= builder->nr_general && registers[i] < NR_REGS)
			return false;
	}
	if (op->kind == OP_SHIFT_LEFT || op->kind == OP_SHIFT_RIGHT)
		return op->src2 == REG_NONE && (u64)op->imm < 64;
	return op->kind == OP_ADD || op->kind == OP_ADDRESS || op->kind == OP_MULTIPLY ||
	       op->kind == OP_AND || op->kind == OP_OR || op->kind == OP_EXTEND;
}

static u16 add_operation(struct builder *builder, const struct insn *insn, const struct op *op)
{
	const struct op *last = &insn->ops[insn->nr_ops - 1];
	struct equation equation = { .kind = op->kind,
				     .imm = op->imm,
				     .scale = op->scale,
				     .size = op->size,
				     .is_signed = op->is_signed };

	if (op->kind != OP_ADDRESS)
		equation.a = read_register(builder, op->src);
	if (op->kind != OP_ADDRESS && op->kind != OP_EXTEND)
		equation.b = read_register(builder, op->src2);
	/* A 32-bit shift to the right is given as a 64-bit one, so it holds only if they agree. */
	if (op->kind == OP_SHIFT_RIGHT)
		equation.size = last->kind == OP_EXTEND && last->size == sizeof(u32) ? sizeof(u32) :
										       sizeof(u64);
	return add(builder, equation);
}

static void run_insn(struct builder *builder, const struct insn *insn)
{
	u64 unexplained = insn->written;

	for (const struct op *op = insn->ops; op < insn->ops + insn->nr_ops; op++) {
		if (op->kind == OP_STORE || op->kind == OP_COMPARE || op->dst == REG_NONE)
			continue;
		builder->in_register[op->dst] =
			is_exact(builder, op) ? add_operation(builder, insn, op) : UNNAMED;
		unexplained &= op->dst < NR_REGS ? ~BIT(op->dst) : UINT64_MAX;
	}
	for_each_bit(reg, unexplained)
		builder->in_register[reg] = UNNAMED;
	builder->in_register[REG_TMP0] = builder->in_register[REG_TMP1] = UNNAMED;
}

static u16 add_address(struct builder *builder, const struct mem_operand *operand)
{
	u16 base, index = read_register(builder, operand->index);

	if (operand->base == REG_PC)
		base = add(builder, (struct equation){ .kind = OP_ADDRESS });
	else
		base = read_register(builder, operand->base);
	if (operand->form != ADDRESS_PLAIN)
		index = add(builder, (struct equation){ .kind = OP_EXTEND,
							.a = index,
							.size = sizeof(u32),
							.is_signed = operand->form ==
								     ADDRESS_SIGNED_INDEX });
	return add(builder, (struct equation){ .kind = OP_ADD,
					       .a = base,
					       .b = index,
					       .scale = operand->scale,
					       .imm = operand->displacement });
}

/* False if the equation does not hold for these operands. */
static bool compute(const struct equation *equation, u64 a, u64 b, u64 bias, u64 *result)
{
	unsigned int bits = equation->size * CHAR_BIT;

	switch (equation->kind) {
	case OP_ADD:
		*result = a + b * equation->scale + equation->imm;
		return true;
	case OP_ADDRESS:
		*result = bias + equation->imm;
		return true;
	case OP_MULTIPLY:
		*result = a * b;
		return true;
	case OP_AND:
		*result = a & (equation->b == ZERO ? (u64)equation->imm : b);
		return true;
	case OP_OR:
		*result = a | (equation->b == ZERO ? (u64)equation->imm : b);
		return true;
	case OP_SHIFT_LEFT:
		*result = a << equation->imm;
		return true;
	case OP_SHIFT_RIGHT:
		*result = equation->is_signed ? (u64)((s64)a >> equation->imm) : a >> equation->imm;
		return bits == 64 || !(a >> (bits - equation->is_signed));
	case OP_EXTEND:
		*result = equation->is_signed ? (u64)sign_extend(a, bits) :
						a << (64 - bits) >> (64 - bits);
		return true;
	default:
		return false;
	}
}

struct solution {
	u64 values[MAX_VALUES];
	bool is_known[MAX_VALUES];
};

/* Learn what equation `n` gives: its result, or one term of a sum. False if that is nothing. */
static bool apply(const struct equation *equation, u16 n, u64 bias, struct solution *solution)
{
	bool *is_known = solution->is_known;
	u64 *values = solution->values;
	u16 a = equation->a, b = equation->b;

	if (!is_known[n])
		return is_known[n] = is_known[a] && is_known[b] &&
				     compute(equation, values[a], values[b], bias, &values[n]);
	if (equation->kind != OP_ADD || is_known[a] == is_known[b])
		return false;
	if (is_known[b]) {
		values[a] = values[n] - values[b] * equation->scale - equation->imm;
		return is_known[a] = true;
	}
	if (equation->scale != 1 && equation->scale != -1)
		return false;
	values[b] = (values[n] - values[a] - equation->imm) * equation->scale;
	return is_known[b] = true;
}

static bool solve(const struct equation *items, u16 len, u16 wanted,
		  const struct machine_state *state, u64 *value)
{
	struct solution solution;
	bool has_learnt = true;

	solution.values[ZERO] = 0;
	solution.is_known[ZERO] = true;
	for (u16 n = ZERO + 1; n < len; n++) {
		u8 reg = items[n].sampled_in;

		solution.is_known[n] = reg != REG_NONE && state->known & BIT(reg);
		solution.values[n] = solution.is_known[n] ? state->registers[reg] : 0;
	}
	while (has_learnt && !solution.is_known[wanted]) {
		has_learnt = false;
		for (u16 n = ZERO + 1; n < len; n++)
			has_learnt |= apply(&items[n], n, state->bias, &solution);
	}
	*value = solution.values[wanted];
	return solution.is_known[wanted];
}

const struct address_equations *address_equations__create(struct arena *arena,
							  const struct arch *arch,
							  const struct insn *insns, size_t nr_insns,
							  bool has_run)
{
	const struct insn *last = &insns[nr_insns - 1];
	struct address_equations *equations;
	struct builder builder = { .len = ZERO + 1, .nr_general = arch->sampled->nr_general };
	u16 address;
	u64 ignored;

	/* No sample has a segment's base. A string instruction has used many addresses by its end.
	 */
	if (last->mems[0].segment != SEGMENT_NONE || last->mems[0].form == ADDRESS_IRREGULAR ||
	    (has_run && last->mems[0].flags & MEM_REPEAT))
		return NULL;
	memset(builder.in_register, 0xff, sizeof(builder.in_register));
	builder.in_register[REG_NONE] = ZERO;
	for (const struct insn *insn = insns; insn < last; insn++)
		run_insn(&builder, insn);
	address = add_address(&builder, &last->mems[0]);
	if (has_run)
		run_insn(&builder, last);
	for (u8 reg = 0; reg < builder.nr_general; reg++) {
		if (builder.in_register[reg] != UNNAMED)
			builder.items[builder.in_register[reg]].sampled_in = reg;
	}
	if (!solve(builder.items, builder.len, address,
		   &(struct machine_state){ .known = UINT32_MAX }, &ignored))
		return NULL;
	equations = arena__alloc(arena, sizeof(*equations) + builder.len * sizeof(*builder.items));
	*equations = (struct address_equations){ builder.len, address };
	memcpy(equations->items, builder.items, builder.len * sizeof(*builder.items));
	return equations;
}

u64 address_equations__solve(const struct address_equations *equations,
			     const struct machine_state *state)
{
	u64 address;

	return solve(equations->items, equations->len, equations->address, state, &address) ?
		       address :
		       0;
}
