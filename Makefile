PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
TOOLS := $(CURDIR)/.tools
# One start of wine in some thousands fails when a randomly placed heap takes an address that it needs.
FIXED_ADDRESSES = $(shell setarch -R true 2>/dev/null && echo setarch -R)
WINE = WINEPREFIX=$(TOOLS)/windows/prefix WINEDEBUG=-all WINEPATH=Z:$(TOOLS)/windows/node $(FIXED_ADDRESSES)
PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal
PYTEST := $(BIN)/python -m pytest $(PARALLEL)
# Each of their tests starts a server and waits on it. Unlike those marked slow, they run on Windows.
SLOW_SUITES := $(patsubst %,tests/server/test_%.py,rename watching)

# The tests start many servers, and each would otherwise compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: record bench vsix test-editors test test-slow test-scripts demo docs lint test-handlebars test-install test-windows

test: $(VENV)/.installed
	$(PYTEST) -m 'not slow' $(SLOW_SUITES:%=--ignore=%)

test-slow: $(VENV)/.installed
	$(PYTEST) -m slow
	$(PYTEST) -m 'not slow' $(SLOW_SUITES)

demo: $(VENV)/.installed
	@PATH="$(abspath $(BIN)):$$PATH" sh examples/demo.sh

docs: $(VENV)/.installed
	$(BIN)/python docs/generate.py

lint: $(VENV)/.linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-handlebars: $(VENV)/.installed $(TOOLS)/handlebars/.installed
	HANDLEBARS_MODULES=$(TOOLS)/handlebars/node_modules $(BIN)/python -m pytest tests/hosts/handlebars

test-install:
	PYTHON=$(PYTHON) sh tests/install.sh

test-scripts: $(VENV)/.installed $(TOOLS)/bun/.installed
	PATH="$(TOOLS)/bun/node_modules/.bin:$$PATH" REQUIRE_RUNTIMES=1 \
	  $(BIN)/python -m pytest tests/pipeline/test_scripts.py tests/server/test_pipeline.py

# Windows Python under wine needs pipes for all three streams.
test-windows: $(TOOLS)/windows/.installed
	: | $(WINE) bash -o pipefail -c \
	  'wine $(TOOLS)/windows/python/python.exe -m pytest $(PARALLEL) -m "not slow" $(TESTS) 2>&1 | cat'

vsix: $(VENV)/.installed
	rm -rf editors/vscode/dist/server
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps \
	  --wheel-dir editors/vscode/dist/server .
	cd editors/vscode && npm install --silent --no-package-lock && npm run --silent check && npm run --silent package

test-editors: $(VENV)/.editors $(TOOLS)/editors/.installed $(TOOLS)/emacs/.installed vsix
	sh tests/editors/install_vscode.sh
	$(BIN)/python -m pytest tests/editors/test_*.py

# A plain install, as users have. An editable one starts more slowly.
bench: $(TOOLS)/agnix/.installed
	$(PYTHON) -m venv --clear $(TOOLS)/bench
	$(TOOLS)/bench/bin/python -m pip install --quiet --disable-pip-version-check .
	$(TOOLS)/bench/bin/python -m benchmarks $(TOOLS)/agnix/bin/agnix $(CLONES)

record: $(VENV)/.installed
	$(BIN)/python -m tests.recorder $(HOST) $(if $(VERSION),--version $(VERSION)) \
	  $(if $(ONLY),--only '$(value ONLY)') $(if $(CASES),--cases $(CASES)) $(if $(WRITE),--write) \
	  $(if $(FUZZ),--fuzz $(FUZZ)) $(if $(SETS),--skill-sets $(SETS)) $(if $(SEED),--seed $(SEED)) \
	  $(if $(LAYOUTS),--layouts $(LAYOUTS))

# Each of these installs something once.

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[test]'
	touch $@

$(VENV)/.linters: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[lint]'
	touch $@

$(TOOLS)/handlebars/.installed:
	npm install --silent --prefix $(@D) --no-save --no-package-lock handlebars@4.7.9
	touch $@

$(TOOLS)/bun/.installed:
	npm install --silent --prefix $(@D) --no-save --no-package-lock bun@1.5.0
	touch $@

$(TOOLS)/editors/.installed:
	micromamba create --quiet --yes --prefix $(@D) --override-channels --channel conda-forge \
	  nvim=0.12.2 helix=25.07.1 tmux nodejs=24
	touch $@

$(TOOLS)/emacs/.installed:
	micromamba create --quiet --yes --prefix $(@D) --override-channels --channel conda-forge emacs=30.2
	touch $@

$(VENV)/.editors: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[editors]'
	touch $@

$(TOOLS)/windows/.installed: $(VENV)/.installed tests/windows/install.sh
	$(WINE) sh tests/windows/install.sh $(BIN)/python
	touch $@

$(TOOLS)/agnix/.installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check agnix==0.59.3 skillsaw==0.22.0
	touch $@
