#!/usr/bin/env bash
# Builds the packages with colcon, and tests them over real rclpy and DDS. Arguments go to pytest.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
environment=$PWD/.venv-ros

for need in cmake:cmake g++:g++ make:make ip:iproute2 unshare:util-linux; do
    PATH=$PATH:/usr/sbin:/sbin command -v "${need%:*}" > /dev/null ||
        { echo "${need%:*} is needed: sudo apt install ${need#*:}"; exit 3; }
done

# DDS finds every robot on the network, so the tests get a network of their own, with only loopback in it.
isolated=(unshare --net)
[ "$(id -u)" = 0 ] || isolated+=(--user --map-root-user)
"${isolated[@]}" true ||
    { echo "A network namespace is needed: allow unprivileged user namespaces, or run this as root"; exit 3; }

bash "$here/build.sh" "$environment"

set +u
. "$environment/bin/activate"
export AMENT_PREFIX_PATH=$environment ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST ROS_LOG_DIR=$environment/ws/log/ros
. "$environment/ws/install/setup.bash"
# pytest, unlike python -m pytest, keeps the source folder off the path: what is tested is what colcon installed.
exec "${isolated[@]}" bash -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec pytest "$@"' - \
    -q -p no:cacheprovider -o "pythonpath=$here" "${@:-$here}"
