#!/bin/bash
# With no DWARF, types come from BTF: a section, a named file, or a module's on top of its kernel's
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/shop.sh"
. "$(dirname "$0")/lib/fields.sh"
. "$(dirname "$0")/lib/tmux.sh"
require gcc clang pahole {aarch64,powerpc64}-linux-gnu-gcc

# keep_only_btf FILE [PAHOLE_OPTION...]: also leaves the BTF in FILE.btf.
keep_only_btf() {
	pahole --btf_encode_detached="$1.btf" "${@:2}" "$1"
	"${OBJCOPY:-objcopy}" --strip-debug --add-section .BTF="$1.btf" "$1"
}

build() {
	"$@" -g -O2 -c "$SOURCES/prototypes.c"
	"$@" -g -O2 -c "$SOURCES/prototypes.c" -DOTHER -o other.o
	"$@" -o p prototypes.o other.o
	cp p whole
	keep_only_btf p
}

echo "a program"
build gcc
expect_touches second_argument 'struct node +0 (key)'
expect_touches bit_field 'struct node +0x18 (flags)' 'struct flags +0 (high)'
expect_touches indirect 'struct node +0x20 (locate)' 'point_t +0x8 (y)'
expect_touches unnamed 'struct node +0x28 (counts)' 'typeof(node.counts[0]) +0x8 (misses)'
expect_touches flexible 'struct node +0x30 (tail)'
expect_touches unlikely.cold 'struct node +0 (key)'
expect_touches "$(nm p | grep -o 'clone\..*')" 'struct node +0 (key)' 'struct node +0x30 (tail)'
expect_touches own_twin 'struct twin +0x8 (down)'
expect_touches other_twin 'struct twin +0x8 (right)'
expect_unknown shared_name 'BTF has no local variables.*DWARF has them'
expect_unknown untyped 'BTF has no local variables.*DWARF has them'
expect_touches cast_arm 'struct value +0 (as.text|as.table)' '(unknown)'
expect_touches take_turns '(unknown)'

echo "the views say where the types are from, and have the layout that DWARF gives"
sample indirect
run "$PERF" report -i perf.data --stdio -s type
expect_match '^# The types of p are from BTF'
run "$PERF" annotate -i perf.data --data-type --layout --advise --stdio
expect_match '^# The types of p are from BTF'
expect_match indirect
run "$PERF" annotate -i perf.data --data-type --html page.html
expect_match '<p>The types of p are from BTF' page.html
for command in 'annotate --data-type' 'report -s typeoff'; do
	start "'$PERF' $command"
	sees '^ *The types of p are from BTF' node
	quits q
done
run "$PERF" annotate -i perf.data --json
expect_equal p "$(jq -r '.types_from_btf[]' out)"
jq -c '.types[] | [.name, .size, (.. | .members? // empty | .[] | [.path, .offset, .size])]' out >from-btf
cp p stripped
objcopy --add-section .BTF=p.btf whole p
run "$PERF" annotate -i perf.data --json
expect_equal 0 "$(jq '.types_from_btf | length' out)"
jq -c '.types[] | [.name, .size, (.. | .members? // empty | .[] | [.path, .offset, .size])]' out >from-dwarf
expect_same from-dwarf from-btf

echo "--btf"
objcopy --strip-debug whole p
sample own_twin
for file in p.btf stripped; do
	list_fields --btf $file
	expect_match down
done
build_shop gcc -g -O2
keep_only_btf shop
list_fields --btf shop.btf
expect_match 'build it with -g.*shop.btf describes other functions' err
list_fields --btf shop
expect_match 'shop: its build id is that of another file' err
run_fails "$PERF" report -i perf.data --btf absent
expect_match '--btf absent: No such file' err

echo "damage"
head -c 200 p.btf >short.btf
cp p.btf wild.btf
printf '\377\377\377\0' | dd of=wild.btf bs=1 seek=24 conv=notrunc status=none
for file in short.btf wild.btf; do
	objcopy --update-section .BTF=$file stripped p
	expect_unknown own_twin 'cannot read the BTF in .*/p: it is damaged'
