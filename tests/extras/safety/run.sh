#!/usr/bin/env bash
# Runs whole episodes in the embedded simulator, which are too slow for `make test`. Arguments go to pytest.
set -euo pipefail
exec "${VENV:-.venv}/bin/python" -m pytest -q -n auto "${@:-tests/extras/safety}"
