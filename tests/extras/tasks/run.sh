#!/usr/bin/env bash
# Runs long tasks from start to end in the embedded simulator. Arguments go to pytest.
set -euo pipefail
exec "${VENV:-.venv}/bin/python" -m pytest -q -n auto "${@:-tests/extras/tasks}"
