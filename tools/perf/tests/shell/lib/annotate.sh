# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the tests of annotate --data-type, whose fixtures count on gcc's code for x86-64.
require gcc python3 objdump
require_x86_host

FIXTURES=$TESTS/fixtures/annotate

# build OUTPUT SOURCE [FLAG...]
build() {
	gcc -O2 -g -fcf-protection=none -o "$@"
}

# generate BINARY SAMPLE...: write perf.data.
generate() {
	"$ROOT/scripts/make-recording" perf.data "$@"
}

annotate() {
	run "$PERF" annotate --stdio "$@"
}

# A recording of fields.c in which each field has its own count, and 200 samples in all.
generate_fields() {
	build fields "$FIXTURES/fields.c"
	generate fields get_next+0,count=40 get_y+0,count=20 get_corner+0,count=10 \
		get_either+0,count=4 get_pair+0,count=6 set_count+0,count=12 add_count+0,count=8 \
		get_value+0,count=50 get_untyped+0,count=20 twice+0,count=30
}

# query EXPRESSION: print it, with `doc` as the JSON in ./out and `top` as its first type.
query() {
	python3 -c "import json; doc = json.load(open('out')); top = next(iter(doc['types']), None); print($1)"
}
