// SPDX-License-Identifier: GPL-2.0-only
/*
 * The x86-64 decoder: bytes, and beside them all that it should say. An answer lists the class, the
 * memory operands as {flags size address}, the operations, and after "?" the registers that are
 * written but not explained. Every instruction is at 0x1000.
 */
#include "unit-test.h"

#include <elf.h>
#include <inttypes.h>

#include "arch/insn-text.h"
#include "arch/library-text.h"

#define ADDRESS 0x1000
#define MAX_LENGTH 15

struct example {
	const char *hex, *assembly, *expected;
};

static const struct arch *const x86 = &arch_x86_64;

static size_t parse_hex(const char *hex, u8 *bytes)
{
	size_t size = 0;

	for (char *end; *hex; hex = end)
		bytes[size++] = strtoul(hex, &end, 16);
	return size;
}

static const char *reg(u8 number)
{
	static const char *const others[] = { "t0", "t1", "pc", "none" };

	return number < NR_REGS ? x86->register_names[number] + 1 : others[number - NR_REGS];
}

static void add_sum(struct textbuf *text, u8 base, u8 index, s32 scale, s64 constant)
{
	if (base != REG_NONE)
		textbuf__add(text, reg(base));
	if (index != REG_NONE)
		textbuf__printf(text, base != REG_NONE ? "%+d*%s" : "%d*%s", scale, reg(index));
	if (base == REG_NONE && index == REG_NONE)
		textbuf__printf(text, "%" PRId64, constant);
	else if (constant)
		textbuf__printf(text, "%+" PRId64, constant);
}

static void add_memory(struct textbuf *text, const struct mem_operand *mem)
{
	static const char *const segments[] = { "", "fs:", "gs:" };
	/* read, write, atomic, prefetch, pair, repeat ("*"), float, stack */
	static const char letters[] = "rwap2*fs";

	textbuf__add(text, " {");
	for_each_bit(flag, mem->flags)
		textbuf__add_bytes(text, &letters[flag], 1);
	textbuf__printf(text, "%u %s", mem->size, segments[mem->segment]);
	add_sum(text, mem->base, mem->index, mem->scale, mem->displacement);
	textbuf__add(text, "}");
}

static void add_value(struct textbuf *text, const struct op *op)
{
	const char *src = reg(op->src), *src2 = reg(op->src2);
	char sign = op->is_signed ? 's' : 'u';
	static const char *const operators[] = {
		[OP_MULTIPLY] = "*",	 [OP_AND] = "&",    [OP_OR] = "|",
		[OP_SHIFT_RIGHT] = ">>", [OP_SELECT] = "?", [OP_SHIFT_LEFT] = "<<"
	};

	if (op->kind != OP_ADD && op->src2 != REG_NONE)
		return textbuf__printf(text, "%s%s%s", src, operators[op->kind], src2);
	switch (op->kind) {
	case OP_ADD:
		return add_sum(text, op->src, op->src2, op->scale, op->imm);
	case OP_ADDRESS:
		return textbuf__printf(text, "&%#" PRIx64, op->imm);
	case OP_AND:
		return textbuf__printf(text, "%s&%#" PRIx64, src, op->imm);
	case OP_OR:
		return textbuf__printf(text, "%s|%#" PRIx64, src, op->imm);
	case OP_SHIFT_RIGHT:
		return textbuf__printf(text, "%s>>%" PRId64, src, op->imm);
	case OP_EXTEND:
		return textbuf__printf(text, "%c%u(%s)", sign, op->size, src);
	case OP_LOAD:
		return textbuf__printf(text, "%c%u[%u]", sign, op->size, op->operand);
	default:
		return textbuf__printf(text, "special%" PRId64, op->imm);
	}
}

