# SPDX-License-Identifier: GPL-2.0-only
# Workloads, unit tests, fuzz targets and lint. Included by tools/perf/Makefile.

.PHONY: tests check check-live check-upstream check-tests fuzz fuzz-targets lint-flags lint-layers

programs = $(patsubst %.c,$(BUILD)/$1/%,$(notdir $(wildcard $2/*.c)))
UNIT_FOLDER := testing/selftests/perf
UNIT_TESTS := $(call programs,selftests,../$(UNIT_FOLDER))
UNIT_HELPERS := $(call objects,$(patsubst ../%,%,$(wildcard ../$(UNIT_FOLDER)/helpers/*.c)))
UNIT_CPPFLAGS := -isystem $(BUILD)/kselftest -I../$(UNIT_FOLDER)
PROBES := $(call programs,probes,../testing/probes)
HARNESS := $(BUILD)/kselftest/kselftest_harness.h

all: $(call programs,workloads,tests/workloads) $(BUILD)/source

# `make check T=name` builds no unit test but the ones named, and installs only for that test.
tests: all $(PROBES) $(if $(T),$(filter $(addprefix %/,$(T)),$(UNIT_TESTS)),$(UNIT_TESTS))
tests: $(if $(filter install,$(or $(T),install)),staged-install)

RUN_TESTS = $(BUILD)/perf test -v $(if $(VERBOSE),-v)

check: tests
	@$(RUN_TESTS) $(T)

check-live check-upstream: check-%: all
	@$(RUN_TESTS) --suite $* $(T)

# The tests must fail with these programs, which name the wrong fields: see scripts/check-tests.
MUTANT_OBJECT := $(call objects,testing/wrong-fields.c)
MUTANT_LINK = $(LINK) -Wl,--wrap=die__read -o $@ $^ $(ALL_LDLIBS)

check-tests: staged-install $(patsubst $(BUILD)/%,$(BUILD)/wrong-fields/%,$(BUILD)/perf $(PROBES) \
		$(BUILD)/$(SONAME))
	@$(ROOT)/scripts/check-tests $(BUILD) $(T)

$(BUILD)/wrong-fields/perf: $(call objects,$(COMMAND_SOURCES)) $(MUTANT_OBJECT) $(ARCHIVE)
	@mkdir -p $(@D)
	$(call say,LINK) $(MUTANT_LINK)

$(BUILD)/wrong-fields/$(SONAME): $(call objects,$(ENGINE_SOURCES)) $(MUTANT_OBJECT)
	@mkdir -p $(@D)
	$(call say,LINK) $(MUTANT_LINK) -shared

$(BUILD)/wrong-fields/probes/%: $(BUILD)/objects/testing/probes/%.o $(MUTANT_OBJECT) $(ARCHIVE)
	@mkdir -p $(@D)
	$(call say,LINK) $(MUTANT_LINK)

$(BUILD)/source: FORCE
	@mkdir -p $(@D) && ln -sfn '$(abspath $(ROOT))' $@

# Workloads are what gets profiled, so every kind of build compiles them alike.
$(BUILD)/workloads/%: tests/workloads/%.c $(wildcard tests/workloads/*.h)
	@mkdir -p $(@D)
	$(call say,CC) $(CC) -std=gnu11 -D_GNU_SOURCE -O2 -g $(WARNINGS) -pthread $(LDFLAGS) -o $@ $< -lm

$(HARNESS):
	@mkdir -p $(@D)
	@linux=$$($(ROOT)/scripts/linux-source) && \
		cp "$$linux"/tools/testing/selftests/kselftest.h "$$linux"/tools/testing/selftests/$(@F) $(@D)

$(BUILD)/objects/$(UNIT_FOLDER)/%.o: ../$(UNIT_FOLDER)/%.c $(BUILD)/flags | $(HARNESS) $(GENERATED)
	@mkdir -p $(@D)
	$(call say,CC) $(COMPILE) $(UNIT_CPPFLAGS) -O0 -c -o $@ $<

$(BUILD)/selftests/%: $(BUILD)/objects/$(UNIT_FOLDER)/%.o $(UNIT_HELPERS) $(ARCHIVE)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) -o $@ $^ $(ALL_LDLIBS)

# A probe prints what one layer makes of its input, for a shell test to judge.
$(BUILD)/probes/%: $(BUILD)/objects/testing/probes/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) -o $@ $^ $(ALL_LDLIBS)

fuzz:
	@$(MAKE) CC=clang SANITIZE=fuzzer fuzz-targets

fuzz-targets: $(call programs,fuzz,../testing/fuzz)

$(BUILD)/fuzz/%: $(BUILD)/objects/testing/fuzz/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^ $(ALL_LDLIBS)

# For scripts/lint, which runs clang-tidy from this folder.
lint-flags: $(HARNESS) $(GENERATED)
	@echo $(ALL_CPPFLAGS) $(UNIT_CPPFLAGS) -Ilibrary -DHAVE_LIBBFD_SUPPORT -Wall -Wextra

lint-layers: $(call objects,$(SOURCES))
	@$(ROOT)/scripts/check-layers --objects $(BUILD)/objects
