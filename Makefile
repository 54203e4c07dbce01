# Every recipe runs with the toolchain that scripts/toolchain.sh installs. See the README.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/shiftmeter
TOOLS := $(CACHE)/env
TEST_TOOLS := $(CACHE)/test-env
RUN := env PATH="$(TOOLS)/bin:$(PATH):$(TEST_TOOLS)/bin"
BIN := $(or $(CARGO_TARGET_DIR),target)/debug
SOURCES := Cargo.toml Cargo.lock Trunk.toml build.rs \
	$(shell find .cargo src style public $(addprefix crates/,model/src wire/src client/src snapshot/src import/src reader/src bundle/src))

.PHONY: demo serve dev dist package test test-slow test-fresh lint test-rules test-native test-browser bench screenshots sample toolchain test-tools native browser
.NOTPARALLEL:

demo: dist native
	@exec $(RUN) $(BIN)/shiftmeter-sandbox $(ARGS)

# The toolchain comes last on PATH here, so that the user's own oc or kubectl is the one used.
serve: dist
	@echo "Building the launcher" >&2
	@$(RUN) cargo build --locked --package launcher
	@exec env PATH="$(PATH):$(TOOLS)/bin" $(BIN)/shiftmeter-serve $(ARGS)

dist: dist/index.html

dist/index.html: $(SOURCES) | toolchain
	@echo "Building the console" >&2
	@$(RUN) trunk build --release >&2

dev: native
	@exec $(RUN) scripts/dev.sh $(BIN) $(ARGS)

package: dist
	@$(RUN) scripts/package.sh "$(TOOLS)"

native: toolchain
	@echo "Building the sandbox, the launcher and the command" >&2
	@$(RUN) cargo build --locked --package sandbox --package launcher --package shiftmeter

toolchain:
	@scripts/toolchain.sh "$(TOOLS)"

node_modules/.package-lock.json: package-lock.json | toolchain
	$(RUN) npm ci

test-tools:
	@scripts/environment.sh tests/environment.yml "$(TEST_TOOLS)" "the test tools (about 500 MB)"

browser: node_modules/.package-lock.json
	@$(RUN) scripts/browser.sh

test: ARGS = --grep-invert @slow
test: lint test-native test-browser

test-slow:
	$(MAKE) test-browser ARGS="--grep @slow"

lint: node_modules/.package-lock.json toolchain test-tools
	@$(RUN) scripts/lint.sh

test-rules: toolchain
	$(RUN) cargo test --locked --package model --package wire --package snapshot --package import --package client

# The sandboxes' programs are written in Go and hold little, so they can collect garbage less often.
test-native test-browser: export GOGC := 400

# The tests with a cluster wait for its controllers about as long as they work.
test-native: toolchain
	$(RUN) cargo test --locked --workspace -- --test-threads 4

test-browser: package native browser test-tools
	$(RUN) npx playwright test $(ARGS)

test-fresh: toolchain
	scripts/fresh-demo.sh

bench: package native browser
	@$(RUN) node tests/bench/main.js $(ARGS)

screenshots: dist native browser
	@$(RUN) node tests/screenshots.js

sample: dist native browser
	@$(RUN) node tests/sample.js
