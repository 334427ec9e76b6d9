# The first of these that is new enough. Apple's own python3 is 3.9.
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python3.14; do \
	$$name $(NEW_ENOUGH) && echo $$name && break; done)
BIN := .venv/bin

.PHONY: play test lint bench screenshot venv

play: .venv/.installed
	$(BIN)/mcterm play levels/cliff.txt

test: .venv/.installed-dev
	$(BIN)/pytest -q -n 4 --dist worksteal

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks

screenshot: .venv/.installed-dev
	$(BIN)/python scripts/screenshot.py

# Makes .venv, or makes it again if it is broken or its Python is too old.
venv:
	@if ! { $(BIN)/python $(NEW_ENOUGH) && test -x $(BIN)/pip; }; then \
		if ! $(or $(PYTHON),false) $(NEW_ENOUGH); then \
			echo "mcterm needs Python 3.11 or later. Install it, or run: make play PYTHON=/path/to/python" >&2; \
			exit 1; \
		fi; \
		$(PYTHON) -m venv --clear .venv; \
	fi

.venv/.installed: pyproject.toml | venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/.installed-dev: pyproject.toml | venv
	$(BIN)/pip install -q -e ".[dev]"
	touch $@ .venv/.installed
