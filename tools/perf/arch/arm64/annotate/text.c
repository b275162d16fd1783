// SPDX-License-Identifier: GPL-2.0-only
/*
 * arm64: instruction text. Capstone 4 stops at Armv8.0, so the later loads, stores, atomics and
 * branches are spelled here, as are the instructions that go round them in every vectorised loop.
 */
#include "arch/arm64/annotate/arm64.h"
#include "arch/library-text.h"
#include "arch/template-text.h"
#include "lib/cursor.h"

/* clang-format off */
#define ZR(field)	"<" #field ".5=31|<" #field ".5>|zr>"
#define SP(field)	"<" #field ".5=31|x<" #field ".5>|sp>"
#define X(field)	"x" ZR(field)
#define BY_SF(field)	"<31|w|x>" ZR(field)
#define BY_SIZE(field)	"<30.2|w|w|w|x>" ZR(field)
#define PAIR(field)	"<30|w|x><" #field ".5>, <30|w|x><" #field ".5=30|<" #field ".5+1>|zr>"
#define SIZE		"<30.2|b|h|>"
#define BASE		"[" SP(5) "]"
#define UNSCALED	"[" SP(5) "<12.9||, #<s12.9>>]"
#define CONDITION	"<0.4|eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le|al|nv>"
#define ATOMIC		"<12.3|add|clr|eor|set|smax|smin|umax|umin>"

#define LANE(field)	"<" #field ".2|b|h|s|d>"
/* A load's `dtype` field gives the size in memory, its sign, and the size of a lane. */
#define LOADED(dtype)	"<" dtype "|b|b|b|b|sw|h|h|h|sh|sh|w|w|sb|sb|sb|d>" \
			Z("<" dtype "|b|h|s|d|d|h|s|d|d|s|s|d|d|s|h|d>") ZEROING
#define BY_DTYPE(dtype, b, h, w, d) \
	"<" dtype "|" b "|" b "|" b "|" b "|" w "|" h "|" h "|" h "|" \
	h "|" h "|" w "|" w "|" b "|" b "|" b "|" d ">"
#define LOAD_SHIFT	BY_DTYPE("21.4", "", ", lsl #1", ", lsl #2", ", lsl #3")
#define LOAD_OFFSET	BY_DTYPE("23.2,13.2", "<16.6>", "<16.6*2>", "<16.6*4>", "<16.6*8>")
#define ELEMENT		"<23.2|b|h|w|d>"
#define Z(lane)		" {z<0.5>." lane "}, "
#define Z_LIST		" {z<0.5>." LANE(23) "<21.2||, z<0.5+1>." LANE(23) "|-z<0.5+2>." LANE(23) "|-z<0.5+3>." LANE(23) ">}, "
#define ZEROING		"p<10.3>/z, "
#define GOVERNED	"p<10.3>, "
#define SHIFT		"<23.2||, lsl #<23.2>>"
#define INDEXED(shift)	"[" SP(5) ", " X(16) shift "]"
#define IN_LENGTHS	"[" SP(5) "<16.4||, #<s16.4>, mul vl>]"
#define IN_LISTS	"[" SP(5) "<16.4||, #<21.2|<s16.4>|<s16.4*2>|<s16.4*3>|<s16.4*4>>, mul vl>]"
#define WHOLE_REGISTER	"<14|p|z><0.5>, [" SP(5) "<16.6,10.3||, #<s16.6,10.3>, mul vl>]"
#define STRUCTURES	"<21.2|nt1|2|3|4>" ELEMENT Z_LIST
#define GATHER(lane)	"ld<13||ff>1<14|s|>" ELEMENT Z(lane) ZEROING
#define SCATTER(lane)	"st1" ELEMENT Z(lane) GOVERNED
#define BY_WORDS(lane, sign) "[" SP(5) ", z<16.5>." lane ", <" #sign "|u|s>xtw<21|| #<23.2>>]"
#define BY_DOUBLES	"[" SP(5) ", z<16.5>.d<21||, lsl #<23.2>>]"
#define FROM_VECTOR(lane) "[z<5.5>." lane "<16.5||, #<23.2|<16.5>|<16.5*2>|<16.5*4>|<16.5*8>>>]"
#define EVERY_ELEMENT	"<22.2|b|h|w|d> " X(0) "<16.4||, all, mul #<16.4=15|<16.4+1>|16>>"

