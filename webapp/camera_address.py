"""Where a saved camera is, and how it is mounted."""

import re
from typing import Any, Self
from urllib.parse import quote, unquote, urlsplit

from pydantic import Field, field_validator, model_validator

from spotting.tracking.mounting import Mounting, Rotation, Zone
from webapp.wire import Message

DEFAULT_PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}
LOCAL = re.compile(r"[0-9]{1,2}")  # the number of a camera that is plugged in
ADDRESS = re.compile(r"(rtsps?|https?)://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(:(?P<port>[0-9]{1,5}))?([/?][!-~]*)?")
# An address with a login. Its groups are the scheme, the user name, the password, and all after the @.
LOGIN = re.compile(r"(\w+://)([^/:@]*)(?::(.*))?@([^@/?]+(?:[/?].*)?)")
SECRET_IN_PATH = re.compile(r"(?i)((?:pass|pwd|token|key|auth|secret)\w*=)[^&]+")
HIDDEN = "…"  # stands for a secret in an address that is shown


def _is_stream_url(address: str) -> bool:
    found = ADDRESS.fullmatch(address)
    if not found:
        return False
    return found["port"] is None or 0 < int(found["port"]) < 2**16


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
        """Move a user name and password out of the address, where cameras' manuals put them, to their own fields."""
        if not isinstance(fields, dict) or not isinstance(fields.get("address"), str):
            return fields
        address = fields["address"].strip()
        found = LOGIN.fullmatch(address)
        if not found or ADDRESS.fullmatch(address):  # in an address that is valid as it is, the @ lies in the path
            return fields
        scheme, username, password, rest = found.groups()
        login = {"username": unquote(username)}
        if password:
            login["password"] = unquote(password)
        return fields | login | {"address": scheme + rest}

    @field_validator("address")
    @classmethod
    def _is_address(cls, address: str) -> str:
        address = re.sub(r"^\w+(?=://)", lambda scheme: scheme[0].lower(), address.strip())
        if HIDDEN in address:
            raise ValueError(f"type what stands for {HIDDEN} again; the page never shows it")
        if not _is_stream_url(address) and not LOCAL.fullmatch(address):
            raise ValueError("give an address such as rtsp://192.168.1.30/stream or http://192.168.1.31:81/stream")
        return address

    @model_validator(mode="after")
    def _has_valid_mounting(self) -> Self:
        self.mounting()  # raises if it isn't valid
        return self

    @property
    def is_local(self) -> bool:
        """Whether the camera is plugged into the server."""
        return self.address.isdigit()

    @property
    def destination(self) -> str:
        """The camera's HOST:PORT, or its number if it is local."""
        if self.is_local:
            return self.address
        parts = urlsplit(self.address)
        return f"{parts.hostname}:{parts.port or DEFAULT_PORTS[parts.scheme]}"

    @property
    def is_encrypted(self) -> bool:
        return self.address.startswith(("https", "rtsps"))

    @property
    def shown_address(self) -> str:
        """The address with any secret hidden, since some cameras take their password in the path."""
        return SECRET_IN_PATH.sub(rf"\1{HIDDEN}", self.address)

    def source(self) -> str:
        """Return the address with the user name and password in it, as `Camera` takes it."""
        if self.is_local or not (self.username or self.password):
            return self.address
        username = quote(self.username, safe="")
        password = quote(self.password, safe="")
        return self.address.replace("://", f"://{username}:{password}@", 1)

    def mounting(self) -> Mounting:
        return Mounting(rotate=self.rotate, zone=self.zone)