static void add_op(struct textbuf *text, const struct op *op)
{
	if (op->kind == OP_STORE) {
		textbuf__printf(text, " u%u[%u]=%s", op->size, op->operand, reg(op->src));
	} else if (op->kind == OP_COMPARE) {
		textbuf__printf(text, " %s<>", reg(op->src));
		add_sum(text, op->src2, REG_NONE, 0, op->imm);
	} else {
		textbuf__printf(text, " %s=", reg(op->dst));
		add_value(text, op);
	}
}

static void describe(const struct insn *insn, struct textbuf *text)
{
	static const char *const classes[] = { "",	  " nop",     " jump", " call",
					       " return", " syscall", " trap", " invalid" };
	u64 unexplained = insn->written;

	textbuf__printf(text, "%s%s", insn->flags & INSN_FENCE ? " fence" : "",
			insn->flags & INSN_UNSUPPORTED ? " unsupported" : "");
	textbuf__printf(text, "%s%s%s", insn->flags & INSN_FUSES ? " fuses" : "",
			insn->flags & INSN_CONDITIONAL ? " maybe" : "", classes[insn->class]);
	if (insn->flags & INSN_INDIRECT)
		textbuf__printf(text, " *%s", reg(insn->target_reg));
	else if (insn->target)
		textbuf__printf(text, " %#" PRIx64, insn->target);
	for (u8 i = 0; i < insn->nr_mems; i++)
		add_memory(text, &insn->mems[i]);
	for (u8 i = 0; i < insn->nr_ops; i++) {
		add_op(text, &insn->ops[i]);
		if (insn->ops[i].dst < NR_REGS)
			unexplained &= ~BIT(insn->ops[i].dst);
	}
	for_each_bit(number, unexplained)
		textbuf__printf(text, " ?%s", reg(number));
}

static void check(struct __test_metadata *_metadata, const struct example *examples, size_t count)
{
	for (const struct example *example = examples; example < examples + count; example++) {
		struct textbuf text __cleanup(textbuf__deinit) = { 0 };
		u8 bytes[MAX_LENGTH];
		size_t size = parse_hex(example->hex, bytes);
		struct insn insn;

		x86->decode(x86, bytes, size, ADDRESS, &insn);
		describe(&insn, &text);
		EXPECT_EQ(size, insn.length)
		TH_LOG("%s", example->assembly);
		EXPECT_STREQ(example->expected, textbuf__text(&text) + !!text.len)
		TH_LOG("%s", example->assembly);
	}
}

#define EXAMPLES(name, ...)                                                                        \
	TEST(name)                                                                                 \
	{                                                                                          \
		static const struct example examples[] = { __VA_ARGS__ };                          \
                                                                                                   \
		check(_metadata, examples, ARRAY_SIZE(examples));                                  \
	}

/* clang-format off */
EXAMPLES(fences,
	{ "0f ae f0", "mfence", "fence" },
	{ "0f ae e8", "lfence", "fence" },
	{ "0f ae f8", "sfence", "fence" },
	{ "f0 48 83 0c 24 00", "lock orq $0,(%rsp)", "fence" },
	{ "f0 83 44 24 fc 00", "lock addl $0,-4(%rsp)", "fence" },
	{ "f0 80 24 24 ff", "lock andb $-1,(%rsp)", "fence" },
	{ "f0 83 04 24 01", "lock addl $1,(%rsp)", "{rwa4 rsp} t0=u4[0] t0=t0+1 u4[0]=t0" },
	{ "f0 83 07 00", "lock addl $0,(%rdi)", "{rwa4 rdi} t0=u4[0] t0=t0 u4[0]=t0" })

