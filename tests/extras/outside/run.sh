#!/usr/bin/env bash
# Installs robosuite and OGBench into .venv-outside as a user would, and runs an episode in each. Arguments go to pytest.
set -euo pipefail
venv=${VENV:-.venv}
export XDG_DATA_HOME=$PWD/.venv-outside
unset ROBOSTREAM_ROBOSUITE_DIR ROBOSTREAM_OGBENCH_DIR

"$venv/bin/robostream" install-robosuite
"$venv/bin/robostream" install-ogbench
exec "$venv/bin/python" -m pytest -q tests/extras/outside "$@"
