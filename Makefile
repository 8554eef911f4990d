# Every target sets up what it needs in .venv. See docs/reference/installation.md.

PYTHON ?= python3
BIN := .venv/bin
SOURCE := $(patsubst %/__init__.py,%,$(wildcard src/*/tomcom_*/__init__.py)) \
          $(wildcard soak/*.py) \
          $(wildcard scripts/*.py scripts/bootstrap validation/*.py benchmarks/*.py examples/*.py)
LINT := $(BIN)/ruff check . && $(BIN)/ruff format --check . && $(BIN)/mypy $(SOURCE) && \
        $(BIN)/lint-imports
# More than a small machine has cores, since many tests mostly wait.
WORKERS ?= 3
# Its many processes starve any test beside it that streams gaze in real time, so it runs alone.
SOAK_TEST := soak/test/test_soak.py
export TOMCOM_DATA
# The tests start hundreds of Pythons, and git ignores their bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup demo test lint bench validate soak workspace lock clean
# Benchmarks need the processor to themselves.
.NOTPARALLEL:

# Always runs: the script compares contents, so it also notices a deleted message or another ROS.
setup:
	@command -v "$(PYTHON)" >/dev/null || \
	    { echo "$(PYTHON) is missing. Run: sudo apt install python3" >&2; exit 2; }
	@"$(PYTHON)" scripts/set_up.py

demo: setup
	$(BIN)/tomcom demo

# The warm-up compiles and solves beside the linters, so that no worker has to.
test: export TOMCOM_CACHE ?= $(CURDIR)/build/cache
# The idle threads of BLAS would spin in each of those hundreds of Pythons.
test: export OPENBLAS_NUM_THREADS := 1
test: setup
	$(BIN)/python scripts/warm_up.py & $(LINT); status=$$?; wait $$! && exit $$status
	$(BIN)/python -m pytest $(SOAK_TEST); status=$$?; \
	$(BIN)/python -m pytest --ignore $(SOAK_TEST) -m "not long" -n $(WORKERS) --dist loadfile \
	    --no-loadscope-reorder --durations 10 && exit $$status

lint: setup
	$(LINT)

# One missed target does not hide the other results, here and in validate.
bench: setup
	@status=0; for script in $(sort $(wildcard benchmarks/[!_]*.py)); do \
	    echo "$$script"; $(BIN)/python "$$script" || status=1; \
	done; exit $$status

validate: setup
	@$(BIN)/python scripts/validate.py $(CHECKS)

# make soak SECONDS=600 SEED=1 OUT=soaked. Without OUT, it records into recordings/.
SECONDS := 3600
SEED :=
OUT :=
soak: setup
	$(BIN)/python -m soak --seconds $(SECONDS) $(if $(SEED),--seed $(SEED)) $(if $(OUT),--out "$(OUT)")

# Built by .venv's Python, so that the nodes start with the locked libraries.
workspace: setup
	cd ros2_ws && MAKEFLAGS= ../$(BIN)/python -m colcon build \
	    --cmake-args -DPython3_EXECUTABLE="$(CURDIR)/$(BIN)/python"

# Keeps the locked versions where it can; `make lock LOCK_FLAGS=--upgrade` takes the newest.
UV ?= $(BIN)/uv
COMPILE = $(UV) pip compile --quiet --universal --python-version 3.10 --generate-hashes \
          --no-annotate --custom-compile-command "make lock" $(LOCK_FLAGS)
PROJECT := pyproject.toml --group build --group dev \
           --extra robot --extra buttons --extra gaze --extra cluster --extra lsl

lock: | $(UV)
	$(COMPILE) --group installer -o requirements/installer.txt
	$(COMPILE) $(PROJECT) --extra ros -o requirements/wheels.txt
	$(COMPILE) $(PROJECT) -o requirements/sourced-numpy2.txt
	$(COMPILE) $(PROJECT) -c requirements/numpy1.in -o requirements/sourced-numpy1.txt
	$(COMPILE) --group kilted -c requirements/sourced-numpy2.txt -o requirements/kilted.txt

$(BIN)/uv:
	$(MAKE) setup

# Recordings stay.
clean:
	rm -rf .venv build dist ros2_ws/build ros2_ws/install ros2_ws/log
	rm -rf .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -type d -prune -exec rm -rf {} +
