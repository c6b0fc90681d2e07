PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo install test check

demo: .venv/.local
	$(BIN)/tactful generate --count 1

install: .venv/.dev

test: .venv/.dev
	$(BIN)/python -m pytest

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

# One stamp file for each extra that has been installed.
.venv/.local .venv/.dev: .venv/.%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@echo "Installing tactful with the '$*' extra into .venv. The first time takes a few minutes."
	$(PIP) --editable '.[$*]'
	@touch $@
