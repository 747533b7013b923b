"""Checks for models that run in process: the device, and whether the planner's model is on this machine."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from robostream_bt.cli.checkup.diagnosis import Diagnosis, lacking
from robostream_bt.cli.checkup.probe import ProbeError, last_line, run_program, run_python
from robostream_bt.models.local import DEFAULT_MODEL
from robostream_bt.models.vision import sam2, sam3, siglip
from robostream_bt.settings import Settings

_LOADING = """import sys
from robostream_bt.models.pretrained import choose_device, load_config
try: print({})
except Exception as error: sys.exit(str(error).rpartition("; ")[0] or str(error))"""
_UNSUPPORTED = "is no family that can plan here"
_FAMILY = f"""
from robostream_bt.models.local.families import FAMILIES
if kind not in FAMILIES: sys.exit(f"{{kind}} {_UNSUPPORTED}: {{', '.join(FAMILIES)}}")"""
_GET_GPU = "install a GPU's driver and a torch that is built for it"


def uses_models(settings: Settings) -> bool:
    return settings.chosen_planner == "local" or settings.segmenter != "geometric"


def check_local(settings: Settings) -> Iterator[Diagnosis]:
    can_load = uses_models(settings) and all(map(find_spec, ("torch", "transformers")))
    yield _check_device(settings.device or "auto") if can_load else _check_driver()
    if can_load and settings.chosen_planner == "local":
        yield _check_model("local model", settings.model or DEFAULT_MODEL, "--model", _FAMILY)
    if can_load and settings.segmenter != "geometric":
        usual = (sam3 if settings.segmenter == "sam3" else sam2).DEFAULT_MODEL
        yield _check_model("segmenter", settings.segmenter_model or usual, "segmenter_model")
    if can_load and settings.segmenter == "sam2":
        yield _check_model("naming model", settings.naming_model or siglip.DEFAULT_MODEL, "naming_model")


def _check_driver() -> Diagnosis:
    with suppress(ProbeError):
        cards = run_program(["nvidia-smi", "--query-gpu=name,memory.total", "--format=csv,noheader"])
        return Diagnosis("gpu", "ok", "; ".join(cards.strip().splitlines()))
    return lacking("gpu", "nvidia-smi finds none; for fast local models", _GET_GPU, needed=False)


def _check_device(name: str) -> Diagnosis:
    try:
        device = last_line(run_python(_LOADING.format("choose_device(sys.argv[1])"), name))
    except ProbeError as error:
        return lacking("gpu", str(error), f"{_GET_GPU}, or give --device cpu", name not in ("auto", "cpu"))
    if device == "cpu":
        return lacking("gpu", "local models will run on the CPU, slowly", _GET_GPU, needed=False)
    return Diagnosis("gpu", "ok", f"local models will run on {device}")


def _check_model(subject: str, name: str, setting: str, test: str = "") -> Diagnosis:
    """The probe is offline, so a hub's model that is not here yet may well exist.

    ``test`` is further code for the probe, which has the model's ``kind``.
    """
    try:
        probe = _LOADING.format("kind := load_config(sys.argv[1]).model_type") + test
        kind = last_line(run_python(probe, name))
    except ProbeError as error:
        if _UNSUPPORTED in str(error) or name.startswith(("/", ".", "~")) or Path(name).exists():
            return lacking(subject, str(error), f"set {setting} to a hub name, or a model's folder")
        remedy = f"the first run fetches it, unless it is gated; or now: hf download {shlex.quote(name)}"
        return lacking(subject, f"'{name}' is not on this machine", remedy, needed=False)
    return Diagnosis(subject, "ok", f"'{name}' is on this machine ({kind})")
