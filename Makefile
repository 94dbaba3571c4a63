# Targets install what they need into .venv, from the lock. To use the active environment
# instead, as under conda, add VENV= to the command.
PYTHON ?= python3
VENV ?= .venv

ifdef VENV
BIN := $(VENV)/bin/
INSTALLED := $(VENV)/installed
export PATH := $(abspath $(BIN)):$(PATH)
endif

# Numba's cache misses a change in a function called from another file, so the book keeps its own.
# The studies' threads fill the cores; more threads inside BLAS would only get in their way.
BUILD := TNESS_RUN_DIR="$(CURDIR)/_build/run" NUMBA_CACHE_DIR="$(CURDIR)/_build/numba" \
	SOURCE_DATE_EPOCH=$(shell git log -1 --format=%ct 2>/dev/null || date +%s) OPENBLAS_NUM_THREADS=1
JUPYTER_BOOK := $(BUILD) $(BIN)jupyter-book build . -W -n --keep-going
HTML := _build/html
PORT ?= 8000

.PHONY: book site preview pages runtime pdf serve figure test test-browser lint bench mutants lock clean

# The pages and the package, with nothing but Python.
book: clean
	$(MAKE) pages

# All that is published. It needs npm and TeX as well. The pages offer what they find in place.
site: clean
	$(MAKE) runtime
	$(MAKE) pages
	$(MAKE) pdf
	cp _build/tness.pdf $(HTML)

pages: $(INSTALLED)
	$(BIN)hatchling build --directory $(HTML)
	$(JUPYTER_BOOK)

# The Python that runs the derivations in the browser. npm and pip check each file's hash.
runtime: $(INSTALLED)
	mkdir -p _build/npm $(HTML)/_runtime
	cp book/_runtime/package*.json _build/npm
	cd _build/npm && npm ci --ignore-scripts --no-audit --no-fund
	cd _build/npm/node_modules/pyodide && cp pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm \
		pyodide-lock.json python_stdlib.zip "$(CURDIR)/$(HTML)/_runtime"
	$(BIN)pip download --quiet --require-hashes --no-deps --only-binary :all: --python-version 3.14 \
		--platform pyemscripten_2026_0_wasm32 -r book/_runtime/requirements.txt --dest $(HTML)/_runtime

# These use the last build, and make one if there is none.
$(HTML)/ledger.json:
	$(MAKE) book

$(HTML)/tness.pdf:
	$(MAKE) site

# Only the pages that have changed, with the numbers of the last full run. The search stays as it was.
preview: $(HTML)/ledger.json
	TNESS_PREVIEW=1 $(JUPYTER_BOOK)

pdf: $(HTML)/ledger.json
	$(JUPYTER_BOOK) --builder latex
	cd _build/latex && latexmk -pdf -halt-on-error -silent tness.tex
	cp _build/latex/tness.pdf _build/tness.pdf

serve: $(HTML)/tness.pdf
	(sleep 1; $(PYTHON) -m webbrowser http://127.0.0.1:$(PORT)/) &
	$(PYTHON) -m http.server $(PORT) --bind 127.0.0.1 --directory $(HTML)

test-browser: $(HTML)/tness.pdf
	$(BIN)pytest tests/browser -m browser

# One figure or table: make figure NAME=... With no name, redraw the committed SVG files.
figure: $(INSTALLED)
	PYTHONPATH="book/_ext:$$PYTHONPATH" $(BIN)python -c "from tness_book.scripts import main; main()" $(NAME)

test: $(INSTALLED)
	cache=$$(mktemp -d) && trap 'rm -rf "$$cache"' EXIT && \
	NUMBA_CACHE_DIR=$$cache OPENBLAS_NUM_THREADS=1 $(BIN)pytest tests src README.md derivations --nbval \
		--numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: $(INSTALLED)
	$(BIN)ruff check .
	$(BIN)ruff format --check .
	$(BIN)mypy
	$(BIN)lint-imports --no-cache

bench: $(INSTALLED)
	$(BIN)python benchmarks/run.py $(NAME)

mutants: $(INSTALLED)
	$(BIN)python mutation/run.py

# Needs uv.
lock:
	uv pip compile --universal --generate-hashes --python-version 3.11 --all-extras \
		--no-header --no-annotate --quiet pyproject.toml -o requirements.lock

clean:
	rm -rf _build

ifdef VENV
$(INSTALLED): requirements.lock pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)pip install --quiet --require-hashes -r requirements.lock
	$(BIN)pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
endif
