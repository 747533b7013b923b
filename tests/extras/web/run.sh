#!/usr/bin/env bash
# Drives the inspector's page in headless Chromium. Playwright is used only as the driver: it downloads no browser.
set -euo pipefail
venv=${VENV:-.venv}
CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
if [ -z "$CHROMIUM" ]; then
    echo "Chromium is needed: sudo apt install chromium, or name a browser with CHROMIUM=PATH" >&2
    exit 3
fi
export CHROMIUM
"$venv/bin/python" -c 'import playwright' 2>/dev/null || "$venv/bin/python" -m pip install -q 'playwright>=1.45'
exec "$venv/bin/python" -m pytest -q tests/extras/web "$@"
