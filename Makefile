# make        builds build/kings, and installs nothing
# make demo   installs what is missing, builds, and plays the shipped bots against each other
# make test   installs what is missing, and runs the unit and end-to-end tests
# make install, uninstall, deb and dist are in packaging/install.mk.
# docs/architecture.md lists the other targets.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
# Debian's Python modules are only seen by Debian's Python.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
FUZZ_SECONDS ?= 120
E2E_TESTS ?= tests/e2e
BROWSERS ?= chromium firefox
NOT_IN_FIREFOX ?=
JOBS := $(shell getconf _NPROCESSORS_ONLN)

LIBRARIES := libcurl libcjson sqlite3 libuv libmicrohttpd popt libutf8proc libsodium libqrencode
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wno-missing-field-initializers -Wno-overlength-strings
# The libraries' headers count as the system's, so that warnings are about our code alone.
LIBRARY_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null))
PROJECT_FLAGS := -std=c11 -D_DEFAULT_SOURCE -D_FILE_OFFSET_BITS=64 -pthread -ffp-contract=off -fno-math-errno \
	-I. -I$(BUILD) $(LIBRARY_FLAGS) $(WARNINGS) \
	-DPOPT_VERSION_WHEN_BUILT='"$(shell $(PKG_CONFIG) --modversion popt 2>/dev/null)"'
PROJECT_LIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null) -lcsv -lm -pthread
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

