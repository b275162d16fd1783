# SPDX-License-Identifier: GPL-2.0-only
# The build itself is in tools/perf/Makefile.

define HELP
Targets:
  all             build tools/perf/perf (the default; installs nothing)
  demo            record a bundled workload and show its slow field     (*)
  check           run all tests, or those named in T="name..."          (*)
  check-live      run the tests that need the permission to record      (*)
  check-upstream  compare with the newest upstream perf, built once     (*)
  check-tests     check that the tests fail when perf is broken         (*)
  tests           build the tests without running them
  lint            check format, lint and layers: C, shell and Python    (*)
  fuzz            build the libFuzzer targets into build/fuzzer/fuzz    (*)
  accuracy        grade the answers on real programs and live loops     (*)
  bench           time against upstream perf; ROWS="name..." chooses    (*)
  install         install as perf-datatype, with the library and man pages
  uninstall       remove what install put there
  library, man    build only those
  deb             build Debian packages into build/deb                  (*)
  series          write the patches for Linux's perf into build/series  (*)
  check-series    apply, build and test them                            (*)
  deps            install what the build needs                          (*)
  clean           remove what was built
(*) first installs the Debian packages that it needs and that are missing

Switches:
  O=DIR              build in DIR; the binary is DIR/perf
  DEBUG=1            do not optimise
  SANITIZE=address   AddressSanitizer and UBSan, in build/address; also =thread
  WERROR=0           let warnings pass
  V=1                show the commands
  VERBOSE=1          with check: show the output of passing tests too
  NO_LIBIPT=1        leave out Intel PT decoding
  NO_OPENCSD=1       leave out Arm CoreSight decoding
  BUILD_NONDISTRO=1  add instruction text from libopcodes; the result cannot be distributed
  LINUX=6.12         series and check-series for Linux 6.12, in build/series-6.12; the default is 6.1
  LINUX=newest       the same for the newest perf that Debian has: only the timer correction
  prefix=DIR DESTDIR=DIR
endef

MAKEFLAGS += --no-print-directory
# Use every CPU, unless -j says otherwise.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
IN_PERF = $(MAKE) $(JOBS) -C tools/perf $(if $(O),O=$(abspath $(O)))
OUTPUT := $(or $(O),build)
PERF := $(if $(O),$(O),$(if $(SANITIZE),build/$(SANITIZE),tools/perf))/perf
LINUX ?= 6.1
SERIES := $(OUTPUT)/series$(if $(filter-out 6.1,$(LINUX)),-$(LINUX))
CORPUS := $(or $(PERF_CORPUS),$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/perf-corpus)

BUILD_TARGETS := all tests library man install uninstall clean
.PHONY: $(BUILD_TARGETS) help deps demo check lint accuracy bench deb series check-series
.PHONY: check-live check-upstream check-tests fuzz
.NOTPARALLEL:

$(BUILD_TARGETS):
	+@$(IN_PERF) $@

help:
	@: $(info $(HELP))

deps:
	@scripts/install-packages build

demo:
	@scripts/install-packages build demo
	+@$(IN_PERF) all
	@scripts/demo $(PERF) $(OUTPUT)/demo.data

check check-live check-tests:
	@scripts/install-packages build test
	+@$(IN_PERF) $@

check-upstream: export PERF_UPSTREAM ?= $(CORPUS)/upstream/perf
check-upstream:
	@scripts/install-packages build test upstream
	@$(if $(filter $(CORPUS)/%,$(PERF_UPSTREAM)),scripts/build-corpus $(CORPUS) upstream)
	+@$(IN_PERF) $@

fuzz:
	@scripts/install-packages build fuzz
	+@$(IN_PERF) fuzz

lint:
	@scripts/install-packages build lint
	+@$(IN_PERF) lint-layers
	@scripts/lint

accuracy:
	@scripts/install-packages build test upstream measure
	+@$(IN_PERF) all
	@scripts/accuracy --perf $(PERF) $(ROWS)

bench:
	@scripts/install-packages build test upstream measure
	+@$(IN_PERF) all
	@scripts/bench --perf $(PERF) $(ROWS)

deb:
	@scripts/install-packages build deb
	@scripts/make-deb $(OUTPUT)/deb

series:
	@scripts/install-packages build series series-$(LINUX)
	@scripts/make-series $(LINUX) $(SERIES)

check-series: series all
	@scripts/check-series $(LINUX) $(SERIES) $(PERF)
