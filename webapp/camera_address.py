"""Where a saved camera is, and how it is mounted."""

import re
from typing import Any, Self
from urllib.parse import quote, unquote, urlsplit

from pydantic import Field, field_validator, model_validator

from spotting.tracking.mounting import Mounting, Rotation, Zone
from webapp.wire import Message

PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}
LOCAL = re.compile(r"[0-9]{1,2}")
ADDRESS = re.compile(r"(rtsps?|https?)://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?([/?][!-~]*)?")
LOGIN = re.compile(r"(\w+://)([^/:@]*)(?::(.*))?@([^@/?]+(?:[/?].*)?)")
SECRET_IN_PATH = re.compile(r"(?i)((?:pass|pwd|token|key|auth|secret)\w*=)[^&]+")
HIDDEN = "…"


class CameraSettings(Message):
    address: str = Field(max_length=2000, description="RTSP or MJPEG; or the number of one of the server's cameras.")
    username: str = Field(default="", max_length=1000)
    password: str = Field(default="", max_length=4000)
    trusted: bool = Field(default=False, description="Whether its certificate is accepted, whoever has signed it.")
    rotate: Rotation = 0
    zone: Zone | None = None

    @model_validator(mode="before")
    @classmethod
    def _split_login(cls, fields: Any) -> Any:
        """Cameras' manuals put the user name and password in the address."""
        address = fields.get("address") if isinstance(fields, dict) else None
        if not isinstance(address, str) or not (found := LOGIN.fullmatch(address.strip())):
            return fields
        scheme, username, password, rest = found.groups()
        if ADDRESS.fullmatch(address.strip()):  # its @ lies in the path
            return fields
        login = {"username": unquote(username)} | ({"password": unquote(password)} if password else {})
        return fields | login | {"address": scheme + rest}

    @field_validator("address")
    @classmethod
    def _is_address(cls, address: str) -> str:
        address = re.sub(r"^\w+(?=://)", lambda scheme: scheme[0].lower(), address.strip())
        if HIDDEN in address:
            raise ValueError(f"type what stands for {HIDDEN} again; the page never shows it")
        is_sound = (found := ADDRESS.fullmatch(address)) and 0 < int((found[3] or ":1")[1:]) < 2**16
        if not is_sound and not LOCAL.fullmatch(address):
            raise ValueError("give an address such as rtsp://192.168.1.30/stream or http://192.168.1.31:81/stream")
        return address

    @model_validator(mode="after")
    def _is_mounted_soundly(self) -> Self:
        self.mounting()
        return self

    @property
    def is_local(self) -> bool:
        return self.address.isdigit()

    @property
    def destination(self) -> str:
        parts = urlsplit(self.address)
        return self.address if self.is_local else f"{parts.hostname}:{parts.port or PORTS[parts.scheme]}"

    @property
    def is_encrypted(self) -> bool:
        return self.address.startswith(("https", "rtsps"))

    @property
    def shown_address(self) -> str:
        """Some cameras take their password in the path."""
        return SECRET_IN_PATH.sub(rf"\1{HIDDEN}", self.address)

    def source(self) -> str:
        """With its password, as `Camera` takes it."""
        if self.is_local or not (self.username or self.password):
            return self.address
        return self.address.replace("://", f"://{quote(self.username, safe='')}:{quote(self.password, safe='')}@", 1)

    def mounting(self) -> Mounting:
        return Mounting(rotate=self.rotate, zone=self.zone)
