#!/usr/bin/env bash
# Installs Gazebo into .venv-gazebo as a user would, and tests the backend on it. Arguments go to pytest.
set -euo pipefail
venv=${VENV:-.venv}
export PATH=$PATH:/usr/sbin:/sbin XDG_DATA_HOME=$PWD/.venv-gazebo
unset ROBOSTREAM_GAZEBO_DIR

for need in ip:iproute2 unshare:util-linux; do
    command -v "${need%:*}" > /dev/null || { echo "${need%:*} is needed: sudo apt install ${need#*:}"; exit 3; }
done

# Gazebo multicasts, so every server gets a network with only loopback in it.
namespace=(unshare --net)
[ "$(id -u)" = 0 ] || namespace+=(--user --map-root-user)
"${namespace[@]}" true ||
    { echo "A network namespace is needed: allow unprivileged user namespaces, or run this as root"; exit 3; }
isolated() { "${namespace[@]}" bash -c 'ip link set lo up && exec "$@"' - "$@"; }

"$venv/bin/robostream" install-gazebo --no-trial
isolated "$venv/bin/robostream" install-gazebo
isolated "$venv/bin/python" -m pytest -q -n 2 --dist loadfile "${@:-tests/extras/gazebo}"
