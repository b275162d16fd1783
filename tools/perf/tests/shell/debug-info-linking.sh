#!/bin/bash
# Code that was folded, dropped or rewritten after compiling never gets another function's types
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/fields.sh"
require gcc clang ld.lld ld.gold rustc

for linker in lld gold; do
	for compiler in 'gcc -fno-ipa-icf' clang; do
		read -r -a compile <<<"$compiler -g -O2 -ffunction-sections -c $SOURCES/twins.c"
		"${compile[@]}"
		"${compile[@]}" -DAPPLES -o apples.o
		"${compile[@]}" -DPEARS -o pears.o
		for objects in twins.o 'apples.o pears.o'; do
			echo "$compiler, $linker: $objects"
			# shellcheck disable=SC2086
			gcc -fuse-ld=$linker -Wl,--icf=all -o p $objects
			expect_unknown apple_weight 'only one copy.*--icf=none'
			expect_unknown pear_shape 'only one copy'
			expect_touches apple_pips 'struct apple +0x10 (seeds)'
			expect_touches age_of 'struct apple +0x20 (age)'
		done
	done
done

echo "folded by GCC"
cat >p.c <<'EOF'
struct apple { long id, weight; };
struct pear { long id, ripeness; };
static __attribute__((noinline)) long weight(void *p) { struct apple *a = p; return ((long *)a)[1]; }
static __attribute__((noinline)) long ripeness(void *p) { struct pear *a = p; return ((long *)a)[1]; }
int main(int argc, char **argv) { return weight(argv[0]) + ripeness(argv[1]); }
EOF
gcc -g -O2 -fno-ipa-sra -o p p.c
expect_unknown ripeness 'only one copy.*-fno-ipa-icf'

echo "folded by rustc"
cat >p.rs <<'EOF'
#[repr(C)] pub struct Apple { id: u64, weight: u64 }
#[repr(C)] pub struct Pear { id: u64, ripeness: u64 }
#[no_mangle] #[inline(never)] pub fn weight(apple: &Apple) -> u64 { apple.weight }
#[no_mangle] #[inline(never)] pub fn ripeness(pear: &Pear) -> u64 { pear.ripeness }
EOF
rustc -O -g -A warnings --crate-type cdylib p.rs -o p
expect_unknown weight 'only one copy'

echo "a dropped section, whose functions are left at the addresses of others"
{
	echo 'struct dead { long a, b; }; struct live { long c, d; };'
	echo '__thread struct dead lost; __thread struct live kept;'
	for i in {1..600}; do echo "long dead$i(struct dead *p) { return p->b + lost.b; }"; done
	echo '__attribute__((section(".text.live"), noinline)) long live(struct live *p) { return p->d * kept.d * kept.c; }'
	echo '__attribute__((section(".text.live"))) int main(int c, char **v) { kept.c = kept.d = c; return live((void *)v); }'
} >p.c
for compiler in 'gcc -fno-ipa-icf' clang; do
	$compiler -g -O2 -fdata-sections -c p.c
	for linker in bfd gold lld; do
		gcc -fuse-ld=$linker -Wl,--gc-sections -o p p.o
		expect_touches live 'struct live +0x8 (d)' 'struct live +0 (c)'
	done
done

echo "functions that have changed places since the debug info was made"
cat >p.c <<'EOF'
struct a { long x, y; };
struct b { long u, v; };
__attribute__((section(".text.sorted." A))) long short_one(struct a *p) { return p->y; }
__attribute__((section(".text.sorted." B))) long long_one(struct b *p) { return p->v * 1000003; }
int main(void) { return 0; }
EOF
gcc -g -O2 -DA='"1"' -DB='"2"' -Wl,--build-id=none -o before p.c
gcc -O2 -DA='"2"' -DB='"1"' -Wl,--build-id=none -o p p.c
objcopy --only-keep-debug before p.debug
objcopy --add-gnu-debuglink=p.debug p
expect_unknown short_one 'rewritten after linking'
expect_unknown long_one 'rewritten after linking'

echo "BOLT's note"
note() {
	printf '\4\0\0\0\100\0\0\0\4\0\0\0GNU\0%-64s' "llvm-bolt before -o p $1" >note
	objcopy --add-section .note.bolt_info=note before p
}
note ''
expect_unknown short_one 'BOLT .*-update-debug-sections'
note -update-debug-sections
expect_touches short_one 'struct a +0x8 (y)'
