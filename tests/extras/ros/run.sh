#!/usr/bin/env bash
# Builds the packages with colcon, and tests them over real rclpy and DDS. Arguments go to pytest.
# ROS names the distribution: jazzy or kilted.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
distribution=${ROS:-jazzy}
environment=$PWD/.venv-ros-$distribution

for need in cmake:cmake g++:g++ make:make ip:iproute2 unshare:util-linux; do
    PATH=$PATH:/usr/sbin:/sbin command -v "${need%:*}" > /dev/null ||
        { echo "${need%:*} is needed: sudo apt install ${need#*:}"; exit 3; }
done

for need in libusb-1.0.so.0:libusb-1.0-0 libGL.so.1:libgl1 libEGL.so.1:libegl1 libgomp.so.1:libgomp1; do
    PATH=$PATH:/usr/sbin:/sbin ldconfig -p | grep -F "${need%:*}" > /dev/null ||
        { echo "${need%:*} is needed: sudo apt install ${need#*:}"; exit 3; }
done

# DDS finds every robot on the network, so the tests get a network of their own, with only loopback in it.
isolated=(unshare --net)
[ "$(id -u)" = 0 ] || isolated+=(--user --map-root-user)
"${isolated[@]}" true ||
    { echo "A network namespace is needed: allow unprivileged user namespaces, or run this as root"; exit 3; }

bash "$here/build.sh" "$environment" "$distribution"

set +u
. "$environment/bin/activate"
export AMENT_PREFIX_PATH=$environment ROS_LOG_DIR=$environment/ws/log/ros
export FASTDDS_DEFAULT_PROFILES_FILE=$here/udp.xml ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT
. "$environment/ws/install/setup.bash"

# Unlike python -m pytest, pytest keeps the source folder off the path: what is tested is what colcon installed.
run_tests() {
    "${isolated[@]}" bash -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec pytest "$@"' - \
        -q -p no:cacheprovider -W ignore::DeprecationWarning:lark.utils -o "pythonpath=$here tests benchmarks" "$@"
}
[ $# = 0 ] || { run_tests "$@"; exit; }

# The tests that share the simulator run in turn, and the others beside them.
simulated=("$here"/test_{drives,franka,command_line,node,wrist_camera}.py)
run_tests "$here" "${simulated[@]/#/--ignore=}" > "$environment/ws/others.log" 2>&1 &
others=$! status=0
run_tests "${simulated[@]}" || status=$?
wait "$others" || status=$?
cat "$environment/ws/others.log"
exit "$status"
