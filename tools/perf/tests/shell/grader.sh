#!/bin/bash
# scripts/accuracy tells a right field from a wrong one, in C and C++
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
require python3 gcc g++ clang++ pahole

cat >pair.c <<'END'
struct pair { long first, gap, second; };
__attribute__((noinline)) long second(struct pair *p) { return p->second; }
struct pair *volatile pair;
int main(void) { return second(pair); }
END
cp pair.c pair.cc

cat >misleading-perf <<END
#!/bin/sh
"$PERF" "\$@" | sed 's/pair +0x10/pair +0x8/'
END
chmod +x misleading-perf

accuracy() {
	run "$ROOT/scripts/accuracy" "$@" ./pair
}

while read -r compiler source; do
	echo "$compiler"
	rm -f pair*.{truth,btf,classes}
	"$ROOT/scripts/with-answers" sh -ec "$compiler -O2 -pipe -c $source -o pair.o; $compiler -o pair pair.o"
	accuracy --perf "$PERF" --show right
	expect_match '^pair +1 accesses +right 100.00%'
	expect_match 'struct pair \+0x10 \(second\)'
	expect_match '^fact: variable +1 +1 +0 +0 +0.00%'
	accuracy --perf misleading-perf --show wrong
	expect_match 'struct pair \+0x8'
	expect_match 'wrong 100.00%'
	expect_match '^fact: variable +1 +0 +0 +1 +100.00%'
done <<END
gcc pair.c
g++ pair.cc
clang++ pair.cc
END

# Right answers that the layouts alone do not show as such.
cat >pair.c <<'END'
struct table { long count; union { long first; struct { struct { } none; long slots[]; }; }; };
struct { long gap, level; } settings;
__attribute__((noinline)) long slot(struct table *t, long i) { return t->slots[i] + settings.level; }
struct table *volatile table;
int main(int count, char **words) { return slot(table, count); }
END
rm -f pair*.{truth,btf,classes}
"$ROOT/scripts/with-answers" gcc -O2 -o pair pair.c
accuracy --perf "$PERF"
expect_match '^pair +2 accesses +right 100.00%'

cat >pair.cc <<'END'
#include <sstream>
struct Log { long level; std::ostringstream text; };
__attribute__((noinline)) bool is_good(Log *log) { return log->text.good(); }
int main() { return is_good(new Log); }
END
rm -f pair*.{truth,btf,classes}
"$ROOT/scripts/with-answers" g++ -O2 -o pair pair.cc
accuracy --perf "$PERF" --show vague
expect_match 'struct Log \+0x[0-9a-f]+ \(text\)'
expect_match 'wrong +0.00%'

cat >pair.cc <<'END'
struct Root { long gap, shared; };
struct Leaf final : virtual Root { long own; };
__attribute__((noinline)) long shared(Leaf leaf) { return leaf.shared; }
int main(int count, char **) { Leaf leaf; leaf.shared = count; return shared(leaf); }
END
rm -f pair*.{truth,btf,classes}
"$ROOT/scripts/with-answers" g++ -O2 -o pair pair.cc
accuracy --perf "$PERF" --show right
expect_match 'struct Leaf \+0x18 \(shared\)'

gcc -O2 -g -o plain pair.c
run_fails "$ROOT/scripts/accuracy" ./plain
expect_match 'build it under scripts/with-answers' err
run_fails "$ROOT/scripts/accuracy" nonsense
expect_match 'there is no row nonsense' err
