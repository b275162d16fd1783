# SPDX-License-Identifier: GPL-2.0-only
# Builds perf. `make help` at the top of the tree lists the targets and switches.

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean FORCE
all:

ROOT := ../..
VERSION := 0.1.0

# Each kind of build keeps its own objects, so that switching between them rebuilds nothing.
VARIANT := $(or $(SANITIZE),$(if $(filter 1,$(DEBUG)),debug,release))
BUILD := $(or $(O),$(ROOT)/build/$(VARIANT))

ifneq ($(filter-out clean uninstall man,$(or $(MAKECMDGOALS),all)),)
include ../build/libraries.mk
endif

SANITIZE_address := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_thread := -fsanitize=thread
SANITIZE_fuzzer := $(SANITIZE_address) -fsanitize=fuzzer-no-link
ifdef SANITIZE
SANITIZER_FLAGS := $(or $(SANITIZE_$(SANITIZE)),$(error SANITIZE is address or thread))
endif

CFLAGS ?= -g $(if $(filter 1,$(DEBUG)),-O0,$(if $(SANITIZE),-O1 -fno-omit-frame-pointer,-O2))
WARNINGS := -Wall -Wextra $(if $(filter 0,$(WERROR)),,-Werror)
ALL_CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -I.. -I. -I$(BUILD)/generated $(LIBRARY_CPPFLAGS) $(CPPFLAGS)
# GCC clears and copies small structs with `rep stos` and `rep movs`, which are slow to start.
TUNING := $(shell $(CC) -mstringop-strategy=libcall -E -x c /dev/null >/dev/null 2>&1 && \
	echo -mstringop-strategy=libcall)
# The same objects go into the program and into the shared library.
ALL_CFLAGS := $(WARNINGS) -pthread -fPIC -fno-semantic-interposition $(TUNING) \
	$(SANITIZER_FLAGS) $(CFLAGS) $(EXTRA_CFLAGS)
# With the checkout's path left out, the objects are the same wherever they are built.
COMPILE = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -fdebug-prefix-map='$(abspath $(ROOT))'=. -MMD -MP
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) -Wl,--as-needed
ALL_LDLIBS := $(LIBRARY_LDLIBS) $(LDLIBS)

ifeq ($(V),1)
say =
else
say = @$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-7s %s\n' $1 $(@:$(BUILD)/%=%);)
endif

# Sources are named from tools/. All but the commands go into an archive that tests link too.
SOURCES := $(sort $(shell cd .. && find lib perf -name '*.c' -not -path '*/tests/*'))
COMMAND_SOURCES := $(filter perf/perf.c perf/builtin-%,$(SOURCES))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$1)
ARCHIVE := $(BUILD)/libperf-internal.a
ARCHIVE_OBJECTS := $(call objects,$(filter-out $(COMMAND_SOURCES),$(SOURCES)))

# `#include "ui/html/page.css.inc"` gives the bytes of that file and a NUL, for an initialiser.
EMBEDDED := $(patsubst %,$(BUILD)/generated/%.inc,$(wildcard ui/*/*.css ui/*/*.js ui/*/*.html))
GENERATED := $(EMBEDDED) $(BUILD)/generated/version.h

# Rewrites the target only when its text would change, so that it can be a prerequisite.
remember = @mkdir -p $(@D); text='$(subst ','\'',$1)'; \
	[ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

all: $(BUILD)/perf
ifeq ($(O)$(SANITIZE),)
	@ln -sf $(BUILD)/perf perf
endif

$(BUILD)/perf: $(call objects,$(COMMAND_SOURCES)) $(ARCHIVE)
	$(call say,LINK) $(LINK) -o $@ $^ $(ALL_LDLIBS)

$(ARCHIVE): $(ARCHIVE_OBJECTS) $(BUILD)/sources
	$(call say,AR) rm -f $@ && $(AR) qcsT $@ $(ARCHIVE_OBJECTS)

$(BUILD)/objects/%.o: ../%.c $(BUILD)/flags | $(GENERATED)
	@mkdir -p $(@D)
	$(call say,CC) $(COMPILE) -c -o $@ $<

$(BUILD)/generated/%.inc: %
	@mkdir -p $(@D)
	$(call say,EMBED) { od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g"; echo 0; } >$@

$(BUILD)/generated/version.h: FORCE
	$(call remember,#define PERF_VERSION "$(VERSION)")

$(BUILD)/flags: FORCE
	$(call remember,$(COMPILE) $(LDFLAGS) $(ALL_LDLIBS))

$(BUILD)/sources: FORCE
	$(call remember,$(SOURCES))

include ../build/install.mk
include ../build/tests.mk

clean:
	rm -rf perf $(if $(O),$(addprefix $(O)/,$(PRODUCTS)),$(ROOT)/build)

# What `clean` removes from a folder that the user named, and that may hold other files.
PRODUCTS := perf $(notdir $(ARCHIVE)) objects generated flags sources source workloads \
	selftests kselftest probes fuzz man staged wrong-fields $(SONAME)

-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
