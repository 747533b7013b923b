#!/usr/bin/env bash
# Installs the project the ways that users do, beside what ROS 2 Jazzy ships, and runs it from elsewhere.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source=$work/src/robostream_bt
mkdir -p "$source" "$work/bin"
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -x -C "$source"
cd "$work"

echo "The venv of docs/guides/a-real-arm.md:"
ln -s "$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')" bin/python3
PATH=$work/bin:$PATH
recipe=$(sed -n '/tests\/install.sh runs this block/,/^```$/p' "$source/docs/guides/a-real-arm.md" | grep -v '^<!--\|^```')
eval "$recipe"
test "$VIRTUAL_ENV" -ef env

python -m pip wheel -q --no-deps -w wheels "$source"
python -m pip install -q "$(echo wheels/*.whl)[dask]" 'numpy==1.26.*' 'py_trees==2.3.*'
echo "From a wheel, with NumPy 1.26 and py_trees 2.3:"
robostream run stack-three --robot fr3 --out from-wheel | tail -n 3
test -s from-wheel/run.png
adapters=sim/robostream_sim/outside/adapters
diff -r -x __pycache__ "$source/$adapters" "$VIRTUAL_ENV"/lib/python3*/site-packages/"${adapters#sim/}"
robostream run "$source/examples/small_simulator.py" --out through-the-bridge | grep "own check passes"

echo "A user's own package:"
robostream new my-shop
python -m pip install -q './my-shop[test]'
python -m pytest -q my-shop
robostream check my-shop/my_shop/task.xml
python -m pip uninstall -q -y my-shop

echo "On a Dask cluster:"
python - <<'PYTHON'
import json, subprocess
from distributed import LocalCluster

with LocalCluster(host="127.0.0.1", n_workers=1, processes=False, protocol="tcp", dashboard_address=None) as cluster:
    command = ["robostream", "bench", "tower-three", "--episodes", "2", "--cluster", cluster.scheduler_address, "--json"]
    assert json.loads(subprocess.check_output(command))["successes"] == 2
    assert cluster.scheduler.n_tasks == 2
PYTHON

python -m pip uninstall -q -y robostream_bt
python -m pip install -q colcon-core colcon-ros colcon-bash colcon-python-setup-py 'setuptools>=68,<80'
python -m colcon build --paths src/robostream_bt > colcon.log 2>&1 || { cat colcon.log; exit 1; }
set +u
. install/setup.bash
test -f install/robostream_bt/share/ament_index/resource_index/packages/robostream_bt
test -f install/robostream_bt/share/robostream_bt/launch/executive.launch.py
if ! python -c 'import rclpy' 2> /dev/null; then
    install/robostream_bt/lib/robostream_bt/executive 2> node.log && exit 1
    grep -q "install ROS 2" node.log
fi
echo "From colcon:"
robostream run tower-three --out from-colcon | tail -n 3
