PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: run test lint lock lexicons

run: $(READY)
	$(BIN)/newsvane up --sample

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Newsvane needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q stream
	touch $@

lock:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml

# DATA is the folder of public data sets that docs/dictionaries.md describes.
lexicons: $(READY)
	@test -d "$(DATA)/mentions/fit" || { echo "usage: make lexicons DATA=FOLDER"; exit 1; }
	$(BIN)/newsvane lexicon merge lexicons
	rm -f lexicons/*/news.toml
	$(BIN)/newsvane lexicon fit "$(DATA)"/mentions/fit/*.jsonl --lexicons lexicons --output lexicons \
		--parallel "$(DATA)/parallel/fit/ntrex" "$(DATA)/parallel/fit/flores"
	$(BIN)/newsvane lexicon check
