#!/bin/bash
# The installed program, library, example and completion, and make uninstall
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

staged=$(dirname "$PERF")/staged
[ -d "$staged" ] || fail 'there is no staged install: run make check'
require pkg-config /usr/bin/perf
cp -a "$staged" root
PATH=$PWD/root/usr/bin:$PATH
workload=root/usr/libexec/perf-datatype/workloads/datatype

expect_equal perf-datatype "$(ls root/usr/bin)"
run perf-datatype test -w datatype 0
run_fails perf-datatype test
expect_match 'tests are not installed' err
run /usr/bin/perf datatype version
expect_match 'perf-datatype'

# The library exports what its header declares, and nothing else.
nm -D --defined-only root/usr/lib/libperf-datatype.so | sed -n 's/.* T \([^@]*\).*/\1/p' | sort >exported
grep -o 'perf_dt_[a-z]*__[a-z_]*(' root/usr/include/perf-datatype.h | tr -d '(' | sort -u >declared
expect_same declared exported
cc -std=c99 -pedantic -Wall -Werror -fsyntax-only root/usr/include/perf-datatype.h

read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$PWD/root PKG_CONFIG_LIBDIR=root/usr/lib/pkgconfig \
	pkg-config --cflags --libs --keep-system-cflags --keep-system-libs perf-datatype)
# A sanitized library loads only into a program with the same sanitizer.
case $(nm -D root/usr/lib/libperf-datatype.so) in
*__asan_init*) flags+=('-fsanitize=address,undefined') ;;
*__tsan_init*) flags+=(-fsanitize=thread) ;;
esac
cc -Wall -Wextra -Werror -o list-accesses "$ROOT/samples/list-accesses.c" "${flags[@]}"
run env LD_LIBRARY_PATH=root/usr/lib ./list-accesses $workload add_up
expect_match 'load +struct order \+0x40 \(quantity\)$'
cc -O2 -g -o guesses "$TESTS/fixtures/annotate/guesses.c"
run env LD_LIBRARY_PATH=root/usr/lib ./list-accesses guesses size_of
expect_match 'load +struct file \+0x100 \(size\) \(guess\)$'
run_fails env LD_LIBRARY_PATH=root/usr/lib ./list-accesses absent add_up
expect_match absent err

# completions WORD...: of the last word.
completions() {
	COMP_WORDS=(perf-datatype "$@") COMP_CWORD=$#
	_perf_datatype perf-datatype "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}
# shellcheck source=../../perf-completion.bash
. root/usr/share/bash-completion/completions/perf-datatype
expect_equal annotate "$(completions an)"
expect_equal --data-type "$(completions --buildid-dir cache annotate --data-t)"
expect_equal datatype "$(completions test -w data)"
expect_equal '' "$(completions report -i '')"

touch root/usr/bin/perf
run make -C "$ROOT" uninstall DESTDIR="$PWD/root" prefix=/usr
expect_equal root/usr/bin/perf "$(find root ! -type d)"
