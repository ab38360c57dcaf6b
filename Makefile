PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install

demo: .venv/neural.installed
	mkdir -p build
	$(BIN)/treeauto catalog boolean -o build/truth.tmb
	$(BIN)/treeauto learn examples/boolean.tsv -o build/learned.tmb --report build/report.html
	$(BIN)/treeauto equal build/learned.tmb build/truth.tmb
	$(BIN)/treeauto draw build/learned.tmb -o build/learned.svg
	@echo "See build/learned.svg and build/report.html"

test: install
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/dev.installed

.venv/neural.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[neural]"
	touch $@

.venv/dev.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[neural,dev]"
	touch $@ .venv/neural.installed

$(BIN)/python:
	$(PYTHON) -m venv .venv
