PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test lint bench screenshot

play: .venv/.installed
	$(BIN)/mcterm play levels/cliff.txt

test: .venv/.installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks

screenshot: .venv/.installed-dev
	$(BIN)/python scripts/screenshot.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[dev]"
	touch $@ .venv/.installed
