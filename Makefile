PYTHON ?= python3
BIN := .venv/bin
# One environment, filled in two steps: the package alone, and then all the tools of development.
INSTALLED := .venv/.installed
READY := .venv/.ready
# The folder of real corpora. Without it, `make example` downloads what it needs.
DATA ?= $(or $(ATTENTION_DATA),$(wildcard ../shared/data))
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve site test lint example reference store benchmarks

serve: $(INSTALLED)
	$(BIN)/mkdocs serve

site: $(INSTALLED)
	$(BIN)/mkdocs build --strict

test: $(READY)
	$(BIN)/python tests/browser.py
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: $(READY) node_modules/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# The model is small, and on a busy machine its threads would mostly wait for each other.
example: export OMP_NUM_THREADS := 1
example: $(READY)
	$(BIN)/python examples/screening/prepare.py \
		$(if $(DATA),--source $(DATA)/bannach-brown/Bannach-Brown_2019.csv)
	$(BIN)/mkdocs-attention train examples/screening/data/records.csv --device cpu \
		--out examples/screening/data/model --force --recall 0.95 --positive Included
	$(BIN)/mkdocs build --strict -f examples/screening/mkdocs.yml

reference: $(READY)
	$(BIN)/python tools/reference.py
	$(BIN)/python tools/style_sheet.py

store: $(READY)
	$(BIN)/mkdocs-attention compute --prune

benchmarks: $(READY)
	$(BIN)/python tests/browser.py
	$(BIN)/python -m benchmarks

# The hub models' results are in the committed store, so the site needs none of the extras.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile -c constraints.txt -e .
	touch $@

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	touch $(INSTALLED) $@

# Only the scripts' linter and type checker need Node.
node_modules/.ready: package.json
	npm install --silent --no-package-lock
	touch $@
