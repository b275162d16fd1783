#!/bin/bash
# The symbols of today's C++ and Rust compilers are shown as their sources spell them
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require g++ clang++ rustc

# list_names: ./out has the name of each function of ./p.
list_names() {
	"$ROOT/scripts/make-recording" perf.data p all
	run "$PERF" script -i perf.data -F ip,sym
}

echo "a name of several thousand bytes, with no debug info"
stages=(stage_of_the_long_pipeline_{1..150})
printf 'struct %s;\n' "${stages[@]}" >p.cc
echo "template <class...> struct Pipeline { int run() { return 1; } };
template struct Pipeline<$(IFS=,; echo "${stages[*]}")>;" >>p.cc
g++ -shared -o p p.cc
list_names
expect_match ' Pipeline<stage_of_the_long_pipeline_1, .*_150>::run$'

echo "a constrained template, mangled as by clang 17"
cat >p.cc <<'EOF'
namespace ns { template <class T> T twice(T *p) { return *p * 2; } }
template long ns::twice(long *);
EOF
for flags in 'g++' 'clang++' 'clang++ -gsimple-template-names -gsplit-dwarf'; do
	$flags -g -c p.cc
	objcopy --redefine-sym _ZN2ns5twiceIlEET_PS1_=_ZN2ns5twiceITkSt8integrallEET_PS1_ p.o
	g++ -shared -o p p.o
	list_names
	expect_match ' ns::twice<long( int)?>$'
done

echo "names that would take all the stack or memory stay mangled"
python3 >p.s <<'EOF'
digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
doubling = "_Z1fI1AIiE" + "".join(f"S0_IS{d}_S{d}_E" for d in digits[1:]) + "Evv"
for name in doubling, "_Z1fI" + "P" * 16000 + "iEvv", "_Z1fI" + "P" * 900000 + "iEvv":
    print(f".globl {name}\n.type {name}, @function\n{name}: nop\n.size {name}, . - {name}")
EOF
gcc -shared -nostdlib -o p p.s
list_names
expect_equal 3 "$(grep -c ' _Z1fI' out)"

echo "Rust's v0 mangling"
cat >p.rs <<'EOF'
pub struct Ring<T, const N: usize>([T; N]);
impl<T: Copy, const N: usize> Ring<T, N> { #[inline(never)] pub fn tête(&self) -> T { self.0[0] } }
#[no_mangle] pub fn first(ring: &Ring<u8, 4>) -> u8 { ring.tête() }
EOF
rustc -C symbol-mangling-version=v0 -A warnings --crate-type lib --emit obj p.rs
gcc -shared -o p p.o
list_names
expect_match ' <p::Ring<u8, 4(: usize)?>>::tête$'