/* The bytes are those of GNU as 2.46. */
EXAMPLES(newer_than_zydis,
	{ "d5 08 53", "pushp %rbx", "{ws8 rsp-8} u8[0]=rbx rsp=rsp-8" },
	{ "d5 18 8b 40 08", "mov 8(%r16),%rax", "unsupported {r8 t1+8} ?rax" },
	{ "d5 18 89 fc", "mov %rdi,%r20", "unsupported ?r12" },
	{ "d5 48 89 4c 24 08", "mov %r17,8(%rsp)", "unsupported {w8 rsp+8}" },
	{ "d5 10 54", "push %r20", "unsupported {ws8 rsp-8} rsp=rsp-8" },
	{ "d5 99 af 4f 08", "imul 8(%r31),%rcx", "unsupported {r8 t1+8} ?rcx" },
	{ "d5 18 b8 00 00 00 00 01 00 00 00", "movabs $0x100000000,%r16", "unsupported ?r8" },
	{ "d5 10 ff d0", "call *%r16", "unsupported call *t1 {ws8 rsp-8}" },
	{ "d5 00 a1 00 10 00 00 00 00 00 00", "jmpabs $0x1000", "unsupported jump *t1" },
	{ "62 f4 ec 18 03 77 08", "add 8(%rdi),%rsi,%rdx", "unsupported {rw1 t1+8} ?rdx" },
	{ "62 f4 fc 0c 81 44 24 10 34 12 00 00", "{nf} addq $0x1234,16(%rsp)",
	  "unsupported {rw1 rsp+16}" },
	{ "62 f4 7d 0c 81 c6 34 12", "{nf} addw $0x1234,%si", "unsupported ?rsi" },
	{ "62 f4 fc 0c f7 f1", "{nf} divq %rcx", "unsupported ?rax ?rdx ?rcx" },
	{ "62 f4 8c 04 39 f7", "ccmpeq {dfv=cf} %rsi,%rdi", "unsupported" },
	{ "62 f4 04 02 f7 c7 45 23 01 00", "ctestb {dfv=} $0x12345,%edi", "unsupported ?rdi" },
	{ "62 f4 54 18 ff f3", "push2 %rbx,%rbp", "unsupported rsp=rsp-16" },
	{ "62 f4 64 18 8f c5", "pop2 %rbp,%rbx", "unsupported rsp=rsp+16 ?rbx ?rbp" },
	{ "62 fa cc 08 f2 c8", "andn %r16,%rsi,%rcx", "unsupported ?rcx ?rsi ?xmm0 ?xmm1 ?xmm6" },
	{ "62 f9 7d 48 70 58 01 01", "vpshufd $1,64(%r16),%zmm3",
	  "unsupported {rw1 t1+1} ?rax ?rbx ?xmm0 ?xmm3" },
	{ "c4 e2 f9 e6 0f", "cmpbexadd %rax,%rcx,(%rdi)",
	  "unsupported {rw1 t1} ?rax ?rcx ?xmm0 ?xmm1" })

EXAMPLES(moves,
	{ "48 89 f8", "mov %rdi,%rax", "rax=rdi" },
	{ "89 f8", "mov %edi,%eax", "rax=u4(rdi)" },
	{ "b8 ff ff ff ff", "mov $-1,%eax", "rax=4294967295" },
	{ "48 c7 c0 ff ff ff ff", "mov $-1,%rax", "rax=-1" },
	{ "49 b9 00 00 00 00 01 00 00 00", "movabs $0x100000000,%r9", "r9=4294967296" },
	{ "4c 8b 54 b7 08", "mov 8(%rdi,%rsi,4),%r10", "{r8 rdi+4*rsi+8} r10=u8[0]" },
	{ "89 75 fc", "mov %esi,-4(%rbp)", "{w4 rbp-4} u4[0]=rsi" },
	{ "66 c7 00 ff ff", "movw $-1,(%rax)", "{w2 rax} t0=65535 u2[0]=t0" },
	{ "0f b7 47 02", "movzwl 2(%rdi),%eax", "{r2 rdi+2} rax=u2[0]" },
	{ "48 63 04 82", "movslq (%rdx,%rax,4),%rax", "{r4 rdx+4*rax} rax=s4[0]" },
	{ "40 0f be c7", "movsbl %dil,%eax", "rax=s1(rdi) rax=u4(rax)" },
	{ "0f b6 cc", "movzbl %ah,%ecx", "t0=rax>>8 rcx=u1(t0)" },
	{ "48 98", "cltq", "rax=s4(rax)" },
	{ "48 99", "cqto", "?rdx" },
	{ "48 0f 45 fe", "cmovne %rsi,%rdi", "rdi=rdi?rsi" },
	{ "0f 4c 7e 08", "cmovl 8(%rsi),%edi", "{r4 rsi+8} t0=u4[0] rdi=rdi?t0 rdi=u4(rdi)" })

