PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test lint

# Options go in ARGS: make run ARGS="--lan --port 8080", make test ARGS=tests/icm
run: $(VENV)/.product
	$(BIN)/finaltable serve --demo $(ARGS)

# Four processes even on two cores, because the browser tests spend much of their time waiting.
test: $(VENV)/.tools
	$(BIN)/python -m pytest --numprocesses 4 --dist worksteal $(ARGS)

lint: $(VENV)/.tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Final Table needs Python 3.11 or later. Name yours, as in: make run PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Final Table into $(VENV). This takes a minute the first time."
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.tools: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Final Table and its test tools into $(VENV)."
	$(INSTALL) --editable '.[dev,postgres]'
	@touch $@ $(VENV)/.product
