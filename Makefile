PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, and each would otherwise compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint

demo: .venv/.installed
	$(BIN)/claimledger demo

# Without npm, the test of the TypeScript example skips.
test: .venv/.developing $(if $(shell command -v npm),examples/typescript/node_modules)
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
	$(BIN)/pip install --quiet --editable '.[server]'
	touch $@

# Most of what the SDKs ship is never imported, so it is not compiled ahead.
.venv/.developing: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@ .venv/.installed

examples/typescript/node_modules: examples/typescript/package-lock.json
	cd examples/typescript && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@
