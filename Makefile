PYTHON ?= python$(shell cat .python-version)
MINIMUM_VERSION := $(shell sed -n 's/^requires-python = ">=\(.*\)"/\1/p' pyproject.toml)
VENV ?= .venv
BIN = $(VENV)/bin
PYTEST = $(BIN)/pytest --numprocesses 2 --dist loadgroup
LOWEST_PYTHON ?= python$(MINIMUM_VERSION)
LOWEST_VENV = .venv-lowest
LOWEST_INSTALL = $(BIN)/uv pip install --quiet --compile-bytecode --python $(LOWEST_VENV)

IS_SUPPORTED = import sys; sys.exit(sys.version_info < tuple(map(int, "$(MINIMUM_VERSION)".split("."))))
# Fails unless the command $(1) is a supported Python. $(2) is the hint.
require_python = $(1) -c '$(IS_SUPPORTED)' 2>/dev/null \
	|| { echo "error: $(1) is missing, or is older than Python $(MINIMUM_VERSION). $(2)" >&2; exit 1; }

.PHONY: setup venv demo lint test-fast test test-lowest benchmark

setup: $(VENV)/.ready

venv:
ifeq ($(wildcard $(VENV)/pyvenv.cfg),)
	@$(call require_python,$(PYTHON),Install Python $(shell cat .python-version) or add PYTHON=COMMAND.)
	$(PYTHON) -m venv $(VENV)
else
	@$(call require_python,$(BIN)/python,Delete $(VENV) and run make again.)
endif

# Part 1 and the grader, which need no PyTorch.
$(VENV)/.core: pyproject.toml | venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.ready: pyproject.toml requirements.txt | venv
ifdef TORCH_INDEX
	$(BIN)/python -m pip install --quiet --index-url $(TORCH_INDEX) $(shell grep ^torch requirements.txt)
else
	@echo "On Linux, PyTorch comes with CUDA: 6 GB. To avoid that, add TORCH_INDEX=https://download.pytorch.org/whl/cpu"
endif
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	touch $(VENV)/.core $@

demo: $(VENV)/.core
	@$(BIN)/autograder demo

# The skeletons repeat the solutions' module names, so mypy reads the solutions for both.
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy autograder coursekit solutions benchmarks RNN/utils.py extras/logreg/parts extras/logreg/solutions extras/logreg/LR/compare.py

test-fast: lint
	$(PYTEST) tests/unit

# A worker cannot write bytecode, so without compileall each one would compile its own modules again.
test: lint
	$(BIN)/python -m compileall -q autograder coursekit
	$(PYTEST)

# The lower bound of every dependency, on the oldest supported Python. The development tools are added at their latest.
LOWEST_TESTS ?= tests/unit
test-lowest: setup
	@$(call require_python,$(LOWEST_PYTHON),Install it or add LOWEST_PYTHON=COMMAND.)
	$(LOWEST_PYTHON) -m venv --clear $(LOWEST_VENV)
	$(LOWEST_INSTALL) --resolution lowest-direct --only-binary :all: \
		--requirements pyproject.toml --extra student --extra labs
	$(LOWEST_INSTALL) --editable ".[dev]"
	$(LOWEST_VENV)/bin/pytest $(LOWEST_TESTS)
	$(LOWEST_VENV)/bin/autograder demo --out $(LOWEST_VENV)/demo-results

benchmark: setup
	$(BIN)/python -m pip install --quiet --requirement benchmarks/requirements.txt
	$(BIN)/python benchmarks/run.py
