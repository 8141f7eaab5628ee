"""Reads the pictures of a camera on the network, by RTSP or MJPEG."""

import functools
import itertools
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import urlsplit

import av
import cv2
import numpy as np

from spotting.arrays import Image
from spotting.errors import InputError
from spotting.tracking.sources import ANY_METADATA, picture_of

SCHEMES = "rtsp", "rtsps", "http", "https"
TLS_PORTS = {"rtsps": 322, "https": 443}
SILENT_S = 5.0  # a stream that sends nothing for this long is taken to be cut
MAX_LAG_S = 2.0  # if decoding falls further behind than this, the stream is opened anew
REFUSED = "it refuses the name or password"
NO_STREAM = "no stream of them comes from it"
JPEG_START = b"\xff\xd8"
OPTIONS = {
    "protocol_whitelist": "rtsp,rtsps,rtp,srtp,udp,http,https,tcp,tls",
    "rtsp_flags": "prefer_tcp",  # some cameras have only UDP
    "allowed_media_types": "video",
    "analyzeduration": "200000",  # microseconds
    "fpsprobesize": "0",
}

Picture = Callable[[], Image]  # a function, so that a frame is decoded or converted only if it is taken


class CameraError(Exception):
    """Says why a camera gives no pictures. Its message never holds the URL, any part of which may be a password."""


class Stream:
    """The stream of a camera at a URL. If the camera is `trusted`, its certificate isn't checked."""

    def __init__(self, url: str, trusted: bool) -> None:
        scheme, separator, rest = url.partition("://")
        if scheme.lower() not in SCHEMES or not rest:
            raise InputError(f"a camera is a number, such as 0, or a URL that begins with {'://, '.join(SCHEMES)}://")
        self._url = scheme.lower() + separator + rest
        try:
            address = urlsplit(self._url)
            self._host = address.hostname
            self._port = address.port or TLS_PORTS.get(address.scheme)
        except ValueError:
            raise InputError(
                "the camera's URL can't be read; in a password, write ?, / and # as %3F, %2F and %23"
            ) from None
        self._is_http = address.scheme.startswith("http")
        self._checks_certificate = address.scheme in TLS_PORTS and not trusted
        # FFmpeg 8 checks no certificate unless it is told to, and FFmpeg 9 every one.
        self._options = OPTIONS | {"tls_verify": str(int(self._checks_certificate))}
        if authorities := ssl.get_default_verify_paths().cafile:
            self._options["ca_file"] = authorities
        # The ESP32-CAM's usual sketch sends each boundary after its frame. Read as bare JPEGs, that does no harm.
        self._formats: list[str | None] = [None, "mjpeg"] if self._is_http else [None]

    def pictures(self) -> Iterator[Picture]:
        """Connect, and yield pictures until the stream ends. Raise CameraError if it fails for a known reason."""
        # Over HTTP the first picture is skipped, or the address of a still picture would pass for a stream of one.
        skipped = 1 if self._is_http else 0
        for format_name in list(self._formats):
            try:
                for picture in itertools.islice(self._read(format_name), skipped, None):
                    self._formats = [format_name]  # this format works, so later connections try no other
                    yield picture
            except av.InvalidDataError:
                continue
            except av.ExitError:
                raise CameraError("it doesn't answer") from None
            except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
                raise CameraError(REFUSED) from None
            except av.FFmpegError as error:
                raise CameraError(self._certificate_problem() or error.strerror) from None
            except ValueError:
                raise CameraError("its URL can't be read") from None
        if problem := self._certificate_problem():
            raise CameraError(problem)

    def _read(self, format_name: str | None) -> Iterator[Picture]:
        """Yield the pictures of one connection, read in the given format, or in the one that FFmpeg detects."""
        with av.open(
            self._url, "r", format=format_name, options=self._options, timeout=SILENT_S, **ANY_METADATA
        ) as container:
            if not container.streams.video:
                return
            stream = container.streams.video[0]
            # An offset is our clock's time minus a frame's own. Its growth above the least one so far is the lag.
            least_offset = np.inf
            for packet in container.demux(stream):
                if stream.codec_context.name == "mjpeg":
                    content = bytes(packet)
                    start = content.find(JPEG_START)
                    if start >= 0:
                        yield functools.partial(_from_jpeg, content[start:])
                    continue
                for frame in _decoded(packet):
                    offset = time.monotonic() - (frame.time or 0)
                    least_offset = min(least_offset + 1e-4, offset)  # it creeps up, since the clocks may drift apart
                    if frame.time and offset - least_offset > MAX_LAG_S:
                        raise CameraError("it had fallen behind")
                    yield functools.partial(picture_of, frame, stream.sample_aspect_ratio)

    def _certificate_problem(self) -> str | None:
        """Return why the camera's certificate isn't trusted, or None. FFmpeg says only that there was an error."""
        if not self._checks_certificate:
            return None
        with suppress(OSError), socket.create_connection((self._host, self._port or 0), SILENT_S) as plain:
            try:
                ssl.create_default_context().wrap_socket(plain, server_hostname=self._host).close()
            except ssl.SSLCertVerificationError as error:
                advice = "if it is your own, accept it on the page, or with --trust-camera"
                return f"its certificate isn't trusted ({error.verify_message}); {advice}"
        return None


def _decoded(packet: "av.Packet[av.VideoStream]") -> list[av.VideoFrame]:
    """Return a packet's frames, or none if it can't be decoded, as when a stream is joined between key frames."""
    with suppress(av.InvalidDataError):
        return packet.decode()
    return []


def _from_jpeg(jpeg: bytes) -> Image:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise CameraError("a frame is damaged")
    return np.asarray(picture, np.uint8)
