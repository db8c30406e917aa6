PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PLAIN_PATH := $(PATH)
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Tests run one per core, so each keeps torch and BLAS to one thread.
SIDE_BY_SIDE := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

.PHONY: demo test lint docs check-site check-page check-package check-windows lower-bounds bench pages

demo: .venv/runtime
	@$(BIN)/python -m scripts.get_reuters
	@PATH="$(PLAIN_PATH)" $(BIN)/conformal-text demo --folder demo

test: lint
	$(BIN)/python -m scripts.get_reuters
	$(SIDE_BY_SIDE) $(BIN)/python -m scripts.notebooks test
	$(SIDE_BY_SIDE) $(BIN)/pytest -q -n logical --maxprocesses 8 -rs

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache > /dev/null || $(BIN)/lint-imports --no-cache
	$(BIN)/python -m scripts.notebooks check

docs: .venv/dev
	@command -v quarto > /dev/null || { echo "make docs needs Quarto on PATH."; exit 1; }
	rm -rf _proc  # nbdev keeps renamed notebooks there, and Quarto trips over them
	$(BIN)/nbdev_docs
	$(BIN)/python -m scripts.finish_site

check-site: .venv/dev
	$(BIN)/pytest -q -m site tests/test_site.py

check-page:
	npx --yes --package typescript@5.9.3 tsc --project conformal_text/_web/page

check-package:
	$(PYTHON) -m scripts.check_package

check-windows: .venv/dev
	$(BIN)/python -m scripts.check_windows

lower-bounds: .venv/runtime
	$(SIDE_BY_SIDE) $(BIN)/python -m scripts.lower_bounds

bench: .venv/dev
	$(BIN)/python -m benchmarks
	$(MAKE) pages

pages: .venv/dev
	$(BIN)/python -m scripts.notebooks run nbs/results nbs/reference nbs/api nbs/index.ipynb
	$(BIN)/python -m scripts.readme

.venv/runtime: constraints.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed; set PYTHON." if sys.version_info < (3, 11) else 0)'
	@echo "Installing the pinned versions into .venv; the first time takes a few minutes."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(INSTALL) -e '.[serve]'
	@touch $@

.venv/dev: .venv/runtime
	@$(INSTALL) -e '.[dev]'
	@touch $@
