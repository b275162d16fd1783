#!/bin/bash
# Types that debug info gives no size, no name or no members, and those of Rust and Fortran
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$(dirname "$0")/lib/fields.sh"
require gcc g++ clang++ gfortran rustc

build() {
	"$@" -g -O2 -shared -fPIC -fvisibility=protected -o p
}

for compiler in g++ clang++; do
	echo "$compiler"
	build $compiler "$SOURCES/classes.cc"
	expect_members sizeless 'first@0+1 method@8+16 field@24+8 nothing@32+8 last@40+8'
	run "$PERF" annotate -i perf.data --advise
	expect_no_match 'packed'

	expect_touches in_declared_base 'struct Job +0x8 (Declared)'
	expect_touches in_declared_array 'struct Job +0x28 (pair)'
	expect_touches beside_declared_base 'struct Plain +0x18 (cost)'
	run "$PERF" annotate -i perf.data --advise
	expect_no_match 'packed'
	expect_members log_lines 'struct Stream@0+8 lines@8+8 (virtual bases)@16+16'

	expect_members diamond_own \
		'struct Left@0+16 struct Right@16+12 own@28+4 struct Root@32+16 struct Small@48+4'
	expect_members task_id 'struct Interface@0+8 id@8+8 struct Small@16+4'
	# clang goes through the vtable even in a global.
	[ $compiler != g++ ] || expect_touches diamond_shared 'struct Diamond +0x28 (shared)'
	sample through_pointer
	list_fields
	expect_match '^struct Root \+0x8 \(shared\)'
done

echo "-gsimple-template-names changes no name"
build clang++ "$SOURCES/templates.cc"
sample all
list_fields
grep '(word)' out | sort >full
expect_equal 14 "$(wc -l <full)"
build clang++ "$SOURCES/templates.cc" -gsimple-template-names
sample all
list_fields
grep '(word)' out | sort >simple
expect_same full simple

for compiler in clang 'gcc -fdebug-types-section' gcc; do
	echo "$compiler"
	# shellcheck disable=SC2086
	build $compiler "$SOURCES/unnamed.c"
	expect_touches slot 'typeof(table[0]) +0x4 (value)'
	expect_touches point 'struct owner +0x8 (points)' 'typeof(owner.points[0]) +0x8 (y)'
	expect_touches local 'typeof(stats) +0x8 (errors)'
	expect_touches after_nothing 'struct sparse +0 (word)'
done
expect_touches clocks 'typeof(clock_state) +0x8 (ticks)' 'typeof(other_clock) +0x8 (ticks)'
run "$PERF" annotate -i perf.data --data-type=other_clock --stdio
expect_match 'typeof\(other_clock\)'
expect_no_match clock_state
expect_touches variable_length 'struct packet +0x8 (length)'

echo "DWARF 2 has a list for the frame base"
cat >p.c <<'EOF'
struct tally { long first, last; };
void sink(void *);
long count(void) { struct tally t; sink(&t); return t.last; }
EOF
for compiler in gcc aarch64-linux-gnu-gcc powerpc64le-linux-gnu-gcc; do
	require $compiler
	$compiler -gdwarf-2 -O2 -fno-stack-protector -shared -fPIC -o p p.c
	sample count
	list_fields
	expect_match '^struct tally \+0x8 \(last\)'
done

echo "Fortran"
build gfortran "$SOURCES/physics.f90"
expect_members __physics_MOD_weight 'tag@0+8 position@8+24 grid@32+64 mass@96+8'
expect_touches __physics_MOD_origin_weight 'struct physics::particle +0x60 (mass)'
expect_members __physics_MOD_steps_of 'parts@0+64 steps@64+8'
expect_touches __physics_MOD_first_weight 'struct physics::particle, dimension(:) +0 (data)' \
	'struct physics::particle +0x60 (mass)'

echo "Rust"
cat >p.rs <<'EOF'
pub enum Key { Up, Down, Letter(char) }
pub struct Node { next: Option<Box<Node>> }
#[repr(C)] pub struct Text { refs: u64, bytes: [u8] }
#[no_mangle] pub fn is_up(key: &Key) -> bool { matches!(key, Key::Up) }
#[no_mangle] pub fn next(node: &Node) -> Option<&Node> { node.next.as_deref() }
#[no_mangle] pub unsafe fn byte(text: &Text) -> u8 { *text.bytes.get_unchecked(9) }
EOF
rustc -O -g -A warnings --crate-type cdylib p.rs -o p
expect_touches is_up 'enum p::Key +0 (discriminant)'
expect_touches next 'struct p::Node +0 (next.Some.__0)'
expect_touches byte 'struct p::Text +0x11 (bytes)'