static const struct text_template templates[] = {
	{ 0x7c000000, 0x14000000, "b<31||l> <@>" },
	{ 0xff000000, 0x54000000, "b<4||c>." CONDITION " <@>" },
	{ 0x7e000000, 0x34000000, "cb<24||n>z " BY_SF(0) ", <@>" },
	{ 0x7e000000, 0x36000000, "tb<24||n>z " BY_SF(0) ", #<31,19.5>, <@>" },
	{ 0xffdff81f, 0xd61f081f, "b<21||l>ra<10|a|b>z " X(5) },
	{ 0xffdff800, 0xd71f0800, "b<21||l>ra<10|a|b> " X(5) ", " SP(0) },
	{ 0xfffffbff, 0xd65f0bff, "reta<10|a|b>" },
	{ 0xfffffbff, 0xd69f0bff, "ereta<10|a|b>" },
	{ 0xffff0000, 0x00000000, "udf #<0.16>" },

	{ 0xffffff3f, 0xd503241f, "bti<6.2|| c| j| jc>" },
	{ 0xffffff1f, 0xd503231f, "<7|pac|aut>i<6|a|b><5|z|sp>" },
	{ 0xffffff3f, 0xd503211f, "<7|pac|aut>i<6|a|b>1716" },
	{ 0xffffffff, 0xd50320ff, "xpaclri" },
	{ 0xffffe000, 0xdac10000, "<12|pac|aut><11|i|d><10|a|b> " X(0) ", " SP(5) },
	{ 0xffffe3e0, 0xdac123e0, "<12|pac|aut><11|i|d>z<10|a|b> " X(0) },
	{ 0xfffffbe0, 0xdac143e0, "xpac<10|i|d> " X(0) },
	{ 0xff200400, 0xf8200400, "ldra<23|a|b> " X(0) ", [" SP(5) "<22,12.9||, #<s22,12.9*8>>]<11||!>" },

	/* Capstone 4 prints a negative post-index unsigned, and refuses some ldtr. */
	{ 0x3fa00c00, 0x38000400, "<22|st|ld>r" SIZE " " BY_SIZE(0) ", " BASE ", #<s12.9>" },
	{ 0x3fa00c00, 0x38800400, "ldrs<30.2|b|h|w> <22|x|w>" ZR(0) ", " BASE ", #<s12.9>" },
	{ 0x3f200c00, 0x3c000400, "<22|st|ld>r <23|<30.2|b|h|s|d>|q><0.5>, " BASE ", #<s12.9>" },
	{ 0x3fa00c00, 0x38000800, "<22|st|ld>tr" SIZE " " BY_SIZE(0) ", " UNSCALED },
	{ 0x3fa00c00, 0x38800800, "ldtrs<30.2|b|h|w> <22|x|w>" ZR(0) ", " UNSCALED },

	{ 0x3fa08c1f, 0x3820001f, "st" ATOMIC "<22||l>" SIZE " " BY_SIZE(16) ", " BASE },
	{ 0x3f208c00, 0x38200000, "ld" ATOMIC "<23||a><22||l>" SIZE " " BY_SIZE(16) ", " BY_SIZE(0) ", " BASE },
	{ 0x3f20fc00, 0x38208000, "swp<23||a><22||l>" SIZE " " BY_SIZE(16) ", " BY_SIZE(0) ", " BASE },
	{ 0x3fa07c00, 0x08a07c00, "cas<22||a><15||l>" SIZE " " BY_SIZE(16) ", " BY_SIZE(0) ", " BASE },
	{ 0xbfa07c00, 0x08207c00, "casp<22||a><15||l> " PAIR(16) ", " PAIR(0) ", " BASE },
	{ 0x3fa08000, 0x08800000, "<22|stllr|ldlar>" SIZE " " BY_SIZE(0) ", " BASE },
	{ 0x3fe0fc00, 0x38a0c000, "ldapr" SIZE " " BY_SIZE(0) ", " BASE },
	{ 0x3fa00c00, 0x19000000, "<22|stl|ldap>ur" SIZE " " BY_SIZE(0) ", " UNSCALED },
	{ 0x3fa00c00, 0x19800000, "ldapurs<30.2|b|h|w> <22|x|w>" ZR(0) ", " UNSCALED },
	{ 0xffffbc00, 0xf83f9000, "<14|st|ld>64b " X(0) ", " BASE },
	{ 0xffe0ec00, 0xf820a000, "st64bv<12|0|> " X(16) ", " X(0) ", " BASE },

	{ 0xffe00c00, 0xd9600000, "ldg " X(0) ", [" SP(5) "<12.9||, #<s12.9*16>>]" },
	{ 0xff200c00, 0xd9200000, "<22.2|stzgm||stgm|ldgm> " X(0) ", " BASE },
	{ 0xff200000, 0xd9200000, "st<22||z><23||2>g " SP(0) ", [" SP(5) "<10.2||], #<s12.9*16>|<12.9||, #<s12.9*16>>]|, #<s12.9*16>]!>" },
	{ 0xfe400000, 0x68000000, "stgp " X(0) ", " X(10) ", [" SP(5) "<23.2||], #<s15.7*16>|<15.7||, #<s15.7*16>>]|, #<s15.7*16>]!>" },
	{ 0xfbe00c00, 0x19c00400, "set<26||g><14.2|p|m|e><12||t><13||n> [x<0.5>]!, x<5.5>!, " X(16) },
	{ 0xfb200c00, 0x19000400, "cpy<26|f|><22.2|p|m|e><12.2||wt|rt|t><14.2||wn|rn|n> [x<0.5>]!, [x<16.5>]!, x<5.5>!" },

	{ 0xfe00c000, 0xa4004000, "ld<13||ff>1" LOADED("21.4") INDEXED(LOAD_SHIFT) },
	{ 0xfe00e000, 0xa400a000, "ld<20||nf>1" LOADED("21.4") IN_LENGTHS },
	{ 0xfe00e000, 0xa400c000, "ld" STRUCTURES ZEROING INDEXED(SHIFT) },
	{ 0xfe10e000, 0xa400e000, "ld" STRUCTURES ZEROING IN_LISTS },
	{ 0xfe40e000, 0xa4000000, "ld1r<21|q|o>" ELEMENT Z(LANE(23)) ZEROING INDEXED(SHIFT) },
	{ 0xfe50e000, 0xa4002000, "ld1r<21|q|o>" ELEMENT Z(LANE(23)) ZEROING "[" SP(5) "<16.4||, #<21|<s16.4*16>|<s16.4*32>>>]" },
	{ 0xffc0a000, 0x85800000, "ldr " WHOLE_REGISTER },
	{ 0xffc0a000, 0xe5800000, "str " WHOLE_REGISTER },
	{ 0xfe00e000, 0xe4004000, "st1" ELEMENT Z(LANE(21)) GOVERNED INDEXED(SHIFT) },
	{ 0xfe10e000, 0xe400e000, "st1" ELEMENT Z(LANE(21)) GOVERNED IN_LENGTHS },
	{ 0xfe00e000, 0xe4006000, "st" STRUCTURES GOVERNED INDEXED(SHIFT) },
	{ 0xfe10e000, 0xe410e000, "st" STRUCTURES GOVERNED IN_LISTS },
	{ 0xfe40e000, 0xe440a000, SCATTER("<21|d|s>") FROM_VECTOR("<21|d|s>") },
	{ 0xfe40e000, 0xe400a000, SCATTER("d") BY_DOUBLES },
	{ 0xfe00a000, 0xe4008000, SCATTER("<22|d|s>") BY_WORDS("<22|d|s>", 14) },
	{ 0xfe20e000, 0xe4002000, "stnt1" ELEMENT Z("<22|d|s>") GOVERNED "[z<5.5>.<22|d|s>, " X(16) "]" },
	{ 0xffc08000, 0x85c00000, "prf<13.2|b|h|w|d> #<0.4>, " GOVERNED "[" SP(5) "<16.6||, #<s16.6>, mul vl>]" },
	{ 0xbfa08000, 0x84200000, "prf<13.2|b|h|w|d> #<0.4>, " GOVERNED "[" SP(5) ", z<16.5>.<30|s|d>, <22|u|s>xtw<13.2|| #<13.2>>]" },
	{ 0xffe08000, 0xc4608000, "prf<13.2|b|h|w|d> #<0.4>, " GOVERNED "[" SP(5) ", z<16.5>.d<13.2||, lsl #<13.2>>]" },
	{ 0xfe60e000, 0x8400c000, "prf" ELEMENT " #<0.4>, " GOVERNED INDEXED(SHIFT) },
	{ 0xbe60e000, 0x8400e000, "prf" ELEMENT " #<0.4>, " GOVERNED FROM_VECTOR("<30|s|d>") },
	{ 0xfe408000, 0x84408000, "ld1r" LOADED("23.2,13.2") "[" SP(5) "<16.6||, #" LOAD_OFFSET ">]" },
	{ 0xbe608000, 0x84208000, GATHER("<30|s|d>") FROM_VECTOR("<30|s|d>") },
	{ 0xbe608000, 0x84008000, "ldnt1<13.2|s|>" ELEMENT Z("<30|s|d>") ZEROING "[z<5.5>.<30|s|d>, " X(16) "]" },
	{ 0xfe408000, 0xc4408000, GATHER("d") BY_DOUBLES },
	{ 0xbe008000, 0x84000000, GATHER("<30|s|d>") BY_WORDS("<30|s|d>", 22) },

	{ 0xff20e000, 0x25200000, "while<10.2,4|ge|gt|lt|le|hs|hi|lo|ls> p<0.4>." LANE(22) ", <12|w|x>" ZR(5) ", <12|w|x>" ZR(16) },
	{ 0xff3ffff0, 0x2518e3e0, "ptrue p<0.4>." LANE(22) },
	{ 0xff30ffe0, 0x0420e3e0, "cnt" EVERY_ELEMENT },
	{ 0xff30fbe0, 0x0430e3e0, "<10|inc|dec>" EVERY_ELEMENT },
	{ 0xffa0f800, 0x04205000, "add<22|v|p>l " SP(0) ", " SP(16) ", #<s5.6>" },
};
/* clang-format on */

void arm64__format(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		   const struct insn_text_style *style, struct textbuf *text)
{
	struct cursor code = cursor__over(bytes, insn->length, false);
	u32 word = cursor__u32(&code);

	if (code.overrun)
		textbuf__add(text, "(bad)");
	else if (!template_text__append(templates, ARRAY_SIZE(templates), word, insn, text) &&
		 !library_text__append(arch, bytes, insn, style, text))
		textbuf__printf(text, ".inst 0x%08x", word);
}