done

echo "clang drops a static function's unused argument, and keeps its name"
cat >p.c <<'EOF'
struct a { long x, y; };
struct b { long u, v; };
static __attribute__((noinline)) long pick(struct a *unused, struct b *b) { return b->v; }
int main(int argc, char **argv) { return pick((void *)argv[0], (void *)argv[1]) + 1; }
EOF
clang -g -O2 -o p p.c
keep_only_btf p
expect_unknown pick BTF

echo "two locks of one struct are no array of locks"
{
	echo 'struct lock { long word; }; void take(struct lock *lock) { lock->word = 1; }'
	for i in {1..20}; do echo "struct holder$i { long pad[$i]; struct lock lock; } holder$i;"; done
	echo 'long both(void *p) { take(p); take((struct lock *)p + 2); return ((long *)p)[40]; }'
	echo 'int main(void) { return 0; }'
} >p.c
gcc -g -O1 -fno-inline -o p p.c
keep_only_btf p
expect_unknown both BTF

echo "nor are two larger members, a member and a link in line with it, or a result's member"
{
	cat <<'EOF'
struct link { struct link *next, *previous; };
struct queue { long size; struct link link; };
struct pool { long low, high; };
struct slot { long key, value; };
struct both { long flags, mode, state; struct pool first, second; } both;
struct device { long flags, mode, state; struct queue queue; long spare; struct link link; } device;
#define KEPT __attribute__((noipa))
KEPT void fill(struct pool *pool) { pool->low = 1; }
KEPT void wait_on(struct queue *queue) { queue->size = 1; }
KEPT void unlink_one(struct link *link) { link->next = 0; }
KEPT void clear(struct slot *slot) { slot->key = 0; }
KEPT void *allocate(void) { return 0; }
long twice(void *p) { struct both *b = p; fill(&b->first); fill(&b->second); return b->mode; }
long in_line(void *p) { struct device *d = p; wait_on(&d->queue); unlink_one(&d->link); return d->flags; }
long of_result(long count) {
	struct { long flags; struct slot slots[4]; } *table = allocate();
	clear(table->slots);
	for (long i = 0; i < count; i++) clear(&table->slots[i]);
	return table->flags;
}
long stepped(void *p) { struct slot *slot = p; clear(slot); clear(slot + 1); return slot[2].value; }
int main(void) { return 0; }
EOF
	for i in {1..20}; do echo "struct holder$i { long pad[$i]; struct link link; } holder$i;"; done
} >p.c
gcc -g -O1 -o p p.c
keep_only_btf p
sample twice in_line of_result
list_fields
expect_no_match '^struct (pool|queue|slot) '
expect_touches stepped 'struct slot +0x8 (value)'

echo "owners, layouts and advice name functions, in a program of several units"
cat >node.h <<'EOF'
struct node { struct node *next; long cold[20], key; };
struct shop { long id, *prices; };
EOF
cat >walk.c <<'EOF'
#include "node.h"
long walk(struct node *node) { long sum = 0; for (; node; node = node->next) sum += node->key; return sum; }
EOF
cat >p.c <<'EOF'
#include "node.h"
long price(struct shop *shop, long index) { return shop->prices[index]; }
int main(void) { return 0; }
EOF
gcc -gbtf -O2 -o by-gcc p.c walk.c
gcc -g -O2 -o by-pahole p.c walk.c
keep_only_btf by-pahole
for program in by-gcc by-pahole; do
	cp $program p
	sample walk,count=50 price,count=50
	run "$PERF" annotate -i perf.data --data-type --layout --advise --stdio
	expect_match ' shop\.prices: long int'
	expect_match ' in walk [0-9]'
	expect_match 'per visit: 2\.00 before, 1\.00 after'
	expect_match 'long int key;.*\+8, hot'
done
objcopy --dump-section .BTF=units.btf by-gcc
truncate -s -10 units.btf
objcopy --update-section .BTF=units.btf by-gcc p
expect_unknown walk 'cannot read the BTF in .*/p: it is damaged'

