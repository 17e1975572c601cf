PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# The tests start Python dozens of times, and each start would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick lint install lock

run: .venv/.installed
	$(BIN)/ascertain serve --port $(PORT)

test: install
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ARGS)

quick: install
	$(BIN)/python -m pytest -n 2 --dist worksteal --quick $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --check */templates
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/ascertain manage makemigrations --check --dry-run

install: .venv/.installed-dev

# pip is the last thing that venv makes, so an attempt that failed is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv --clear .venv

.venv/.installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/.installed-dev: requirements-dev.txt .venv/.installed
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	touch $@

# Pins the dependencies of pyproject.toml again. Needs uv.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(LOCK) --output-file requirements.txt
	$(LOCK) --extra dev --constraint requirements.txt --output-file requirements-dev.txt