EXAMPLES(partial_writes,
	{ "40 88 f0", "mov %sil,%al", "?rax" },
	{ "66 b8 01 00", "mov $1,%ax", "?rax" },
	{ "0f 94 c2", "sete %dl", "t1=1 t0=none?t1 ?rdx" },
	{ "30 c0", "xor %al,%al", "?rax" },
	{ "8a 07", "mov (%rdi),%al", "{r1 rdi} rax=u1[0]" },
	{ "8a 27", "mov (%rdi),%ah", "{r1 rdi} t0=u1[0] ?rax" },
	{ "88 27", "mov %ah,(%rdi)", "{w1 rdi} t0=rax>>8 u1[0]=t0" })

EXAMPLES(addresses,
	{ "48 8d 44 f7 10", "lea 16(%rdi,%rsi,8),%rax", "rax=rdi+8*rsi+16" },
	{ "8d 47 ff", "lea -1(%rdi),%eax", "rax=rdi-1 rax=u4(rax)" },
	{ "48 8d 15 00 01 00 00", "lea 0x100(%rip),%rdx", "rdx=&0x1107" },
	{ "80 3d 00 01 00 00 00", "cmpb $0,0x100(%rip)", "fuses {r1 pc+4359} t0=u1[0] t0<>0" },
	{ "48 8b 04 c5 00 10 00 00", "mov 4096(,%rax,8),%rax", "{r8 8*rax+4096} rax=u8[0]" },
	{ "48 8b 04 25 00 00 00 82", "mov -0x7e000000,%rax", "{r8 -2113929216} rax=u8[0]" },
	{ "64 48 8b 04 25 28 00 00 00", "mov %fs:0x28,%rax", "{r8 fs:40} rax=u8[0]" },
	{ "65 ff 05 00 01 00 00", "incl %gs:0x100(%rip)",
	  "{rw4 gs:pc+4359} t0=u4[0] t0=t0+1 u4[0]=t0" },
	{ "f3 48 0f ae c0", "rdfsbase %rax", "rax=special0" },
	{ "0f 18 4f 40", "prefetcht0 64(%rdi)", "{rp1 rdi+64}" },
	{ "0f ae 3f", "clflush (%rdi)", "{rp1 rdi}" },
	{ "66 0f 1f 04 00", "nopw 0(%rax,%rax,1)", "nop" },
	{ "f3 0f 1e fa", "endbr64", "nop" })

