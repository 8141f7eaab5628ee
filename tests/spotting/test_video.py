"""Videos as phones save them."""

import struct
from fractions import Fraction

import av
import numpy as np
import pytest

from spotting import Tracking, load, read_samples, spot
from tests.support.glove import TRACKING, picture
from tests.support.motion import GRAFFITI, Script

TRACK = Script(fps=60, jitter=0).draw(GRAFFITI["3"]).away().draw(GRAFFITI["7"], after=1).track


def save(file, samples, quarter_turns=0):
    """Stored turned anticlockwise, with the matrix that tells a player to turn it back."""
    with av.open(file, "w") as container:
        stream = container.add_stream("mpeg4", rate=60, bit_rate=4_000_000)
        stream.height, stream.width = np.rot90(picture(samples[0]), quarter_turns).shape[:2]
        for sample in samples:
            frame = av.VideoFrame.from_ndarray(np.rot90(picture(sample), quarter_turns).copy(), format="bgr24")
            frame.pts, frame.time_base = round(60 * sample.t), Fraction(1, 60)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    content, turn = bytearray(file.read_bytes()), 1j**quarter_turns * 0x10000
    cos, sin = round(turn.real), round(turn.imag)
    struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, cos, sin, 0, -sin, cos)
    file.write_bytes(content)
    return file


def events(file):
    found = spot(load("digits").spotter(), read_samples(file, Tracking(**TRACKING)))
    return [(one.gesture, pytest.approx((one.start, one.end), abs=0.25)) for one in found]


EVEN = list(TRACK)[::2]
UNEVEN = [sample for n, sample in enumerate(TRACK) if n % (5 if sample.t < 2.5 else 1) == 0]


@pytest.mark.parametrize(("samples", "quarter_turns"), [(EVEN, 1), (EVEN, 2), (EVEN, 3), (UNEVEN, 0), (UNEVEN, 1)])
def test_rotation_and_a_variable_frame_rate_change_no_event(tmp_path, samples, quarter_turns):
    clean = [(gesture, span.expected) for gesture, span in events(save(tmp_path / "clean.mp4", EVEN))]
    assert [gesture for gesture, _ in clean] == ["3", "7"]
    assert events(save(tmp_path / "PHONE.MOV", samples, quarter_turns)) == clean
