"""A camera that is plugged in, or a stream from one. A thread keeps reading it, so only the newest frame is taken."""

import functools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Self

import av
import cv2
import numpy as np

from spotting.arrays import Image
from spotting.errors import InputError

SCHEMES = "rtsp", "rtsps", "http", "https"
WANTED_SIZE = 1280, 720
SILENT_S = 5.0  # after which a stream is taken to be cut
RETRY_S = 1.0
LOGIN_RETRY_S = 60.0  # many cameras lock an account after a few quick failures
REFUSED, NO_STREAM = "it refuses the name or password", "no stream of them comes from it"
MOST_BEHIND_S = 2.0  # by which decoding may fall behind, before the stream is opened anew
STREAM_OPTIONS = {
    "protocol_whitelist": "rtsp,rtsps,rtp,srtp,udp,http,https,tcp,tls",
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    "fflags": "nobuffer",
    "analyzeduration": "200000",  # microseconds
    "fpsprobesize": "0",
}

Picture = Callable[[], Image]  # a frame is decoded or converted only if it is taken


class CameraError(Exception):
    """Its message never holds the URL, any part of which may be a password."""


class Camera:
    """`source` is a number or a URL. `tell` hears in words when the camera is lost, and when it is back."""

    def __init__(self, source: str, tell: Callable[[str], object]) -> None:
        self._is_local = source.isascii() and source.isdigit() and len(source) < 4
        scheme, separator, rest = source.partition("://")
        if not self._is_local and not (scheme.lower() in SCHEMES and rest):
            raise InputError(f"a camera is a number, such as 0, or a URL that begins with {'://, '.join(SCHEMES)}://")
        self._source, self._tell = scheme.lower() + separator + rest, tell
        self._newest: tuple[Picture, float] | None = None
        self._arrived, self._closed = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._read, daemon=True)

    def __enter__(self) -> Self:
        """A local camera is first opened here, since macOS asks for permission only on the main thread."""
        self._capture = _capture(int(self._source)) if self._is_local else None
        if self._capture and not self._capture.isOpened():
            raise InputError(f"camera {self._source} can't be opened: there is none, or it is busy or not allowed")
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join(RETRY_S)

    def take(self, timeout_s: float) -> tuple[Image, float] | None:
        """The newest frame that hasn't been taken, and when it arrived, by `time.monotonic`."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, timeout_s)
            newest, self._newest = self._newest, None
        with suppress(av.FFmpegError, CameraError):  # a damaged frame
            return (newest[0](), newest[1]) if newest else None
        return None

    def _read(self) -> None:
        trouble = ""
        while not self._closed.is_set():
            cause = NO_STREAM
            try:
                for picture in self._local_pictures() if self._is_local else _streamed_pictures(self._source):
                    if self._closed.is_set():
                        return
                    cause = "its pictures have stopped"
                    if trouble:
                        trouble = ""
                        self._tell("the camera is back")
                    with self._arrived:
                        self._newest = picture, time.monotonic()
                        self._arrived.notify()
            except CameraError as error:
                cause = str(error)
            if cause != trouble:
                self._tell(f"no picture from the camera: {cause}; trying again")
            trouble = cause
            self._closed.wait(LOGIN_RETRY_S if cause == REFUSED else RETRY_S)

    def _local_pictures(self) -> Iterator[Picture]:
        capture, self._capture = self._capture or _capture(int(self._source)), None
        try:
            while (frame := capture.read()[1]) is not None:
                yield functools.partial(np.asarray, frame)
        finally:
            capture.release()


def _capture(number: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(number)
    # Without compression, USB 2 allows few frames at this size.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
    return capture


def _streamed_pictures(url: str) -> Iterator[Picture]:
    try:
        with av.open(url, options=STREAM_OPTIONS, timeout=SILENT_S) as container:
            if not container.streams.video:
                raise CameraError(NO_STREAM)
            stream, soonest = container.streams.video[0], np.inf
            for packet in container.demux(stream):
                if stream.codec_context.name == "mjpeg" and packet.size:
                    yield functools.partial(_from_jpeg, bytes(packet))
                    continue
                for frame in _decoded(packet):
                    behind = time.monotonic() - (frame.time or 0)
                    soonest = min(soonest + 1e-4, behind)  # which allows for two clocks that drift apart
                    if frame.time and behind - soonest > MOST_BEHIND_S:
                        raise CameraError("it had fallen behind")
                    yield functools.partial(_from_frame, frame)
    except av.ExitError:
        raise CameraError("it doesn't answer") from None
    except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
        raise CameraError(REFUSED) from None
    except av.InvalidDataError:
        raise CameraError(NO_STREAM) from None
    except av.FFmpegError as error:
        raise CameraError(error.strerror) from None
    except ValueError:
        raise CameraError("its URL can't be read") from None


def _decoded(packet: "av.Packet[av.VideoStream]") -> list[av.VideoFrame]:
    """A stream is joined between two key frames."""
    with suppress(av.InvalidDataError):
        return packet.decode()
    return []


def _from_frame(frame: av.VideoFrame) -> Image:
    return np.asarray(frame.to_ndarray(format="bgr24", threads=1), np.uint8)


def _from_jpeg(jpeg: bytes) -> Image:
    if (picture := cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) is None:
        raise CameraError("a frame is damaged")
    return np.asarray(picture, np.uint8)