EXAMPLES(arithmetic,
	{ "48 83 c4 f8", "add $-8,%rsp", "rsp=rsp-8" },
	{ "48 29 f7", "sub %rsi,%rdi", "rdi=rdi-1*rsi" },
	{ "48 01 c0", "add %rax,%rax", "rax=2*rax rax<>0" },
	{ "48 03 47 08", "add 8(%rdi),%rax", "{r8 rdi+8} t0=u8[0] rax=rax+1*t0 rax<>0" },
	{ "01 47 08", "add %eax,8(%rdi)", "{rw4 rdi+8} t0=u4[0] t0=t0+1*rax u4[0]=t0" },
	{ "ff c9", "dec %ecx", "rcx=rcx-1 rcx=u4(rcx)" },
	{ "48 f7 d8", "neg %rax", "rax=-1*rax" },
	{ "48 6b c6 18", "imul $24,%rsi,%rax", "rax=24*rsi" },
	{ "48 0f af 07", "imul (%rdi),%rax", "{r8 rdi} t0=u8[0] rax=rax*t0" },
	{ "48 f7 ee", "imul %rsi", "?rax ?rdx" },
	{ "48 f7 37", "divq (%rdi)", "{r8 rdi} ?rax ?rdx" },
	{ "48 c1 e0 04", "shl $4,%rax", "rax=16*rax" },
	{ "48 d1 e0", "shl %rax", "rax=2*rax" },
	{ "48 c1 e0 20", "shl $32,%rax", "t1=32 rax=rax<<t1" },
	{ "48 d3 e0", "shl %cl,%rax", "rax=rax<<rcx" },
	{ "3c 83", "cmp $0x83,%al", "fuses rax<>131" },
	{ "48 39 77 08", "cmp %rsi,8(%rdi)", "fuses {r8 rdi+8} t0=u8[0] t0<>rsi" },
	{ "48 85 c0", "test %rax,%rax", "fuses rax<>0" })

EXAMPLES(bit_fields,
	{ "48 83 e4 f0", "and $-16,%rsp", "rsp=rsp&0xfffffffffffffff0" },
	{ "c1 e8 03", "shr $3,%eax", "rax=rax>>3 rax=u4(rax)" },
	{ "c0 e8 03", "shr $3,%al", "t0=rax>>3 ?rax" },
	{ "c4 e2 eb f7 07", "shrx %rdx,(%rdi),%rax", "{r8 rdi} t0=u8[0] rax=t0>>rdx" },
	{ "48 23 07", "and (%rdi),%rax", "{r8 rdi} t0=u8[0] rax=rax&t0" },
	{ "48 85 17", "test %rdx,(%rdi)", "fuses {r8 rdi} t0=u8[0] t0=t0&rdx" },
	{ "8f ea f8 10 c7 04 03 00 00", "bextr $0x304,%rdi,%rax", "t0=rdi>>4 rax=t0&0x7" },
	{ "f6 47 01 80", "testb $0x80,1(%rdi)", "fuses {r1 rdi+1} t0=u1[0] t0=t0&0x80" },
	{ "f6 c4 04", "test $4,%ah", "fuses t0=rax>>8 t0=t0&0x4" },
	{ "80 27 f7", "andb $0xf7,(%rdi)", "{rw1 rdi} t0=u1[0] t0=t0&0xf7 u1[0]=t0" },
	{ "f0 83 0f 08", "lock orl $8,(%rdi)", "{rwa4 rdi} t0=u4[0] t0=t0|0x8 u4[0]=t0" },
	{ "48 0f ba e0 23", "bt $35,%rax", "t0=rax&0x800000000" },
	{ "0f ba 37 01", "btrl $1,(%rdi)", "{rw4 rdi} t0=u4[0] t0=t0&0xfffffffd u4[0]=t0" })

EXAMPLES(no_type_survives_a_write,
	{ "31 c0", "xor %eax,%eax", "rax=0" },
	{ "48 29 ff", "sub %rdi,%rdi", "rdi=0" },
	{ "48 31 f7", "xor %rsi,%rdi", "?rdi" },
	{ "48 87 f7", "xchg %rsi,%rdi", "t0=rdi rdi=rsi rsi=t0" },
	{ "48 87 07", "xchg %rax,(%rdi)", "{rwa8 rdi} t0=u8[0] u8[0]=rax rax=t0" },
	{ "f0 0f c1 07", "lock xadd %eax,(%rdi)",
	  "{rwa4 rdi} t0=u4[0] t1=t0+1*rax rax=u4(t0) u4[0]=t1" },
	{ "f0 48 0f b1 37", "lock cmpxchg %rsi,(%rdi)",
	  "{rwa8 rdi} t0=u8[0] t1=t0?rsi rax=t0 u8[0]=t1" },
	{ "f0 48 0f c7 0f", "lock cmpxchg16b (%rdi)", "{rwa16 rdi} ?rax ?rdx" },
	{ "f3 48 0f b8 47 08", "popcnt 8(%rdi),%rax", "{r8 rdi+8} ?rax" },
	{ "0f a2", "cpuid", "?rax ?rdx ?rcx ?rbx" })

