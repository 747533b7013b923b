#!/usr/bin/env bash
# Makes an environment with ROS 2 in the folder $1 (distribution $2), and builds a colcon workspace in $1/ws as docs/guides/a-real-arm.md does.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
repository=$(cd "$here/../../.." && pwd)
environment=$1 requirements=$here/$2.txt

stamp=$(cat "$here/requirements.txt" "$requirements" "$repository/setup.py" | sha256sum)
if [ "$(cat "$environment/.installed" 2> /dev/null)" != "$stamp" ]; then
    echo "Installing ROS 2 ${2^} into $environment ..."
    "${PYTHON:-python3}" -m venv "$environment"
    "$environment/bin/python" -m pip install -qq --no-compile -r "$requirements" -e "$repository"
    "$environment/bin/python" -m pip uninstall -qq -y robostream_bt  # leaves its dependencies
    # The wheels' CMake files name the headers of the machine that built them.
    python_headers=$("$environment/bin/python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
    numpy_headers=$("$environment/bin/python" -c 'import numpy; print(numpy.get_include())')
    { grep -rl /opt/python/cp "$environment"/share/*/cmake || true; } | xargs -r sed -i -E \
        -e "s#/opt/python/cp[^\";]*/numpy/_core/include#$numpy_headers#g" \
        -e "s#/opt/python/cp[^\";]*/include/python3\.[0-9]+#$python_headers#g"
    echo "$stamp" > "$environment/.installed"
fi

set +u
. "$environment/bin/activate"
export AMENT_PREFIX_PATH=$VIRTUAL_ENV CMAKE_PREFIX_PATH=$VIRTUAL_ENV
mkdir -p "$VIRTUAL_ENV/ws/src"
cd "$VIRTUAL_ENV/ws"

for folder in "$here"/interfaces/*/; do
    name=$(basename "$folder")
    cp -rp "$folder" src/
    cp -p "$here/interfaces/CMakeLists.txt" "src/$name/"
    sed "s/robostream_interfaces/$name/" "$repository/interfaces/package.xml" > "src/$name/package.xml"
    touch -r "$repository/interfaces/package.xml" "src/$name/package.xml"
done

echo "Building with colcon ..."
rm -rf build/robostream_bt install/robostream_bt
python -m colcon build --paths "$repository" "$repository/interfaces" src/* \
    --cmake-args -DBUILD_TESTING=OFF > colcon.log 2>&1 || { cat colcon.log; exit 1; }
