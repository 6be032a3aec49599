PYTHON ?= python3
BIN := .venv/bin
# The tests start many Pythons, which must not each compile the package again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest

.PHONY: run site test test-site test-install lint lessons bench

run: .venv/.app
	$(BIN)/forest-explorer

site: .venv/.app
	$(BIN)/forest-explorer site site $(if $(wildcard course/.),--course course)

# Three workers for two cores, as one is often waiting for a browser's next frame.
test: .venv/.dev
	$(PYTEST) -n 3 --dist worksteal

test-site: .venv/.dev
	$(PYTEST) -n 2 --dist worksteal -m site

test-install: .venv/.dev
	$(PYTEST) -n 2 -m install tests/test_install.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lessons: .venv/.lessons
	$(BIN)/forest-explorer lessons notebooks
	$(BIN)/jupyter lab notebooks

bench: .venv/.bench
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
