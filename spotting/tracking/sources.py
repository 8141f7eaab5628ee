"""Where frames come from."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import av.logging
import numpy as np
from av.container import InputContainer

from spotting.arrays import Image
from spotting.errors import InputError

NO_VIDEO = "not a video that can be read, nor a track whose name ends in .csv"
BROKEN = "the video is cut off or damaged at {:.1f} s"
CONVERTIBLE, BT2020 = {0, 1, 2, 4, 5, 6, 7, 9}, 9  # FFmpeg's colour matrices; some phones name a kin of the last
# PyAV 18, the last for Python 3.11, must be told to put up with a title that isn't UTF-8. PyAV 19 always does.
ANY_METADATA: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}

Matrix = tuple[int, int, int, int]  # a player shows the pixel (x, y) at (a x + c y, b x + d y)


class Video:
    """Each frame of a file as a player shows it, with its own time in seconds. A `mirrored` one is flipped back."""

    def __init__(self, file: Path, mirrored: bool = False) -> None:
        av.logging.set_level(av.logging.ERROR)  # FFmpeg plays on past damage, and often tells of it only in its log
        av.logging.set_skip_repeated(False)
        self._file, self._mirrored = file.resolve(), mirrored  # or FFmpeg would take `a:b.mp4` for a URL
        file.open("rb").close()
        with self._open() as container:
            self.frames = container.streams.video[0].frames  # as its header has it, or 0

    def __iter__(self) -> Iterator[tuple[Image, float]]:
        t, start, matrix = 0.0, 0.0, None
        with self._open() as container:
            rate = float(container.streams.video[0].guessed_rate or 30)
            try:
                for n, frame in enumerate(_whole_frames(container)):
                    if not matrix:
                        start, matrix = frame.time or 0, _matrix(frame)
                    t = n / rate if frame.time is None else max(t, frame.time - start)
                    picture = _shown(frame, matrix)
                    yield np.ascontiguousarray(picture[:, ::-1] if self._mirrored else picture), t
            except (av.FFmpegError, EOFError) as error:
                raise InputError(BROKEN.format(t)) from error
        if not matrix:
            raise InputError(NO_VIDEO)

    def _open(self) -> InputContainer:
        with av.logging.Capture():
            try:
                container = av.open(self._file, options={"protocol_whitelist": "file"}, **ANY_METADATA)
            except av.FFmpegError as error:
                with self._file.open("rb") as stream:
                    lacks_index = stream.read(8).endswith(b"ftyp")  # an MP4 has it at its end, as a rule
                raise InputError(BROKEN.format(0) if lacks_index else NO_VIDEO) from error
        if not container.streams.video or not container.streams.video[0].codec_context:
            container.close()
            raise InputError(NO_VIDEO)
        return container


def _whole_frames(container: InputContainer) -> Iterator[av.VideoFrame]:
    """Raises EOFError where the video stops being whole."""
    stream, last = container.streams.video[0], 0
    packets = container.demux(stream)
    while True:
        with av.logging.Capture() as complaints:
            packet = next(packets, None)
            frames = [] if packet is None else packet.decode()
        if any(source == container.format.name for _, source, _ in complaints):
            raise EOFError
        if packet is None:
            break
        if packet.is_corrupt or any(frame.is_corrupt for frame in frames):
            raise EOFError
        last = max(last, packet.dts or 0)
        yield from frames
    if container.format.name == "avi" and last + 3 < stream.frames:  # its reader ends without a word
        raise EOFError


def _matrix(frame: av.VideoFrame) -> Matrix:
    stored = frame.side_data.get("DISPLAYMATRIX")
    a, b, _, c, d = struct.unpack_from("5i", bytes(stored)) if stored else (1, 0, 0, 0, 1)
    return a, b, c, d


def _shown(frame: av.VideoFrame, matrix: Matrix) -> Image:
    if frame.colorspace not in CONVERTIBLE:
        frame.colorspace = BT2020
    picture, (a, b, c, d) = np.asarray(frame.to_ndarray(format="bgr24", threads=1), np.uint8), matrix
    if abs(b) > abs(a):
        picture, a, d = picture.swapaxes(0, 1), c, b
    return picture[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1]