find = $(sort $(shell find $(1) -name node_modules -prune -o -name '$(2)' -print 2>/dev/null))
# The starters are programs of their own: kings carries their text, for `kings init`.
STARTERS := $(filter-out %/bot %/__pycache__,$(wildcard bots/starters/*/*))
SOURCES := $(filter-out $(STARTERS),$(call find,base referee bots db reports app web cli,*.c))
EMBEDDED := $(patsubst %,$(BUILD)/%.inc,$(call find,db,*.sql) $(call find,bots,*.weights) $(STARTERS) \
	bots/engine/neural/shipped.network bots/suite/standard.suite $(wildcard cli/templates/*) docs/protocol.md web/relay.py web/page/page.html)
WEB_BUNDLES := $(BUILD)/web/page/main.js $(BUILD)/web/page/style.css
WEB_MODULES := $(filter-out %.config.js,$(wildcard web/page/*.js))
NODE_MODULES := web/page/node_modules
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
ENGINE_OBJECTS := $(filter $(BUILD)/base/% $(BUILD)/referee/% $(BUILD)/bots/%,$(OBJECTS))
UNIT_SOURCES := $(call find,tests/unit,*.c)
UNIT_OBJECTS := $(UNIT_SOURCES:%.c=$(BUILD)/%.o)
ALL_C := $(call find,base referee bots db reports app web cli tests,*.[ch])

SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
PYTEST = KINGS=$(abspath $(BUILD)/kings) $(PYTHON) -B -m pytest

.PHONY: agreement all bench best-reply calibration clean demo endurance format fuzz libraries lint \
	network prove-image prove-install run-e2e-tests run-unit-tests search-speed solver-speed test \
	test-browser test-deploy test-in-chromium test-in-firefox test-interop test-long \
	test-long-sanitized test-programs test-sanitized tidy
.DELETE_ON_ERROR:

all: $(BUILD)/kings

libraries:
	@CC='$(CC)' scripts/packages check build

link = echo "  link $@" && $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(1) $(PROJECT_LIBS) $(LDLIBS)

$(BUILD)/kings: $(OBJECTS)
	@$(call link)

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(filter-out %/main.o,$(OBJECTS))
	@$(call link,-lcmocka)

$(BUILD)/fuzzer: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c) web/server/body.c) $(ENGINE_OBJECTS)
	@$(call link,-fsanitize=fuzzer)

$(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c)): %: %.o $(ENGINE_OBJECTS)
	@$(call link)

$(BUILD)/%.o: %.c | libraries $(EMBEDDED)
	@echo "  cc   $<"
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# A file's bytes as a C string, which compilers read many times faster than a list of numbers.
embed = mkdir -p $(@D) && { od -An -v -to1 $< | sed 's/  */\\/g; s/.*/"&"/'; echo '""'; } >$@

$(EMBEDDED): $(BUILD)/%.inc: %
	@$(embed)

$(WEB_BUNDLES:=.inc): %.inc: %
	@$(embed)

$(WEB_BUNDLES): $(BUILD)/%: % $(WEB_MODULES) $(wildcard web/page/style/*.css) | libraries
	@esbuild $< --bundle --format=esm --charset=utf8 --log-level=warning --outfile=$@

$(BUILD)/web/server/page.o: $(WEB_BUNDLES:=.inc)

demo:
	@scripts/packages install build
	@$(SUBMAKE) all
	$(BUILD)/kings demo
	$(BUILD)/kings report --out report.html

test-programs: $(BUILD)/kings $(BUILD)/unit-tests

test:
	@scripts/packages install build test
	@$(SUBMAKE) test-programs
	@$(SUBMAKE) --keep-going run-unit-tests run-e2e-tests

# Their output comes in one piece, since the others are running too.
run-unit-tests:
	$(BUILD)/unit-tests >$(BUILD)/unit-tests.log 2>&1; status=$$?; cat $(BUILD)/unit-tests.log; exit $$status

run-e2e-tests:
	$(PYTEST) -m 'not long' $(E2E_TESTS)

test-long:
	@scripts/packages install build test
	@$(SUBMAKE) all
	$(PYTEST) -m long $(E2E_TESTS)

test-sanitized test-long-sanitized: %-sanitized:
	@$(MAKE) --no-print-directory $* BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)'

test-interop:
	@scripts/packages install build test interop
	@$(SUBMAKE) all
	$(PYTEST) -s -n 0 tests/interop

test-deploy:
	@scripts/packages install build test deb deploy
	@$(SUBMAKE) all
	$(PYTEST) tests/deploy

prove-install prove-image:
	@scripts/packages install $@
	tests/deploy/with-bare-root tests/deploy/$@

# BROWSERS=firefox runs just that one. CHROMIUM=/path/to/it or FIREFOX=/path/to/it names a browser
# that is not on the PATH. The browsers run side by side, since the tests spend much time waiting.
test-browser:
	@scripts/packages install build browser
	@$(SUBMAKE) all $(NODE_MODULES)/.package-lock.json
	@$(SUBMAKE) --keep-going --output-sync $(BROWSERS:%=test-in-%)

test-in-chromium test-in-firefox: test-in-%:
	KINGS=$(abspath $(BUILD)/kings) KINGS_BROWSER=$* node --test \
		$(filter-out $(if $(filter firefox,$*),$(NOT_IN_FIREFOX)),$(call find,tests/browser,*.test.mjs))

bench:
	@scripts/packages install build test bench
	@$(SUBMAKE) all $(BUILD)/tests/bench/swarm $(BUILD)/tests/bench/bare_curl
	KINGS=$(BUILD)/kings PYTHONPATH=tests/e2e $(PYTHON) -B tests/bench/bench.py $(ONLY)

endurance:
	@$(SUBMAKE) all
	KINGS=$(BUILD)/kings $(PYTHON) -B tests/bench/endurance.py

search-speed: $(BUILD)/tests/bench/search_speed
	$<

agreement: $(BUILD)/tests/bench/agreement
	$<

calibration: $(BUILD)/tests/bench/calibration
	$<

# Needs the git history, for the solver of the first release.
solver-speed: all
	mkdir -p $(BUILD)/release && git archive 9bb32cc | tar -x -C $(BUILD)/release
	@$(SUBMAKE) -C $(BUILD)/release BUILD=build
	$(PYTHON) -B tests/bench/solver_speed.py $(BUILD)/kings $(BUILD)/release/build/kings

network: all
	$(BUILD)/kings tune neural --seed 1 --out $(BUILD)/shipped.network
	mv $(BUILD)/shipped.network bots/engine/neural/

best-reply: $(BUILD)/tests/bench/best_reply
	$<

# FUZZ_TARGETS='reply sheet' runs just those. Inputs are kept in $(BUILD)/fuzz for the next run, and
# `FUZZ_TARGET=reply build/fuzz/fuzzer FILE` tries one again.
fuzz:
	@scripts/packages install build fuzz
	@$(SUBMAKE) $(BUILD)/fuzz/fuzzer BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link'
	@for target in $(or $(FUZZ_TARGETS),$$($(BUILD)/fuzz/fuzzer)); do \
		echo "  fuzz $$target"; \
		mkdir -p $(BUILD)/fuzz/corpus/$$target; \
		FUZZ_TARGET=$$target $(BUILD)/fuzz/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=4096 \
			-timeout=10 -verbosity=0 -print_final_stats=1 -dict=tests/fuzz/dictionary \
			-artifact_prefix=$(BUILD)/fuzz/$$target- $(BUILD)/fuzz/corpus/$$target \
			$$(find tests/fuzz/seeds -type d -name $$target) || status=1; \
	done; exit $${status:-0}

lint:
	@scripts/packages install build test lint
	@clang-format --dry-run --Werror $(ALL_C)
	scripts/check-includes
	@$(SUBMAKE) test-programs tidy BUILD=$(BUILD)/strict CFLAGS='-O2 -Werror'
	$(PYTHON) -m flake8 tests bots/starters web/relay.py
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy $(filter %.py,$(STARTERS)) web/relay.py
	@$(SUBMAKE) $(NODE_MODULES)/.package-lock.json
	$(NODE_MODULES)/.bin/eslint --config web/page/eslint.config.js tests bots/starters web/page
	$(NODE_MODULES)/.bin/tsc --checkJs --strict --noEmit --target es2022 --module es2022 \
		--moduleResolution bundler $(WEB_MODULES)
	$(NODE_MODULES)/.bin/tsc --checkJs --strict --noEmit --target es2020 --module node16 \
		--typeRoots $(NODE_MODULES)/@types $(filter %.js,$(STARTERS))
	for file in $(call find,tests,*.php); do php -l $$file || exit; done
	shellcheck examples/*.sh .ci/run scripts/* packaging/make-deb tests/deploy/*-* cli/templates/kings.bash \
		$(filter %/start %.sh,$(STARTERS))

$(NODE_MODULES)/.package-lock.json: web/page/package.json web/page/package-lock.json
	cd web/page && npm ci --include=dev --ignore-scripts --no-audit --no-fund

tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(ALL_C)))

$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@echo "  tidy $<"
	@clang-tidy --quiet $< -- $(PROJECT_FLAGS) >$@ 2>&1 || { cat $@; false; }

format:
	@clang-format -i $(ALL_C)

include packaging/install.mk

clean:
	rm -rf $(BUILD)

-include $(call find,$(addprefix $(BUILD)/,base referee bots db reports app web cli tests),*.d)
