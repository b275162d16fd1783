# SPDX-License-Identifier: GPL-2.0-only
# Finds the libraries. Sets LIBRARY_CPPFLAGS and LIBRARY_LDLIBS, or stops and names what is missing.

# Each is PACKAGE:HEADER, with Debian's name for the package.
REQUIRED := libdw-dev:elfutils/libdw.h libelf-dev:libelf.h libzydis-dev:Zydis/Zydis.h \
	libcapstone-dev:capstone/capstone.h libdeflate-dev:libdeflate.h libzstd-dev:zstd.h \
	liblzma-dev:lzma.h libiberty-dev:libiberty/demangle.h libjansson-dev:jansson.h \
	libbpf-dev:bpf/btf.h libtraceevent-dev:traceevent/event-parse.h libncurses-dev:curses.h
LIBIPT := libipt-dev:intel-pt.h
OPENCSD := libopencsd-dev:opencsd/c_api/opencsd_c_api.h

# Capstone is loaded when it is first used.
ENGINE_LDLIBS := -ldw -lelf -lZydis -ldeflate -lzstd -llzma -liberty -lbpf
LIBRARY_LDLIBS = $(ENGINE_LDLIBS) -ljansson -ltraceevent -lncursesw -ltinfo -lm

# libbfd and libopcodes are GPL-3: a binary that is linked with them cannot be distributed.
ifeq ($(BUILD_NONDISTRO),1)
REQUIRED += binutils-dev:dis-asm.h
LIBRARY_CPPFLAGS += -DHAVE_LIBBFD_SUPPORT
ENGINE_LDLIBS += -lopcodes -lbfd
endif

package = $(firstword $(subst :, ,$1))
header = $(lastword $(subst :, ,$1))
PROBE := \#if !__has_include(<%s>)\n%s\n\#endif\n
ABSENT := $(shell printf '$(PROBE)' \
	$(foreach each,$(REQUIRED) $(LIBIPT) $(OPENCSD),$(call header,$(each)) $(each)) | \
	$(CC) $(CPPFLAGS) -E -P -x c - 2>/dev/null || echo gcc:stddef.h)
MISSING := $(filter-out $(LIBIPT) $(OPENCSD),$(ABSENT))

ifneq ($(MISSING),)
$(foreach each,$(MISSING),$(info Missing <$(call header,$(each))>, from the Debian package $(call package,$(each))))
$(error Install $(foreach each,$(MISSING),$(call package,$(each))), or run `make deps`)
endif

ifeq ($(NO_LIBIPT)$(filter $(LIBIPT),$(ABSENT)),)
LIBRARY_CPPFLAGS += -DHAVE_LIBIPT_SUPPORT
LIBRARY_LDLIBS += -lipt
endif

ifeq ($(NO_OPENCSD)$(filter $(OPENCSD),$(ABSENT)),)
LIBRARY_CPPFLAGS += -DHAVE_CSTRACE_SUPPORT
LIBRARY_LDLIBS += -lopencsd_c_api -lopencsd
endif
