"""Reads the frames of a video file or a photograph, through FFmpeg."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, SupportsFloat, cast

import av
import av.logging
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from spotting.arrays import Image
from spotting.errors import InputError

NO_VIDEO = "not a video that can be read, nor a track whose name ends in .csv"
BROKEN = "the video is cut off or damaged at {:.1f} s"
# FFmpeg's numbers for the colour matrices that it can convert from.
CONVERTIBLE_COLOUR_SPACES = {0, 1, 2, 4, 5, 6, 7, 9}
BT2020 = 9  # used in place of any other, since some phones name a variant of it
HEIF_BRANDS = b"ftypheic", b"ftypheix"
PHOTOGRAPH_S = 1.5  # a photograph is read as a video of this length
PHOTOGRAPH_FPS = 20
MAX_STRETCH = 4.0  # the limit on a pixel's width over its height, and on the inverse
# PyAV 18, the last for Python 3.11, must be told to put up with a title that isn't UTF-8. PyAV 19 always does.
ANY_METADATA: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}

Matrix = tuple[int, int, int, int]  # a player shows the pixel (x, y) at (a x + c y, b x + d y)


class Video:
    """Iterates over the frames of a file as a player shows them, each with its own time in seconds.

    A photograph is shown for a while, as if the hand in it were held still.
    """

    def __init__(self, file: Path | bytes) -> None:
        av.logging.set_level(av.logging.ERROR)  # FFmpeg plays on past damage, and often tells of it only in its log
        av.logging.set_skip_repeated(False)
        self._file = file
        with self._open_bytes() as stream:
            self._head = stream.read(12)
        if self._head[4:] in HEIF_BRANDS:  # FFmpeg would give only the first tile of such a picture
            raise InputError("a HEIC photograph can't be read; save it as JPEG")
        with self._open() as container:
            self.frames = _video_stream(container).frames  # the number of frames that the header gives, or 0

    def __iter__(self) -> Iterator[tuple[Image, float]]:
        count = 0
        for picture, t in self._pictures():
            count += 1
            yield picture, t
        if not count:
            raise InputError(NO_VIDEO)
        if count == 1:  # a photograph
            for n in range(1, round(PHOTOGRAPH_S * PHOTOGRAPH_FPS)):
                yield picture, n / PHOTOGRAPH_FPS

    def _pictures(self) -> Iterator[tuple[Image, float]]:
        """Yield each stored frame with its time, which starts at 0 and doesn't go back if the file has times."""
        t = 0.0
        start = 0.0
        matrix = None
        with self._open() as container:
            stream = _video_stream(container)
            rate = float(stream.guessed_rate or 30)
            try:
                for n, frame in enumerate(_intact_frames(container, stream)):
                    if matrix is None:  # the first frame
                        start = frame.time or 0
                        matrix = _display_matrix(frame)
                    t = n / rate if frame.time is None else max(t, frame.time - start)
                    picture = _as_displayed(picture_of(frame, stream.sample_aspect_ratio), matrix)
                    yield np.ascontiguousarray(picture), t
            except (av.FFmpegError, EOFError) as error:
                raise InputError(BROKEN.format(t)) from error

    def _open_bytes(self) -> IO[bytes]:
        return self._file.open("rb") if isinstance(self._file, Path) else io.BytesIO(self._file)

    def _open(self) -> InputContainer:
        # FFmpeg would take the relative path `a:b.mp4` for a URL.
        source = self._file.resolve() if isinstance(self._file, Path) else self._open_bytes()
        with av.logging.Capture():
            try:
                return cast(InputContainer, av.open(source, options={"protocol_whitelist": "file"}, **ANY_METADATA))
            except av.FFmpegError as error:
                lacks_index = self._head[4:8] == b"ftyp"  # an MP4 has its index at its end as a rule, so it is cut off
                raise InputError(BROKEN.format(0) if lacks_index else NO_VIDEO) from error


def _video_stream(container: InputContainer) -> av.VideoStream:
    """Return the first video stream that isn't cover art."""
    for stream in container.streams.video:
        if stream.codec_context and not stream.disposition & Disposition.attached_pic:
            return stream
    raise InputError(NO_VIDEO)


def _intact_frames(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    """Yield the stream's frames, and raise EOFError at the point where the video is damaged or cut off."""
    last_dts = 0  # the latest decoding time stamp, which in an AVI counts frames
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
        last_dts = max(last_dts, packet.dts or 0)
        yield from frames
    if container.format.name == "avi" and last_dts + 3 < stream.frames:  # FFmpeg reports no error for a cut AVI
        raise EOFError


def _display_matrix(frame: av.VideoFrame) -> Matrix:
    """Return how a player turns or mirrors the frame. A file that doesn't say gets the identity."""
    stored = frame.side_data.get("DISPLAYMATRIX")
    if not stored:
        return 1, 0, 0, 1
    a, b, _, c, d = struct.unpack_from("5i", bytes(stored))  # the start of a 3 × 3 matrix, row by row
    return a, b, c, d


def picture_of(frame: av.VideoFrame, pixel_aspect: SupportsFloat | None) -> Image:
    """Return a frame as BGR with square pixels, which camcorders and recorders of analogue cameras don't store."""
    if frame.colorspace not in CONVERTIBLE_COLOUR_SPACES:
        frame.colorspace = BT2020
    stretch = min(max(float(pixel_aspect or 1), 1 / MAX_STRETCH), MAX_STRETCH)
    return np.asarray(frame.to_ndarray(format="bgr24", width=round(frame.width * stretch), threads=1), np.uint8)


def _as_displayed(picture: Image, matrix: Matrix) -> Image:
    """Return the picture turned and mirrored as the display matrix says, to the nearest quarter turn."""
    a, b, c, d = matrix
    if abs(b) > abs(a):  # a quarter turn, so that rows become columns
        picture = picture.swapaxes(0, 1)
        x_scale = c
        y_scale = b
    else:
        x_scale = a
        y_scale = d
    if y_scale < 0:
        picture = picture[::-1]
    if x_scale < 0:
        picture = picture[:, ::-1]
    return picture
