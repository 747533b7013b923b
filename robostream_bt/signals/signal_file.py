"""The file that names a cell's devices, their signals, and the interlocks."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from robostream_bt.engine.values import to_text
from robostream_bt.errors import choices
from robostream_bt.files import Document, Schema, read_document
from robostream_bt.signals.reading import signal_name
from robostream_bt.signals.request import ROS

MODBUS_TABLES = ("input", "coil", "input_register", "register")
#: The longest period (s) at which a signal may be read, if it is to stop the arm within 100 ms.
INTERLOCK_PERIOD = 0.05

_MODBUS_PORT = 502
_MOST = 200

_Name = Annotated[str, Field(min_length=1, max_length=64), AfterValidator(signal_name)]
_Address = Annotated[int, Field(ge=0, le=65535)] | None
_Seconds = Annotated[float, Field(ge=0.005, le=1e9)]


def interface(text: str, folder: str) -> str:
    """A ROS type in full, as in std_msgs/msg/Bool, which may be given without its middle."""
    if not (found := re.fullmatch(rf"([a-z]\w*)/(?:{folder}/)?([A-Z]\w*)", text.strip(), re.ASCII)):
        raise ValueError(f"expected a type such as package/{folder}/Name, not {text[:60]!r}")
    return f"{found[1]}/{folder}/{found[2]}"


def url_path(text: str) -> str:
    if not text.startswith("/") or not text.isprintable():
        raise ValueError("a path is one line that starts with /; the host is the device's")
    return text


class DeviceEntry(Schema):
    """A Modbus TCP server or a web service.

    Attributes:
        name: what signals and trees call it.
        modbus: a Modbus TCP server, as ``HOST`` or ``HOST:PORT``.
        unit: its Modbus unit number.
        http: the URL to which each path is added. It may hold no password and no query.
        token_variable: the environment variable that holds its token, which is sent as
            ``Authorization: Bearer``.
        token_header: another header for the token.
        period: seconds between reads. The default is 0.02 for Modbus and 0.5 for HTTP.
        hint: what to tell the user if the device does not answer at the start.
    """

    name: _Name
    modbus: str | None = None
    unit: Annotated[int, Field(ge=0, le=255)] = 1
    http: str | None = None
    token_variable: Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")] | None = None
    token_header: Annotated[str, Field(pattern=r"^[A-Za-z][\w-]*$")] | None = None
    period: _Seconds | None = None
    hint: str = ""

    @field_validator("modbus")
    @classmethod
    def _host_and_port(cls, text: str) -> str:
        parts = urlsplit(f"//{text}")
        if not parts.hostname or parts.netloc != text or parts.port == 0 or re.search(r"[@\s]", text):
            raise ValueError("expected HOST or HOST:PORT")
        return text

    @field_validator("http")
    @classmethod
    def _plain_url(cls, text: str) -> str:
        parts = urlsplit(text)
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("the URL may hold no password and no query; give a secret by 'token_variable'")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in text:
            raise ValueError("expected a URL that starts with http:// or https://")
        return text.rstrip("/")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.modbus is None) == (self.http is None):
            raise ValueError("give either 'modbus: HOST:PORT' or 'http: URL'")
        for key in self.model_fields_set & ({"token_variable", "token_header"} if self.modbus else {"unit"}):
            raise ValueError(f"'{key}' does not go with {'modbus' if self.modbus else 'http'}")
        if self.name == ROS:
            raise ValueError(f"the name '{ROS}' is taken; choose another")
        return self

    @property
    def host_and_port(self) -> tuple[str, int]:
        parts = urlsplit(f"//{self.modbus}")
        return str(parts.hostname), parts.port or _MODBUS_PORT

    @property
    def seconds_between_reads(self) -> float:
        return self.period or (0.02 if self.modbus else 0.5)


class SignalEntry(Schema):
    """One value of a device, or a ROS topic.

    Attributes:
        name: what trees and interlocks call it.
        device: the device that has it. Leave this out for a ROS topic.
        input, coil, input_register, register: its Modbus address, counted from 0. A ``register`` is a holding
            register of 16 unsigned bits.
        path: the page of an HTTP device.
        topic, type: a ROS topic and its message type.
        field: the part of the page or message, such as ``order.ready`` or ``axes.0``. For a message, the
            default is ``data``.
        latched: whether the topic keeps its last message.
        max_age: seconds for which a value counts. The default is 0.5 for Modbus and otherwise 2. Raise it for
            a topic that is seldom published.
    """

    name: _Name
    device: _Name = ROS
    input: _Address = None
    coil: _Address = None
    input_register: _Address = None
    holding: _Address = Field(None, alias="register")
    path: Annotated[str, AfterValidator(url_path)] | None = None
    topic: str | None = None
    type: Annotated[str, AfterValidator(lambda text: interface(text, "msg"))] | None = None
    field: str = ""
    latched: bool = False
    max_age: _Seconds | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if len(self._sources) != 1:
            raise ValueError(f"give exactly one of {', '.join(MODBUS_TABLES)}, path and topic")
        if (self.topic is None) != (self.type is None):
            raise ValueError("'topic' and 'type' go together, as in 'type: std_msgs/msg/Bool'")
        if (self.topic is None) == (self.device == ROS):
            raise ValueError("a topic takes no 'device'" if self.topic else "say which 'device' has it")
        if (self.field and self.source in MODBUS_TABLES) or (self.latched and not self.topic):
            raise ValueError(f"'{'latched' if self.latched else 'field'}' does not go with '{self.source}'")
        return self

    @property
    def _sources(self) -> dict[str, Any]:
        places = self.input, self.coil, self.input_register, self.holding, self.path, self.topic
        named = zip((*MODBUS_TABLES, "path", "topic"), places, strict=True)
        return {key: place for key, place in named if place is not None}

    @property
    def source(self) -> str:
        """The key that says where it is."""
        return next(iter(self._sources))

    @property
    def address(self) -> int:
        return int(self._sources[self.source])

    @property
    def lifetime(self) -> float:
        """The seconds for which a value counts."""
        return self.max_age or (0.5 if self.source in MODBUS_TABLES else 2.0)


class InterlockEntry(Schema):
    signal: _Name
    value: Annotated[str, BeforeValidator(to_text)] = "true"


_Interlock = Annotated[
    InterlockEntry, BeforeValidator(lambda given: {"signal": given} if isinstance(given, str) else given)
]


class SignalFile(Schema):
    """Names for a cell's devices and signals, so that a tree holds no address and no secret.

    Attributes:
        devices, signals: up to 200 of each.
        interlocks: the signals that must be true for the arm to move. For another value, write
            ``{signal: NAME, value: false}``.
        manual_reset: whether an interlock needs a reset in a simulator too.
        connect_timeout: seconds to wait for the first values. If a Modbus or HTTP signal then has none, the
            run ends with exit status 3.
        ros_namespace: the namespace of relative ROS names. In the ROS node, the default is its own.
    """

    format: Literal[1] = 1
    devices: Annotated[tuple[DeviceEntry, ...], Field(max_length=_MOST)] = ()
    signals: Annotated[tuple[SignalEntry, ...], Field(max_length=_MOST)] = ()
    interlocks: Annotated[tuple[_Interlock, ...], Field(max_length=_MOST)] = ()
    manual_reset: bool = False
    connect_timeout: Annotated[float, Field(gt=0, le=600)] = 5.0
    ros_namespace: Annotated[
        str, Field(pattern=r"^/?([A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*)?$")
    ] = ""

    def period_of(self, signal: SignalEntry) -> float:
        """The seconds from one read to the next; 0 for a topic, which is not polled."""
        return next((it.seconds_between_reads for it in self.devices if it.name == signal.device), 0.0)


def too_slow(signal: str) -> str:
    remedy = f"give its device a 'period' of at most {INTERLOCK_PERIOD}"
    return f"'{signal}' is read too seldom for an interlock; {remedy}"


def file_beside(cell: str | None) -> str | None:
    """``NAME.signals.yaml`` goes with ``NAME.cell.yaml``, so that a cell does not lose its interlocks."""
    if cell is None:
        return None
    path = Path(cell).parent / f"{Path(cell).stem.removesuffix('.cell')}.signals.yaml"
    return str(path) if path.is_file() else None


def read_signal_file(path: str | Path) -> Document[SignalFile]:
    """Raises InputError."""
    document = read_document(path, SignalFile)
    file = document.content
    devices, signals = {it.name: it for it in file.devices}, {it.name: it for it in file.signals}
    for key in ("devices", "signals"):
        names = [entry.name for entry in getattr(file, key)]
        for index in (index for index, name in enumerate(names) if name in names[:index]):
            raise document.error(f"two {key} are named '{names[index]}'", key, index)
    for index, signal in enumerate(file.signals):
        if signal.topic:
            continue
        if (device := devices.get(signal.device)) is None:
            cause = f"no device is named '{signal.device}'; {choices(signal.device, devices)}"
            raise document.error(cause, "signals", index, "device")
        if (device.http is None) != (signal.path is None):
            kind = "an HTTP" if device.http else "a Modbus"
            raise document.error(
                f"{device.name} is {kind} device, with no '{signal.source}'", "signals", index
            )
        if signal.lifetime < 2 * device.seconds_between_reads:
            cause = f"max_age must be at least twice the period of {device.name}"
            raise document.error(f"{cause}, {device.seconds_between_reads:g} s", "signals", index)
    for index, interlock in enumerate(file.interlocks):
        if interlock.signal not in signals:
            cause = f"no signal is named '{interlock.signal}'; {choices(interlock.signal, signals)}"
            raise document.error(cause, "interlocks", index)
        if file.period_of(signals[interlock.signal]) > INTERLOCK_PERIOD:
            raise document.error(too_slow(interlock.signal), "interlocks", index)
    return document
