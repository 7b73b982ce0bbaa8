PYTHON ?= python3
# The release that the tests are run with. To use another, run: make test TORCH=torch
TORCH ?= torch==2.13.0

.PHONY: run test lint bench

run: .venv/installed
	.venv/bin/tmlens app $(ARGS)

test: lint
	.venv-dev/bin/pytest $(ARGS)

lint: .venv-dev/installed
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy
	.venv-dev/bin/lint-imports

bench: .venv-dev/installed
	.venv-dev/bin/python -m benchmarks $(ARGS)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable .
	touch $@

.venv-dev/installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	.venv-dev/bin/pip install --quiet "$(TORCH)"
	.venv-dev/bin/pip install --quiet --editable ".[dev]"
	touch $@