echo "GCC's own BTF, which has the globals"
gcc -gbtf -O2 -shared -fPIC -fvisibility=protected -o p "$SHOP/stock.c"
expect_touches by_global 'struct shelf +0x8 (count)'

for arch in aarch64 powerpc64; do
	echo $arch
	OBJCOPY=$arch-linux-gnu-objcopy build $arch-linux-gnu-gcc
	sample bit_field
	list_fields
	expect_match '^struct flags \+0 \(high\)'
done

RELEASE=6.1.0-0-test
MODULE=/lib/modules/$RELEASE/kernel/shop-fs.ko
KERNEL=root/boot/vmlinux-$RELEASE
mkdir -p root/boot "root${MODULE%/*}"

# build_kernel NAME FLAG...
build_kernel() {
	gcc -g -O2 -static -nostdlib -fno-pie -mcmodel=kernel -e main -Wl,--build-id -o "$@" \
		-Wl,-Ttext=0xffffffff81000000,--defsym=_text=0xffffffff81000000 "$SHOP/main.c" "$SHOP/stock.c"
	keep_only_btf "$1"
}

echo "a kernel and a module"
build_kernel other -Dweight=heaviness
build_kernel kernel
cat >module.c <<EOF
#include "$SHOP/shop.h"
struct basket { long total; item_t *first; };
long first_weight(struct basket *basket) { return basket->first->weight + item_of(1)->code; }
EOF
gcc -g -O2 -fno-pie -mcmodel=kernel -c module.c
keep_only_btf module.o --btf_base kernel.btf
cp module.o "root$MODULE"
cp kernel "$KERNEL"
python3 - $RELEASE "$MODULE" <<'EOF'
import sys
from perfdata import Binary, Recording
from perfdata.container import Feature
for name, has_kernel_samples in ("both.data", True), ("module.data", False):
    module, recording, base = Binary("module.o"), Recording(), 0xffffffffc0a00000
    recording.strings[Feature.OSRELEASE] = sys.argv[1]
    event = recording.add_event("cycles:pp")
    kernel = recording.map_kernel(Binary("kernel"), 0x1a00000)
    recording.mmap(sys.argv[2], base, 0x4000, pid=-1)
    for offset in module.instructions("first_weight"):
        recording.sample(event, base + offset)
    if has_kernel_samples:
        recording.sample(event, kernel.at("by_member"))
    recording.write(name)
EOF
printf '%s\n' 'struct basket +0x8 (first)' 'struct item +0 (code)' 'struct item +0x18 (weight)' >in-module
cp module.data perf.data
list_fields --symfs root
sort out | expect_same in-module -
cp both.data perf.data
list_fields --symfs root
sort out | expect_same <(cat in-module - <<<'struct item +0x8 (price)') -

echo "a kernel's BTF by name, and never another kernel's"
list_fields --symfs root --btf other.btf
expect_equal '(unknown)' "$(cat out)"
expect_match "other.btf: it differs from the recorded kernel's own" err
objcopy --remove-section .BTF kernel "$KERNEL"
list_fields --symfs root
expect_match "shop-fs.ko: .*builds on the kernel's: that was not found; name it with --btf" err
list_fields --symfs root --btf kernel.btf
expect_equal 4 "$(grep -c '^struct' out)"
cp module.data perf.data
list_fields --symfs root --btf other.btf
expect_match 'made for another kernel' err

echo "a constant that the kernel's symbols leave out is no literal"
cat >limit.c <<'EOF'
const volatile long limit __attribute__((section(".rodata"))) = 3;
long get_limit(void) { return limit; }
EOF
build_kernel p limit.c
objcopy --strip-symbol limit p
"$ROOT/scripts/make-recording" perf.data p get_limit --kernel
list_fields --vmlinux p
expect_equal '(unknown)' "$(cat out)"
expect_match 'BTF has no local variables and few globals' err
run "$PERF" report -i perf.data --vmlinux p --stdio -s owner
expect_match '\(unknown\)'
expect_no_match literal