EXAMPLES(stack,
	{ "55", "push %rbp", "{ws8 rsp-8} u8[0]=rbp rsp=rsp-8" },
	{ "6a ff", "push $-1", "{ws8 rsp-8} t0=-1 u8[0]=t0 rsp=rsp-8" },
	{ "ff 77 08", "push 8(%rdi)", "{r8 rdi+8} {ws8 rsp-8} t0=u8[0] u8[1]=t0 rsp=rsp-8" },
	{ "9c", "pushf", "{ws8 rsp-8} u8[0]=none rsp=rsp-8" },
	{ "5b", "pop %rbx", "{rs8 rsp} rbx=u8[0] rsp=rsp+8" },
	{ "5c", "pop %rsp", "{rs8 rsp} rsp=u8[0]" },
	{ "8f 44 24 08", "pop 8(%rsp)", "{w8 rsp+16} {rs8 rsp} t0=u8[1] u8[0]=t0 rsp=rsp+8" },
	{ "c8 20 00 00", "enter $32,$0", "{ws8 rsp-8} u8[0]=rbp rbp=rsp-8 rsp=rbp-32" },
	{ "c9", "leave", "{rs8 rbp} rsp=rbp+8 rbp=u8[0]" })

EXAMPLES(branches,
	{ "eb fe", "jmp .", "jump 0x1000" },
	{ "72 0e", "jb .+16", "maybe jump 0x1010" },
	{ "e2 fe", "loop .", "maybe jump 0x1000 rcx=rcx-1" },
	{ "f2 eb 0d", "bnd jmp .+16", "jump 0x1010" },
	{ "3e ff e0", "notrack jmp *%rax", "jump *rax" },
	{ "ff 24 c5 40 00 00 00", "jmp *64(,%rax,8)", "jump *t0 {r8 8*rax+64} t0=u8[0]" },
	{ "e8 0b 00 00 00", "call .+16", "call 0x1010 {ws8 rsp-8}" },
	{ "ff 50 08", "call *8(%rax)", "call *t0 {r8 rax+8} {ws8 rsp-8} t0=u8[0]" },
	{ "c3", "ret", "return {rs8 rsp} rsp=rsp+8" },
	{ "f3 c3", "rep ret", "return {rs8 rsp} rsp=rsp+8" },
	{ "c2 10 00", "ret $16", "return {rs8 rsp} rsp=rsp+24" },
	{ "c7 f8 0a 00 00 00", "xbegin .+16", "maybe jump 0x1010 ?rax" },
	{ "0f 01 d5", "xend", "" },
	{ "0f 05", "syscall", "syscall ?rax ?rcx ?r11" },
	{ "cd 80", "int $0x80", "syscall ?rax" },
	{ "0f 0b", "ud2", "trap" },
	{ "cc", "int3", "trap" },
	{ "06", ".byte 0x06", "invalid" })

EXAMPLES(strings,
	{ "48 a5", "movsq", "{r8 rsi} {w8 rdi} t0=u8[0] u8[1]=t0 rsi=rsi+8 rdi=rdi+8" },
	{ "a5", "movsl", "{r4 rsi} {w4 rdi} t0=u4[0] u4[1]=t0 rsi=rsi+4 rdi=rdi+4" },
	{ "f3 a4", "rep movsb", "{r*1 rsi} {w*1 rdi} rsi=rsi+1*rcx rdi=rdi+1*rcx rcx=0" },
	{ "f3 48 ab", "rep stosq", "{w*8 rdi} rdi=rdi+8*rcx rcx=0" },
	{ "f2 ae", "repne scasb", "{r*1 rdi} rdi=rdi+1*t1 ?rcx" })

