PYTHON ?= python3
# pip compiles nothing below, so the few modules in use must be cached on their first import.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: example dev test

# The base install has an environment of its own, as spaCy loads PyTorch wherever it finds it.
example: .venv-base/installed
	.venv-base/bin/python examples/mark_posts.py

dev: .venv/installed

test: dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.venv-base/installed: setup.cfg
	$(PYTHON) -m venv .venv-base
	.venv-base/bin/pip install --quiet --editable .
	touch $@

.venv/installed: setup.cfg spanish/setup.cfg
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --no-compile --editable ".[dev]" --editable ./spanish
	touch $@
