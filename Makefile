# Each target makes its own environment on first use, from python3 and make alone.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export OMP_NUM_THREADS := 1
export OPENBLAS_NUM_THREADS := 1

.PHONY: demo test lint docs reference test-docs test-install test-moveit test-web test-meshes test-models test-ros test-gazebo test-outside test-safety test-tasks clean

demo: $(VENV)/.installed
	$(BIN)/robostream run hide-and-restore $(ARGS)

test: lint
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.installed-docs
	$(BIN)/mkdocs build --config-file docs/site/mkdocs.yml

# Rewrites the generated tables in docs/reference from the declarations.
reference: $(VENV)/.installed
	$(BIN)/python docs/generator

# Builds the site, checks its links, and runs the guides' commands.
test-docs: $(VENV)/.installed-test $(VENV)/.installed-docs
	$(BIN)/pytest -q tests/docs tests/extras/docs

# A wheel beside the oldest supported NumPy and py_trees, then colcon, each run from another folder.
test-install: $(BIN)/python
	PYTHON=$(PYTHON) bash tests/install.sh

# With MoveIt and its move_group if ROS has been sourced and has them, or else a stand-in. It says which.
test-moveit: $(VENV)/.installed-test
	$(BIN)/pytest -q tests/moveit

# Each installs the real component that it needs, and fails if it cannot.
test-web test-meshes test-models test-ros test-gazebo test-outside test-safety test-tasks: test-%: $(VENV)/.installed-test
	MAKEFLAGS= PYTHON=$(PYTHON) VENV=$(VENV) bash tests/extras/$*/run.sh

clean:
	rm -rf $(VENV) .venv-* build dist *.egg-info .*_cache .hypothesis

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed; name one with: make PYTHON=python3.12"; exit 3; }
	@$(PYTHON) -m venv $(VENV) || \
		{ rm -rf $(VENV); echo "Python's venv module is needed: sudo apt install python3-venv"; exit 3; }

$(VENV)/.installed: setup.py | $(BIN)/python
	@echo "Installing into $(VENV) ..."
	$(BIN)/python -m pip install -q -e .
	@touch $@

$(VENV)/.installed-test: setup.py | $(BIN)/python
	@echo "Installing into $(VENV) ..."
	$(BIN)/python -m pip install -q -e '.[test]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-docs: setup.py | $(VENV)/.installed
	$(BIN)/python -m pip install -q -e '.[docs]'
	@touch $@