EXAMPLES(vectors,
	{ "66 48 0f 6e cf", "movq %rdi,%xmm1", "xmm1=rdi" },
	{ "66 48 0f 7e c8", "movq %xmm1,%rax", "rax=xmm1" },
	{ "44 0f 28 f9", "movaps %xmm1,%xmm15", "xmm15=xmm1" },
	{ "0f 10 47 10", "movups 16(%rdi),%xmm0", "{rf16 rdi+16} xmm0=u8[0]" },
	{ "c5 fe 7f 17", "vmovdqu %ymm2,(%rdi)", "{wf32 rdi} u8[0]=xmm2" },
	{ "f2 0f 10 47 08", "movsd 8(%rdi),%xmm0", "{rf8 rdi+8} xmm0=u8[0]" },
	{ "0f 16 47 08", "movhps 8(%rdi),%xmm0", "{rf8 rdi+8} xmm0=xmm0" },
	{ "0f 17 47 08", "movhps %xmm0,8(%rdi)", "{wf8 rdi+8}" },
	{ "c5 f1 6c c2", "vpunpcklqdq %xmm2,%xmm1,%xmm0", "xmm0=xmm1" },
	{ "66 48 0f 3a 22 c0 00", "pinsrq $0,%rax,%xmm0", "xmm0=rax" },
	{ "66 48 0f 3a 16 c0 01", "pextrq $1,%xmm0,%rax", "?rax" },
	{ "66 0f ef c0", "pxor %xmm0,%xmm0", "xmm0=0" },
	{ "f2 0f 58 07", "addsd (%rdi),%xmm0", "{rf8 rdi} ?xmm0" },
	{ "db 2f", "fldt (%rdi)", "{rf10 rdi}" },
	{ "62 e1 fd 08 7e e0", "vmovq %xmm20,%rax", "rax=t1" },
	{ "62 f1 fe 48 6f 4f 02", "vmovdqu64 128(%rdi),%zmm1", "{rf64 rdi+128} xmm1=u8[0]" },
	{ "62 f1 fe 49 6f 0f", "vmovdqu64 (%rdi),%zmm1{%k1}", "{rf64 rdi} ?xmm1" },
	{ "c4 e2 6d 90 44 8f 08", "vpgatherdd %ymm2,8(%rdi,%ymm1,4),%ymm0",
	  "{rf4 rdi+4*t1+8} ?xmm0 ?xmm2" })
/* clang-format on */

static void expect_text(struct __test_metadata *_metadata, const char *hex, const char *att,
			const char *name)
{
	struct strpool strings __cleanup(strpool__deinit) = { 0 };
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	u8 bytes[MAX_LENGTH];
	struct insn insn;

	x86->decode(x86, bytes, parse_hex(hex, bytes), ADDRESS, &insn);
	x86->format(x86, bytes, &insn, &(struct insn_text_style){ 0 }, &text);
	if (att)
		EXPECT_STREQ(att, textbuf__text(&text));
	EXPECT_STREQ(name, insn__name(&insn, x86, bytes, &strings));
}

