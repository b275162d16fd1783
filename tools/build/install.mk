# SPDX-License-Identifier: GPL-2.0-only
# The library, the man pages, and installing. Included by tools/perf/Makefile.

.PHONY: library man install uninstall engine-sources

prefix ?= /usr/local
bindir ?= $(prefix)/bin
libdir ?= $(prefix)/lib
libexecdir ?= $(prefix)/libexec
includedir ?= $(prefix)/include
datadir ?= $(prefix)/share

# The engine. It links with nothing else of ours, and the patch series carries the same files.
ENGINE_SOURCES := $(filter-out lib/cli/%,$(filter lib/% perf/arch/% perf/library/% \
	$(addprefix perf/util/,access% annotate-data% btf/% debuginfo% dwarf% failure% flow/% infer/% object/% owner/% types/% \
		short-names.c skid.c type-names.c),$(SOURCES)))
SONAME := libperf-datatype.so.0

library: $(BUILD)/$(SONAME)
ifndef SANITIZE
all: library
endif

$(BUILD)/$(SONAME): $(call objects,$(ENGINE_SOURCES)) library/exports.map
	$(call say,LINK) $(LINK) -shared -Wl,-soname,$(SONAME),--version-script=library/exports.map \
		$(if $(SANITIZE),,-z defs) -o $@ $(filter %.o,$^) $(ENGINE_LDLIBS) $(LDLIBS)

# For scripts/make-series: those that match the patterns in PART, and the headers that they include.
engine-sources:
	@$(CC) $(ALL_CPPFLAGS) -MM $(addprefix ../,$(filter $(PART),$(ENGINE_SOURCES))) | tr ' ' '\n' | \
		grep '\.[ch]$$' | xargs realpath --relative-to=.. | sort -u

MAN_PAGES := $(patsubst %.md,%.1,$(notdir $(wildcard $(ROOT)/Documentation/man/*.md)))

man: $(addprefix $(BUILD)/man/,$(MAN_PAGES))

$(BUILD)/man/%.1: $(ROOT)/Documentation/man/%.md
	@command -v lowdown >/dev/null || { echo 'The man pages need lowdown: install it, or run `make deps`'; exit 1; }
	@mkdir -p $(@D)
	$(call say,MAN) lowdown -s -Tman --out-no-smarty -M title=$* -M section=1 \
		-M source='perf-datatype $(VERSION)' -o $@ $<

# The binary sits beside its workloads, and only a link named perf-datatype goes into PATH.
PRIVATE := $(DESTDIR)$(libexecdir)/perf-datatype
COMPLETION := $(DESTDIR)$(datadir)/bash-completion/completions/perf-datatype
MAN_FOLDER := $(DESTDIR)$(datadir)/man/man1

install: all library man
	install -D $(BUILD)/perf '$(PRIVATE)/perf-datatype'
	install -D $(BUILD)/workloads/datatype '$(PRIVATE)/workloads/datatype'
	install -D -m 644 $(BUILD)/$(SONAME) '$(DESTDIR)$(libdir)/$(SONAME)'
	install -D -m 644 library/perf-datatype.h '$(DESTDIR)$(includedir)/perf-datatype.h'
	install -D -m 644 perf-completion.bash '$(COMPLETION)'
	install -D -m 644 -t '$(MAN_FOLDER)' $(addprefix $(BUILD)/man/,$(MAN_PAGES))
	sed 's|@libdir@|$(libdir)|; s|@includedir@|$(includedir)|; s|@version@|$(VERSION)|' \
		library/perf-datatype.pc.in | \
		install -D -m 644 /dev/stdin '$(DESTDIR)$(libdir)/pkgconfig/perf-datatype.pc'
	umask 022 && mkdir -p '$(DESTDIR)$(bindir)'
	ln -sfr '$(PRIVATE)/perf-datatype' '$(DESTDIR)$(bindir)/perf-datatype'
	ln -sf $(SONAME) '$(DESTDIR)$(libdir)/libperf-datatype.so'
	$(if $(DESTDIR),,[ ! -w /etc/ld.so.cache ] || ldconfig)

uninstall:
	rm -f '$(DESTDIR)$(bindir)/perf-datatype' '$(COMPLETION)' \
		'$(DESTDIR)$(includedir)/perf-datatype.h' \
		$(foreach file,$(SONAME) libperf-datatype.so pkgconfig/perf-datatype.pc,'$(DESTDIR)$(libdir)/$(file)') \
		$(foreach page,$(MAN_PAGES),'$(MAN_FOLDER)/$(page)')
	rm -rf '$(PRIVATE)'

# For tests/shell/install.sh.
.PHONY: staged-install
staged-install: all library man
	@rm -rf $(BUILD)/staged
	@$(MAKE) -s install DESTDIR='$(abspath $(BUILD))/staged' prefix=/usr
