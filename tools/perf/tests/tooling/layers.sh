#!/bin/bash
# scripts/check-layers passes a sound tree, and finds each kind of fault
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/../shell/lib/common.sh"

# put FILE LINE...: add the lines to a source file under tools/perf, and compile it.
put() {
	mkdir -p "$(dirname "tools/perf/$1")" "$(dirname "objects/perf/$1")"
	printf '%s\n' "${@:2}" >>"tools/perf/$1"
	[[ $1 == *.h ]] || cc -w -Itools/perf -c -o "objects/perf/${1%.c}.o" "tools/perf/$1"
}

check() {
	"$ROOT/scripts/check-layers" --tools tools --objects objects
}

# finds REGEX FILE LINE...: with these lines the sound tree has that fault, and no other.
finds() {
	put "${@:2}"
	run_fails check
	expect_match "$1"
	expect_equal 1 "$(wc -l <out)"
	rm -r tools objects
	cp -r sound/* .
}

put util/types/type.h '#pragma once'
put util/types/field.h '#pragma once' '#include "util/types/type.h"'
put util/dwarf/reader.c '#include <elfutils/libdw.h>' '#include "util/types/field.h"'
put arch/x86/abi.h 'extern int arch_x86_64;'
put util/flow/cfg.c 'int cfg(void) { return 386; } /* x86 */' 'char *s = "not for arm64 code";'
put util/flow/loops.c 'int loops(void) { return cfg(); }'
put ui/page.h 'int page(void);'
put ui/page.c 'int page(void) { return loops(); }'
run check
mkdir sound
cp -r tools objects sound

finds 'cfg.c: includes ui/page.h, which is in a layer above' util/flow/cfg.c '#include "ui/page.h"'
finds 'new.c: calls page in ui/page.c, which is in a layer above' \
	util/flow/new.c 'int f(void) { return page(); }'
finds 'in a circle: .*includes util/types/field.h' util/types/type.h '#include "field.h"'
finds 'in a circle: .*calls loops in util/flow/loops.c' \
	util/flow/cfg.c 'int f(void) { return loops(); }'
finds 'but flow knows no types' util/flow/cfg.c '#include "util/types/type.h"'
finds 'page.c: includes <dwarf.h>, but only' ui/page.c '#include <dwarf.h>'
finds 'page.c: names an architecture \(EM_AARCH64\)' ui/page.c 'int EM_AARCH64;'
finds 'page.c: names an architecture \(ppc64\)' ui/page.c 'char *name = "ppc64";'
finds 'page.c: includes arch/x86/abi.h; go through' ui/page.c '#include "arch/x86/abi.h"'
finds 'util/stray.h: is in no layer' util/stray.h ''

rm objects/perf/ui/page.o
run_fails check
expect_match 'page.o is missing; run make' err
