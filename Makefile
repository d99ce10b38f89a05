PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, and each would otherwise compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint

demo: .venv/.installed
	$(BIN)/claimledger demo

test: .venv/.developing
	$(BIN)/pytest -n auto --maxprocesses 4

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[files]'
	touch $@

# Most of what the SDKs ship is never imported, so it is not compiled ahead.
.venv/.developing: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@ .venv/.installed
