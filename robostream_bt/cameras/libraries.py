"""Imports the optional libraries for cameras, or says how to get them."""

from __future__ import annotations

import importlib
from typing import Any

from robostream_bt.errors import ComponentError


def realsense_sdk() -> Any:
    return _library("pyrealsense2", "a RealSense camera", "realsense", "libusb-1.0-0")


def open3d(purpose: str) -> Any:
    return _library("open3d", purpose, "open3d", "libusb-1.0-0 libgl1 libegl1 libgomp1")


def _library(module: str, purpose: str, extra: str, system_packages: str) -> Any:
    try:
        return importlib.import_module(module)
    except (ImportError, OSError) as error:
        if isinstance(error, ModuleNotFoundError):
            remedy = f"which is not installed; run pip install '.[{extra}]' in your clone of robostream_bt"
        else:
            remedy = f"which cannot be loaded ({error}); run sudo apt install {system_packages}"
        raise ComponentError(f"{purpose} needs {module}, {remedy}") from None
