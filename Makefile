PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark

demo: .venv/ready
	mkdir -p out
	$(BIN)/synth solve --deck 52 --hand 5 -o out/cheney.npz
	$(BIN)/synth encode out/cheney.npz KS 7S QH 8C 3D
	$(BIN)/synth encode out/cheney.npz KS 7S QH 8C 3D | $(BIN)/synth decode out/cheney.npz

test: .venv/ready
	$(BIN)/pytest -n 2

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/ready
	$(BIN)/python experiments/benchmark.py

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
