#!/bin/bash
# --short-names spells C++ and Rust types as people do, in every view
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/report.sh"

require g++ rustc
cat >names.cc <<'END'
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

template <class T> struct Box { long count; T item; };
template <class T> struct Pool : std::allocator<T> {
	template <class U> struct rebind { typedef Pool<U> other; };
};

#define READ(name, ...) extern "C" long name(Box<__VA_ARGS__> *box) { return box->count; }
READ(a, std::string)
READ(b, std::map<const char *, std::vector<std::wstring>>)
READ(c, std::unordered_map<std::string, std::unique_ptr<int[]>>)
READ(d, std::map<int, int, std::greater<int>>)
READ(e, std::vector<int, Pool<int>>)
READ(f, std::pair<int, std::allocator<int>>)
READ(g, std::vector<void (*)(int, std::string)>)
template <class T> [[gnu::noipa]] long first(Box<T> *box) { return box->count; } // std::__cxx11::
int main() { return first<std::string>(nullptr); }
END
g++ -O2 -g -fcf-protection=none -o names names.cc
FIRST=$(nm names | awk '/_Z5first/ { print $3 }')
make_recording perf.data names a+0,count=8 b+0,count=7 c+0,count=6 d+0,count=5 e+0,count=4 \
	f+0,count=3 g+0,count=2 "$FIRST+0"

run "$PERF" report --short-names -s type,sym
sed -Ei "s/^ *[0-9.]+%//" out
expect_rows <<'END'
struct Box<std::string> [.] a
struct Box<std::map<char const*, std::vector<std::wstring>>> [.] b
struct Box<std::unordered_map<std::string, std::unique_ptr<int []>>> [.] c
struct Box<std::map<int, int, std::greater<int>>> [.] d
struct Box<std::vector<int, Pool<int>>> [.] e
struct Box<std::pair<int, std::allocator<int>>> [.] f
struct Box<std::vector<void (*)(int, std::string)>> [.] g
struct Box<std::string> [.] first<std::string>
END

for view in 'report -s typeoff' 'report --json -s typeoff' 'report --explain a' \
	'diff -s typeoff perf.data perf.data' 'annotate --data-type' 'annotate --layout --advise' \
	'annotate --json' 'annotate --code-with-type --no-source' 'annotate --stdio2 --no-source' \
	'script -F ip,sym,typeoff' 'report --pprof -'; do
	read -ra words <<<"$view"
	"$PERF" "${words[@]}" | gzip -dcf >out
	grep -q 'basic_string<' out || fail "$view has short names by default"
	"$PERF" "${words[@]}" --short-names | gzip -dcf >out
	grep -q '<std::string>' out || fail "$view has no short name"
	expect_no_match 'basic_string<|__cxx11'
done

echo "the page has them by default; source stays as it is"
run "$PERF" annotate --html -
expect_match 'Box&#60;std::string&#62;'
expect_match '// std::__cxx11::'
expect_no_match 'basic_string&#60;'
run "$PERF" annotate --html - --no-short-names
expect_match 'basic_string&#60;'
run "$PERF" annotate --short-names
expect_match '// std::__cxx11::'

echo "a type is found by the name that was shown"
run "$PERF" annotate --data-type='Box<std::string>'
expect_equal 1 "$(grep -c '^Annotate type' out)"

cat >names.rs <<'END'
pub struct Holder<T> { count: u64, item: std::marker::PhantomData<T> }
#[no_mangle]
pub fn count(holder: &Holder<std::collections::HashMap<String, Vec<Option<Box<u8>>>>>) -> u64 {
    holder.count
}
END
rustc -O -g --crate-type cdylib names.rs
make_recording perf.data libnames.so count+0
run "$PERF" report --short-names -s type
expect_match ' names::Holder<HashMap<String, Vec<Option<Box<u8>>>>>'
