"""Decodes the browser's frames. They are never stored or logged."""

import io

import numpy as np
from PIL import Image as Pillow

from spotting.arrays import Image
from spotting.errors import InputError
from spotting.tracking.base import MIN_FRAME_SIDE

MAX_FRAME_BYTES = 1_000_000
MAX_SIDE = 1920  # pixels


def decode(jpeg: bytes) -> Image:
    """Return a JPEG frame as a BGR image, or raise InputError.

    Pillow reads the header first, because a tiny JPEG can claim a size that takes gigabytes to decode.
    """
    try:
        with Pillow.open(io.BytesIO(jpeg), formats=["JPEG"]) as picture:
            if min(picture.size) < MIN_FRAME_SIDE or max(picture.size) > MAX_SIDE:
                raise InputError(f"a frame's sides must be from {MIN_FRAME_SIDE} to {MAX_SIDE} pixels")
            coloured = picture if picture.mode == "RGB" else picture.convert("RGB")  # converting always copies
            return np.frombuffer(coloured.tobytes("raw", "BGR"), np.uint8).reshape(picture.height, picture.width, 3)
    except (OSError, SyntaxError, Pillow.DecompressionBombError) as error:
        raise InputError("the frame is not a JPEG picture that can be read") from error
