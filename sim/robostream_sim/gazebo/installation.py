"""Finds Gazebo, and installs it from conda-forge."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
from pathlib import Path

from robostream_bt.errors import ComponentError, InputError

VARIABLE = "ROBOSTREAM_GAZEBO_DIR"
#: Gazebo Jetty, with a Python of its own for its bindings.
PACKAGES = (
    "python=3.11",
    "gz-sim=10.1.0",
    "gz-transport-python=15.0.2",
    "gz-math-python=9",
    "dartsim-cpp=6.16",
)

_RECEIPT = "robostream-packages.txt"  # written last, so that half an installation counts as none
_MICROMAMBA = "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"


def usual_folder() -> Path:
    """The one that ROBOSTREAM_GAZEBO_DIR names, or else one among the user's data."""
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share")
    return (
        Path(os.environ.get(VARIABLE, "").strip() or data / "robostream" / "gazebo").expanduser().absolute()
    )


def is_installed(folder: Path) -> bool:
    try:
        packages = (folder / _RECEIPT).read_text(encoding="utf-8", errors="replace").split()
    except OSError:
        return False
    return packages == list(PACKAGES) and (folder / "bin" / "python").exists()


def find() -> Path:
    """The folder that Gazebo is installed in. Raises ComponentError."""
    if not is_installed(folder := usual_folder()):
        remedy = f"run 'robostream install-gazebo', or set {VARIABLE} to the folder that it filled"
        raise ComponentError(f"Gazebo is not installed in {folder}; {remedy}")
    return folder


def install(folder: Path) -> None:
    """Fill a new or empty folder, or finish or update an earlier installation. Raises RobostreamError."""
    if platform.system() != "Linux":
        raise ComponentError("the Gazebo backend needs Linux; the embedded simulator runs anywhere")
    if (micromamba := shutil.which(os.environ.get("MAMBA_EXE") or "micromamba")) is None:
        raise ComponentError(f"micromamba is needed to install Gazebo; put it on the PATH: {_MICROMAMBA}")
    _claim(folder)
    source = ["--no-rc", "--override-channels", "--channel", "conda-forge"]
    command = [micromamba, "install", "--yes", "--quiet", *source, "--prefix", str(folder), *PACKAGES]
    if status := subprocess.run(command, stdin=subprocess.DEVNULL, check=False).returncode:
        remedy = "it needs to reach conda-forge, and 4 GB of disk; run this again to carry on"
        raise ComponentError(f"micromamba could not install Gazebo (exit {status}); {remedy}")
    (folder / _RECEIPT).write_text("\n".join(PACKAGES) + "\n", encoding="utf-8")


def _claim(folder: Path) -> None:
    """Make it an empty conda environment, unless it is ours already. Nobody else's files are touched."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()) and not (folder / _RECEIPT).is_file():
            raise InputError("this folder holds something else; name a new or empty one", folder)
        (folder / _RECEIPT).write_bytes(b"")
        (folder / "conda-meta").mkdir(exist_ok=True)
        (folder / "conda-meta" / "history").touch()
    except OSError as error:
        raise InputError(f"cannot install Gazebo here: {error.strerror}", folder) from None
