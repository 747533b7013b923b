#!/bin/bash
# Runs the real models, in an environment of their own. They are fetched from the Hugging Face hub (4 GB).
set -euo pipefail
env=.venv-models

if [ ! "$env/.installed" -nt setup.py ]; then
    echo "Installing into $env ..."
    if [ ! -x "$env/bin/python" ] && command -v micromamba > /dev/null; then
        # conda-forge's CPU build of torch is a third of the size of PyPI's, which brings CUDA.
        micromamba create -q -y -p "$PWD/$env" -c conda-forge python=3.11 pip 'pytorch=2.13.0=cpu*' 'torchvision=0.28.0=cpu*' ||
            { echo "conda-forge has no such torch for this machine; taking PyPI's"; rm -rf "$env"; }
    fi
    [ -x "$env/bin/python" ] || "${PYTHON:-python3}" -m venv "$env"
    "$env/bin/python" -m pip install -q --no-compile -e '.[models]' 'transformers[serving]' pytest
    touch "$env/.installed"
fi

# One model runs at a time, on every core, and without spinning where the cores are shared.
unset OMP_NUM_THREADS
export OMP_WAIT_POLICY=PASSIVE
"$env/bin/python" -m pytest -q tests/extras/models "$@"