TEST(a_suffix_or_prefix_never_changes_the_name)
{
	static const struct {
		const char *hex, *att, *name;
	} examples[] = {
		{ "00 c3", "addb %al, %bl", "add" },
		{ "66 01 c3", "addw %ax, %bx", "add" },
		{ "01 c3", "addl %eax, %ebx", "add" },
		{ "48 01 c3", "addq %rax, %rbx", "add" },
		{ "f0 83 07 01", "lock addl $1, (%rdi)", "add" },
		{ "e8 00 00 00 00", "callq 0x1005", "call" },
		{ "c3", "retq", "ret" },
		{ "72 00", "jb 0x1002", "jb" },
		{ "7c 00", "jl 0x1002", "jl" },
		{ "29 c3", "subl %eax, %ebx", "sub" },
		{ "18 c3", "sbbb %al, %bl", "sbb" },
		{ "c1 e0 04", "shll $4, %eax", "shl" },
		{ "a4", "movsb (%rsi), (%rdi)", "movsb" },
		{ "f3 a4", "rep movsb (%rsi), (%rdi)", "movsb" },
		{ "0f be 07", "movsbl (%rdi), %eax", "movsx" },
		{ "f2 e9 00 00 00 00", "bnd jmp 0x1006", "jmp" },
		/* Capstone's versions spell these differently. */
		{ "3e ff e0", NULL, "jmp" },
		{ "f3 c3", NULL, "ret" },
		/*
		 * Capstone 4 does not know the first, and gives the second a vector for an index.
		 */
		{ "62 f2 7d 48 78 18", "vpbroadcastb (%rax), %zmm3", "vpbroadcastb" },
		{ "62 e1 f5 20 ef 0c d7", "vpxorq (%rdi,%rdx,8), %ymm17, %ymm17", "vpxorq" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(examples); i++)
		expect_text(_metadata, examples[i].hex, examples[i].att, examples[i].name);
}

#ifdef HAVE_LIBBFD_SUPPORT
TEST(libopcodes_knows_what_capstone_does_not)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	u8 bytes[MAX_LENGTH];
	struct insn insn;

	x86->decode(x86, bytes, parse_hex("0f 01 e8", bytes), ADDRESS, &insn);
	EXPECT_TRUE(library_text__append(x86, bytes, &insn, &(struct insn_text_style){ 0 }, &text));
	EXPECT_STREQ("serialize", textbuf__text(&text));
}
#endif

TEST(registers_have_their_dwarf_numbers)
{
	EXPECT_STREQ("rdx", reg(x86->dwarf_register(1)));
	EXPECT_STREQ("rsp", reg(x86->dwarf_register(7)));
	EXPECT_STREQ("none", reg(x86->dwarf_register(16)));
	EXPECT_STREQ("xmm0", reg(x86->dwarf_register(17)));
	EXPECT_STREQ("xmm15", reg(x86->dwarf_register(32)));
	EXPECT_STREQ("none", reg(x86->dwarf_register(33)));
	EXPECT_EQ(x86, arch__for_elf(EM_X86_64, false));
	EXPECT_EQ(NULL, arch__for_elf(EM_X86_64, true));
	EXPECT_EQ(NULL, arch__for_elf(EM_RISCV, false));
}

static bool is_sound(const struct insn *insn, size_t size)
{
	for (u8 i = 0; i < insn->nr_ops; i++) {
		const struct op *op = &insn->ops[i];
		bool transfers = op->kind == OP_LOAD || op->kind == OP_STORE;

		if (transfers && (op->operand >= insn->nr_mems || op->size > sizeof(u64)))
			return false;
	}
	return insn->length >= 1 && insn->length <= size && insn->nr_ops <= INSN_MAX_OPS &&
	       insn->nr_mems <= INSN_MAX_MEMS && insn->written < BIT(x86->nr_regs);
}

TEST(any_bytes_give_a_sound_instruction)
{
	enum {
		NR_TRIES = 300000
	};

	for (u64 seed = 0; seed < NR_TRIES; seed++) {
		u64 words[] = { hash__add(hash__add(0, seed), 1),
				hash__add(hash__add(1, seed), 2) };
		size_t size = 1 + seed % MAX_LENGTH;
		struct insn insn;

		x86->decode(x86, (const u8 *)words, size, ADDRESS, &insn);
		ASSERT_TRUE(is_sound(&insn, size))
		TH_LOG("seed %" PRIu64, seed);
	}
}

TEST_HARNESS_MAIN
