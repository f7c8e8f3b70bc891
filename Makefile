PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: verify test lint bench findings

verify: $(VENV)/.has-run
	@$(BIN)/proofs-check verify

test: $(VENV)/.has-test
	$(BIN)/pytest -q

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.has-bench
	for job in discrete continuous prover harder_steps audit commands; do $(BIN)/python -m tests.benchmarks.$$job || exit; done

findings: $(VENV)/.has-run
	$(BIN)/python -m proofs_check.reports.findings docs/findings.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(if $(filter run,$*),,[$*])"
	@touch $@
