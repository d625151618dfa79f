PYTHON ?= python3
BIN := .venv/bin
# Without cached bytecode, every process that the tests start would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint tables records benchmark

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

tables: .venv/ready
	$(BIN)/synth sweep experiments/limits.toml -o out/limits --report
	$(BIN)/synth verify out/limits
	sed -E '/^In Fitch Cheney/,+1d; /^Each linked number/,/^## Largest decks/{/^## Largest decks/!d}; /^## Proofs/,$$d' out/limits/report.md \
	  | sed -E 's/\[([^]]*)\]\((evidence|#)[^)]*\)/\1/g' > docs/limits.md
	printf 'Made by `make tables`, from experiments/limits.toml. That leaves the evidence in `out/limits`, and rechecks it. The rules are in [variants](variants.md).\n' >> docs/limits.md

docs/graph.svg: .venv/ready
	$(BIN)/python -c "import synth; synth.draw(synth.Trick(5, 3)).savefig('$@', metadata={'Date': None})"

records: .venv/ready
	for record in experiments/records/hand* experiments/records/flips*; do $(BIN)/synth verify $$record || exit 1; done
	$(BIN)/synth verify experiments/records/boxes21-opened5.json --game experiments/hard_games.py:Boxes
	$(BIN)/synth verify experiments/records/hint8-words13.json --game experiments/hard_games.py:Hint
	$(BIN)/synth verify experiments/records/pocket-hand5-not9.json --game experiments/hard_games.py:Pocket

benchmark: .venv/ready
	$(BIN)/python experiments/benchmark.py
	$(BIN)/python experiments/benchmark_games.py
	$(BIN)/python experiments/benchmark_cards.py

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[dev]"
	touch $@
