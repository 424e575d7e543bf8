# make [all]       the programs, into build/bin
# make check       the tests
# make lint        clang-format, clang-tidy with clang-analyzer, shellcheck, man pages and layers
# make sanitize    the tests, built by clang under ASan and UBSan
# make portable    the main pipeline without vector code, against the usual build
# make hollow      that no test passes when the tools do nothing
# make ci          all of those checks, as one graph
# make fuzz        the FUZZ_TARGETS under libFuzzer, for FUZZ_SECONDS each
# make install     into $(DESTDIR)$(PREFIX); also uninstall, dist, deb, format and clean

PREFIX ?= /usr/local
BUILD := build
# Whole-program optimisation doubles the time to build, so only the busiest tools get it.
ifeq ($(origin CFLAGS),undefined)
CFLAGS := -O2
TUNED_TOOLS := dft-parse hierarchy selftime groupby evidence ftrace-parse strace-parse gpu critical-path sched waits
endif
# Vector loads of fields that were just stored one by one would stall.
TUNING := -O3 -fno-tree-vectorize -flto=auto
# The modules that every record passes through.
TUNED_SHARED := $(patsubst %,common/%.c,buf filter input intern number record simd stencil) \
	$(patsubst %,tools/groupby/lib/%.c,busy histogram item key moments plan summary sums widen) \
	$(patsubst %,tools/hierarchy/lib/%.c,merge nest order store thread walk) tools/parsers/lib/calls.c \
	$(wildcard tools/sched/lib/*.c)
FUZZ_SECONDS ?= 300
FUZZ_TARGETS ?= json pfw ftrace strace perfetto nsight perf folded pprof cpuprofile locks lock-spans \
	expressions partials hierarchy selftime groupby sched waits waits-thread waits-digest gpu blockio overlap diff table \
	flametree flamegraph evidence timeline path path-sums path-shortened darshan darshan-calls

PACKAGE := tc-tools
VERSION := $(shell sed -n 's/^.define TC_VERSION "\(.*\)"/\1/p' common/tc.h)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
# Contraction would let a CPU with fused multiply-add print other digits.
LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -ffp-contract=off -Icommon -iquote tools
# A program depends only on the libraries that it calls.
LIBS := -Wl,--as-needed -lpipeline -lisal -lzstd -lpcre2-8 -lsqlite3 -lm
SANITIZE := -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

TOOLS := $(patsubst tools/%/main.c,%,$(wildcard tools/*/main.c))
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/tc-%)
MANUALS := $(wildcard tools/*/*.1) common/tc.7
SOURCES := $(wildcard common/*.c tools/*/*.c tools/*/lib/*.c)
EMBEDDED := $(wildcard tools/*/*.css tools/*/*.js)
UNIT_SOURCES := $(wildcard tests/unit/*/*.c)
UNIT_TESTS := $(UNIT_SOURCES:tests/unit/%.c=$(BUILD)/unit/%)
C_FILES := $(wildcard common/*.[ch] tools/*/*.[ch] tools/*/lib/*.[ch] tests/*/*.[ch] tests/*/*/*.[ch] scripts/*/*.[ch])
SHELL_FILES = $(shell grep -rlE '^.(!/.*\b(ba)?sh| shellcheck shell=.*)$$' .ci scripts tests)

COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
# $(call objects,SOURCES[,FOLDER])
objects = $(patsubst %.c,$(BUILD)/$(or $(2),obj)/%.o,$(wildcard $(1)))
COMMON := $(BUILD)/libtc.a
# All of a tool but its main, for its unit tests.
parts = $(filter-out %/main.o,$(call objects,tools/$(1)/*.c))
# $(call need,HEADER,PACKAGE)
need = $(CC) $(CPPFLAGS) -E -include $(1) -x c /dev/null >/dev/null 2>&1 || \
	{ echo "$(CC) or $(firstword $(1)) is missing: install the packages gcc and $(2), or run scripts/setup" >&2; exit 1; }

.PHONY: all check ci lint lint-text format sanitize portable hollow fuzz install uninstall dist deb clean
.PHONY: have-libraries have-check
.SECONDEXPANSION:
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS)

have-libraries:
	@$(call need,pipeline.h,libpipeline-dev)
	@$(call need,isa-l/igzip_lib.h,libisal-dev)
	@$(call need,zstd.h,libzstd-dev)
	@$(call need,pcre2.h -DPCRE2_CODE_UNIT_WIDTH=8,libpcre2-dev)
	@$(call need,sqlite3.h,libsqlite3-dev)

have-check:
	@$(call need,check.h,check)

$(BUILD)/obj/%.o: %.c GNUmakefile | have-libraries
	@mkdir -p $(@D)
	$(COMPILE)

# Style sheets and scripts become C strings: tools/report/page.css is `const char report_page_css[]`.
$(BUILD)/embedded/%.o: tools/% GNUmakefile | have-libraries
	@mkdir -p $(@D)
	{ echo 'const char $(subst -,_,$(subst .,_,$(subst /,_,$*)))[] = {' && \
		od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g" && echo '0 };'; } >$(@:.o=.c)
	$(CC) $(CFLAGS) -c -o $@ $(@:.o=.c)

# A program takes only the members that it calls. scripts/check-layers says which it may.
$(COMMON): $(call objects,common/*.c tools/*/lib/*.c) $(EMBEDDED:tools/%=$(BUILD)/embedded/%.o)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/tc-%: $$(call objects,tools/$$*/*.c) $(COMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tuned/%.o: %.c GNUmakefile | have-libraries
	@mkdir -p $(@D)
	$(COMPILE) $(TUNING)

$(TUNED_TOOLS:%=$(BUILD)/bin/tc-%): $(BUILD)/bin/tc-%: $$(call objects,tools/$$*/*.c $(TUNED_SHARED),tuned) $(COMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(TUNING) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/unit/%: tests/unit/%.c $$(call parts,$$(*D)) $(COMMON) | have-check
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) -Itests/unit -iquote tools/$(*D) -Wall -Wextra $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -MMD -MP \
		-MF $@.d -o $@ $< $(filter %.o %.a,$^) $(LIBS) $$(pkg-config --libs check)

check: all $(UNIT_TESTS)
	BUILD=$(BUILD) tests/run

# The longest chains come first, so that short jobs fill the cores at the end.
ci: sanitize check hollow portable lint

# The tests start thousands of programs, and these start sooner without position independence.
sanitize:
	SANITIZED=1 $(MAKE) check BUILD=$(BUILD)/sanitize CC=clang LDFLAGS=-no-pie \
		CFLAGS='-Og -fno-pie -Werror -Wreserved-identifier $(SANITIZE)'

PIPELINE_TOOLS := dft-parse hierarchy selftime groupby
# $(call pipeline,BIN)
pipeline = $(1)/tc-dft-parse scripts/sample | $(1)/tc-hierarchy | $(1)/tc-selftime | $(1)/tc-groupby --keys cat,name,depth

portable: $(PIPELINE_TOOLS:%=$(BUILD)/bin/tc-%)
	$(MAKE) $(PIPELINE_TOOLS:%=$(BUILD)/portable/bin/tc-%) BUILD=$(BUILD)/portable CFLAGS=-O0 \
		CPPFLAGS='$(CPPFLAGS) -DTC_PORTABLE'
	$(call pipeline,$(BUILD)/portable/bin) -o $(BUILD)/portable/summary
	$(call pipeline,$(BUILD)/bin) | cmp - $(BUILD)/portable/summary

hollow:
	tests/run --hollow

fuzz:
	$(MAKE) $(FUZZ_TARGETS:%=fuzz-%) BUILD=$(BUILD)/fuzz CC=clang WARNINGS= \
		CPPFLAGS='-Dmain=tool_main -DTC_SCANNER_MEMORY=2 -Itests/unit' CFLAGS='-O1 $(SANITIZE) -fsanitize=fuzzer-no-link'

fuzz-%: $(TOOLS:%=$(BUILD)/fuzzer/%) $(BUILD)/fuzzer/json
	tests/fuzz/run $(BUILD) $(FUZZ_SECONDS) $*

$(BUILD)/fuzzer/%: $$(call objects,tools/$$*/*.c tests/fuzz/$$*.c tests/fuzz/harness.c) $(COMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

# clang-analyzer takes ten times as long as the rest, so SINCE=COMMIT keeps it to what has changed.
LINTED := $(filter %.c,$(C_FILES))
ANALYZED := $(if $(SINCE),$(patsubst %.h,%.c,$(shell git diff --name-only $(SINCE) -- || echo $(LINTED))),$(LINTED))

lint: lint-text $(LINTED:%=tidy/%)

lint-text:
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
	scripts/check-layers
	! groff -t -man -ww -z $(MANUALS) 2>&1 | grep .

tidy/%:
	report=$$(clang-tidy --quiet $(if $(filter $*,$(ANALYZED)),,'--checks=-clang-analyzer-*') $* -- \
		$(LANGUAGE) -Itests/unit -iquote tools/$(notdir $(*D)) 2>&1) || { echo "$$report"; exit 1; }

format:
	clang-format -i $(C_FILES)

ROOT = "$(DESTDIR)$(PREFIX)"
COMPLETIONS = $(ROOT)/share/bash-completion/completions
RECIPES := $(wildcard scripts/analysis/* scripts/*.sql)

install: all
	install -d $(ROOT)/bin $(ROOT)/share/man/man1 $(ROOT)/share/man/man7 $(ROOT)/share/tc $(COMPLETIONS)
	install $(PROGRAMS) $(ROOT)/bin
	install -m 644 $(filter %.1,$(MANUALS)) $(ROOT)/share/man/man1
	install -m 644 $(filter %.7,$(MANUALS)) $(ROOT)/share/man/man7
	for file in $(RECIPES) scripts/README.md; do \
		install -m $$(test -x $$file && echo 755 || echo 644) $$file $(ROOT)/share/tc || exit; done
	for tool in $(TOOLS); do install -m 644 scripts/completion.bash $(COMPLETIONS)/tc-$$tool || exit; done

uninstall:
	rm -f $(TOOLS:%=$(ROOT)/bin/tc-%) $(TOOLS:%=$(ROOT)/share/man/man1/tc-%.1) $(TOOLS:%=$(COMPLETIONS)/tc-%) \
		$(ROOT)/share/man/man7/tc.7 $(addprefix $(ROOT)/share/tc/,$(notdir $(RECIPES)) README.md)
	if test -d $(ROOT)/share/tc; then rmdir --ignore-fail-on-non-empty $(ROOT)/share/tc; fi

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(PACKAGE)-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--transform 's,^,$(PACKAGE)-$(VERSION)/,S' GNUmakefile README.md .clang-format .clang-tidy .ci \
		common scripts tests tools

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) -o all install DESTDIR=$(abspath $(BUILD))/deb PREFIX=/usr
	scripts/make-deb $(BUILD)/deb $(PACKAGE) $(VERSION) $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(SOURCES:%.c=$(BUILD)/obj/%.d) $(SOURCES:%.c=$(BUILD)/tuned/%.d) $(UNIT_TESTS:=.d)
