#!/bin/bash
# annotate --advise ranks each kind of remedy, or gives the reason that there is none
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"
. "$TESTS/shell/lib/annotate.sh"
. "$TESTS/shell/lib/remedies.sh"

build program "$SOURCES/programs.c" -pthread

layout() {
	query "top['advice']['kind']"
}

expect_remedy 'prefetch struct task state' "hot_pointers:state:500:$(scattered 128)"
expect_code '__builtin_prefetch\(&tasks\[i \+ 8\]->state\);'
expect_equal 'True False' "$(query "0 < doc['remedies'][0]['gain_low'] <
	doc['remedies'][0]['gain_high'] < 100, doc['remedies'][0]['is_guess']")"
annotate --advise
expect_match '^1\. Prefetch .struct task. in the loop at programs\.c:[0-9]+$'
expect_match '^No new declaration: its remedy is to prefetch\.$'
annotate --html page.html
expect_match 'id="remedies"' page.html
expect_match 'tasks\[i \+ 8\]-&[^;]*;state' page.html
# An array that misses too is read in short runs.
expect_reason 'short_loop hardware_prefetches' "hot_pointers:state:500:$(scattered 128)" \
	"hot_pointers:*:200:(1 << 30) + $(scattered 8)"
# The loop is in the caller, and the hash has an xor, which is not followed.
expect_remedy 'prefetch struct task state' "hot_slot:state:500:$(scattered 128)"
expect_code 'table\[SLOT\(keys\[i \+ 8\]\)\]\.state'
expect_match '"is_guess": true'

expect_remedy 'split struct record key' 'hot_scan:key:500:heap + (i << 20)'
expect_equal split "$(layout)"
expect_code '^struct record_cold \{'
expect_remedy 'split struct record key' "hot_search:key:500:$(scattered 64)"
expect_match 'Copy key to an array of its own'
expect_remedy 'split struct node key' "hot_walk:key:500:$(scattered 224)"
expect_code 'struct node_cold \*cold;'
expect_equal 'child key' "$(query "*sorted(each['path'] for each in top['advice']['members']
	if not each['is_cold_half'])")"
expect_equal 'split 32' "$(query "top['advice']['kind'], top['advice']['size_after']")"
# The load of the next node overwrites its pointer, but another access shows where the nodes are.
expect_remedy 'split struct node child' hot_walk:child:900:None "hot_walk:key:40:$(scattered 224)"
# Small nodes get a pool only if other objects are seen among them.
nodes="hot_list:count:2000:$(scattered 64) + 8"
expect_remedy 'split struct link count' "$nodes" "hot_guests:bill:400:$(scattered 64) + 48"
expect_match 'from a pool'
# None is seen, but the nodes are all 64 bytes apart, where malloc() would put them 32.
expect_remedy 'split struct link count' "$nodes"
expect_match 'lie among other objects'
expect_reason 'no_edit no_edit' "hot_list:count:2000:$(scattered 32) + 8" \
	"hot_guests:bill:400:(1 << 30) + $(scattered 32)"

parent="hot_pointee:rate:500:$(scattered 16) + 8"
expect_remedy 'embed struct client rate' "$parent" "hot_pointee:low:500:(1 << 30) + $(scattered 32)"
expect_code '^struct rate rate;$'
# A load may overwrite its own pointer, and then has no address. Its time tells whether it misses.
expect_remedy 'embed struct client rate' "$parent" hot_pointee:low:500:None
expect_remedy 'embed struct client rate' hot_pointee:rate:500:None "hot_pointee:low:500:$(scattered 32)"
expect_reason 'no_edit no_addresses' "$parent" hot_pointee:low:100:None
expect_reason 'no_edit fits_cache' "$parent" 'hot_pointee:low:400:heap + 32 * pick(8)'
expect_remedy 'embed struct record key' "hot_keys:key:500:$(scattered 64)"
expect_match 'a struct of the pointer and a copy of key'

# Samples fall on the same few lines in every pass, and the sweep still counts whole.
expect_remedy 'shrink struct trade time' 'hot_holes:time:900:heap + 8 + i % 30 * 4000000'
expect_equal 'reorder 24' "$(query "top['advice']['kind'], top['advice']['size_after']")"

expect_remedy 'reorder struct session state' "hot_serial:state:500:$(scattered 2048)" \
	"hot_serial:quota:300:$(scattered 2048) + 2040"
expect_equal reorder "$(layout)"
# Lines that miss at once cost about as much as one.
expect_reason no_edit "hot_parallel:state:500:$(scattered 2048)" \
	"hot_parallel:quota:300:$(scattered 2048) + 2040"
expect_equal none "$(layout)"
# But half the lines would all fit the last cache.
expect_remedy 'reorder struct session state' 'hot_parallel:state:500:heap + 2048 * pick(1 << 16)'

expect_remedy 'separate struct totals sent' hot_send:sent:200:heap:11 \
	'hot_receive:received:200:heap + 8:12'
expect_code 'received __attribute__\(\(aligned\(64\)\)\)'
expect_equal separate "$(layout)"
expect_reason true_sharing hot_send:sent:200:heap:11 hot_send:sent:200:heap:12

expect_reason fits_cache 'hot_pointers:state:500:heap + 128 * pick(100)'
# Blocks of 64 KiB, one after another, each used at random.
expect_reason fits_cache 'hot_pointers:state:3000:heap + (i // 10 << 16) + 128 * pick(512)'
expect_reason hardware_prefetches 'hot_pointers:state:500:heap + (i << 20) + 128 * pick(999)'
expect_reason hardware_prefetches 'hot_dense:low:500:heap + (i << 20)'
expect_reason misses_overlap 'hot_gather:state:500:heap + 128 * pick(1 << 16)'
expect_reason few_samples "hot_pointers:state:10:$(scattered 128)"
expect_reason 'not_in_memory small_share' "hot_pointers:state:70:$(scattered 128)" hot_scan::930:None
# Even with no sample on data, that is an answer.
expect_reason not_in_memory hot_scan::100:None
expect_reason no_addresses hot_pointers:state:500:None
annotate --advise
expect_match '^No remedy was found\.$'
expect_match 'user-regs'

build program "$SOURCES/programs.c" -pthread -DFIXED
expect_reason already_prefetches "hot_pointers:state:500:$(scattered 128)"
build program "$SOURCES/programs.c" -pthread -fdebug-prefix-map="$SOURCES"=/usr/include
expect_reason fixed_layout "hot_walk:key:500:$(scattered 224)"
