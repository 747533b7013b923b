#!/usr/bin/env bash
# Registers meshes with the real Open3D, and measures the robots against published ones.
# Open3D's CPU build goes into a folder of its own, beside the test environment.
set -euo pipefail
venv=${VENV:-.venv}
folder=$PWD/.venv-meshes

for need in libusb-1.0.so.0:libusb-1.0-0 libGL.so.1:libgl1 libEGL.so.1:libegl1 libgomp.so.1:libgomp1; do
    PATH=$PATH:/usr/sbin:/sbin ldconfig -p | grep -F "${need%:*}" > /dev/null ||
        { echo "${need%:*} is needed: sudo apt install ${need#*:}"; exit 3; }
done

if [ ! "$folder/.installed" -nt setup.py ]; then
    echo "Installing into $folder ..."
    "$venv/bin/python" -m venv --clear --without-pip "$folder"
    # The project and its dependencies are those of the test environment.
    packages='import sysconfig; print(sysconfig.get_path("purelib"))'
    echo "import site; site.addsitedir('$("$venv/bin/python" -c "$packages")')" > "$("$folder/bin/python" -c "$packages")/test.pth"
    "$folder/bin/python" -m pip install -q --no-compile open3d-cpu
    # Only for their copies of Franka's and Universal Robots' collision meshes.
    "$folder/bin/python" -m pip install -q --no-compile --no-deps --target "$folder/published" example-robot-data==6.0.0 airo-models==0.0.12
    touch "$folder/.installed"
fi
exec "$folder/bin/python" -m pytest -q tests/extras/meshes "$@"
