# Python 3.14, as in .python-version, until mecab-python3 and sil-thot have builds for 3.15.
ifeq ($(OS),Windows_NT)
PYTHON ?= py -3.14
BIN = Scripts
else
PYTHON ?= python3.14
BIN = bin
endif
PYTEST = -m pytest --numprocesses auto --dist loadfile
TOUCH = $(PYTHON) -c "open('$@', 'w')"

.PHONY: run test test-quick test-lowest lint bench

run: .venv/installed
	".venv/$(BIN)/tmlens" app $(ARGS)

test: lint
	".venv-dev/$(BIN)/python" $(PYTEST) $(ARGS)

test-quick: .venv-quick/installed
	".venv-quick/$(BIN)/python" $(PYTEST) -m "not slow" $(ARGS)

test-lowest: .venv-lowest/installed
	".venv-lowest/$(BIN)/python" $(PYTEST) -m "not slow" $(ARGS)

lint: .venv-dev/installed
	".venv-dev/$(BIN)/ruff" check .
	".venv-dev/$(BIN)/ruff" format --check .
	".venv-dev/$(BIN)/mypy"
	".venv-dev/$(BIN)/lint-imports"

bench: .venv-dev/installed
	".venv-dev/$(BIN)/python" -m benchmarks $(ARGS)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	".venv/$(BIN)/pip" install --quiet --editable .
	$(TOUCH)

.venv-dev/installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	".venv-dev/$(BIN)/pip" install --quiet --editable ".[dev]"
	$(TOUCH)

.venv-quick/installed: pyproject.toml
	$(PYTHON) -m venv .venv-quick
	".venv-quick/$(BIN)/pip" install --quiet --editable ".[test]"
	$(TOUCH)

.venv-lowest/installed: pyproject.toml
	$(PYTHON) -m venv .venv-lowest
	$(PYTHON) .ci/lowest_versions.py > .venv-lowest/constraints.txt
	".venv-lowest/$(BIN)/pip" install --quiet --constraint .venv-lowest/constraints.txt --editable ".[test]"
	$(TOUCH)
