PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test test-slow test-pythons test-windows lint build links

demo: $(VENV)/.base
	$(BIN)/commune run demo

# A file's tests stay together and share its fixtures. tests/conftest.py puts the files in order.
test: build
	$(BIN)/python -m pytest -n auto --dist loadfile --no-loadscope-reorder

test-slow: build
	$(BIN)/python -m pytest -n auto -m slow

test-pythons:
	.ci/pythons 3.11 3.12 3.13 3.14

test-windows: build
	.ci/windows

lint: $(VENV)/.dev links
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	PYTHONPATH=build/links $(BIN)/lint-imports

# A built module hides later edits of its source, so every test run rebuilds what changed.
build: $(VENV)/.dev
	$(BIN)/python setup.py --quiet build_ext --inplace
	$(BIN)/python -m compileall -q cli core strategies

# mypy and import-linter need the folders laid out under their import names.
links:
	@mkdir -p build/links/commune
	@for folder in cli configs core seeds strategies; do \
		ln -sfn ../../../$$folder build/links/commune/$$folder; done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# Every build uses this one Cython. An isolated build's new copy would put the modules out of date.
$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet 'setuptools>=77' 'Cython>=3.1'
	$(BIN)/python -m pip install --quiet --no-build-isolation --editable .
	@touch $@

# By name, pip finds the package installed already, and adds only its extras.
$(VENV)/.dev: $(VENV)/.base
	$(BIN)/python -m pip install --quiet 'commune-arena[dev]'
	@touch $@

# Records every bundled strategy's decisions again, after a change that was meant.
.PHONY: snapshots
snapshots: build
	$(BIN)/python -m tests.seeds.pinned
