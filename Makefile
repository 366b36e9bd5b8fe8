PYTHON ?= python3
PROFILE ?= demo
BIN = .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: study test lint figures bench bench-time-to-loss

study: .venv/installed
	$(BIN)/nepali-study run $(PROFILE)

test: .venv/installed
	$(BIN)/python -m pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

figures: .venv/installed
	$(BIN)/nepali-study run cpu --only 10

bench: .venv/installed
	$(BIN)/python -m tests.benchmarks

bench-time-to-loss: .venv/installed
	$(BIN)/python -m tests.benchmarks --only time-to-loss

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
