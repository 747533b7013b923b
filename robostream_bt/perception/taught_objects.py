"""The file in which ``robostream teach`` keeps pictures of objects, by their names."""

from __future__ import annotations

import io
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pydantic
from PIL import Image, ImageOps
from pydantic import AfterValidator, ConfigDict, Field

from robostream_bt.errors import InputError
from robostream_bt.files import Schema, first_problem, read_text
from robostream_bt.perception.portraits import SIDE

MAX_BYTES = 32_000_000
MAX_PICTURES = 16  # for one name. The oldest makes room.
_SUFFIX = ".taught.json"


def _opened(jpeg: bytes) -> Image.Image:
    return Image.open(io.BytesIO(jpeg), formats=["JPEG"])


def _checked(jpeg: bytes) -> bytes:
    try:
        if (image := _opened(jpeg)).size != (SIDE, SIDE):
            raise OSError
        image.load()
    except (OSError, Image.DecompressionBombError):
        raise ValueError(f"this is no JPEG picture of {SIDE} × {SIDE} pixels") from None
    return jpeg


_Pictures = Annotated[
    tuple[Annotated[bytes, AfterValidator(_checked)], ...], Field(min_length=1, max_length=MAX_PICTURES)
]


class TaughtObjects(pydantic.BaseModel):
    """Pictures, and not a model's features, so that it serves whichever model is in use."""

    model_config = Schema.model_config | ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal[1] = 1
    objects: dict[str, _Pictures] = {}

    @classmethod
    def read(cls, path: Path) -> TaughtObjects:
        """Nothing has been taught if there is no such file. Raises InputError."""
        if not os.path.lexists(path):
            return cls()
        try:
            return cls.model_validate_json(read_text(path, MAX_BYTES))
        except pydantic.ValidationError as invalid:
            raise InputError(first_problem(invalid)[1], path) from None

    def write(self, path: Path) -> None:
        """All of it or nothing. Raises InputError."""
        text, path = self.model_dump_json(indent=1) + "\n", path.resolve()
        if len(text.encode()) > MAX_BYTES:
            raise InputError(f"it would be past the limit of {MAX_BYTES // 10**6} MB; forget a name", path)
        try:
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                (draft := Path(folder, path.name)).write_text(text, encoding="utf-8")
                draft.replace(path)
        except OSError as error:
            raise InputError(f"cannot write the file: {error.strerror}", path) from None

    def pictures(self, name: str) -> list[Image.Image]:
        return [_opened(jpeg).convert("RGB") for jpeg in self.objects.get(name, ())]

    def with_pictures(self, name: str, pictures: Sequence[Image.Image]) -> TaughtObjects:
        kept = dict.fromkeys((*self.objects.get(name, ()), *map(_as_jpeg, pictures)))
        return TaughtObjects(objects=self.objects | {name: tuple(kept)[-MAX_PICTURES:]})

    def without(self, name: str) -> TaughtObjects:
        return TaughtObjects(objects={other: its for other, its in self.objects.items() if other != name})


def taught_file(named: str | None, cell: str | None) -> Path:
    """The one that the settings name; or else the one beside the cell's file, or in this folder."""
    if cell and Path(cell).is_dir():
        raise InputError("this is a folder; give the cell's YAML file", cell)
    return Path(named) if named else Path(cell or "robostream.yaml").with_suffix(_SUFFIX)


def _as_jpeg(picture: Image.Image) -> bytes:
    square = ImageOps.pad(picture, (SIDE, SIDE), color=tuple(np.asarray(picture)[0, 0].tolist()))
    square.save(stream := io.BytesIO(), "JPEG", quality=92)
    return stream.getvalue()
