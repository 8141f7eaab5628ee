"""Videos as phones save them."""

import re
import struct
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image as Pillow

from spotting import InputError, Track, Tracking, load, read_samples, spot
from spotting.tracking.sources import Video
from spotting.vocabulary.starters.hands import POSES
from tests.support.glove import TRACKING, picture
from tests.support.hands import filmed, performed, pose
from tests.support.motion import GRAFFITI, Script
from tests.support.needs import recordings

TRACK = Script(fps=60, jitter=0).draw(GRAFFITI["3"]).away().draw(GRAFFITI["7"], after=1).track


def save(file, samples, quarter_turns=0):
    """Stored turned anticlockwise, with the matrix that tells a player to turn it back."""
    with av.open(file, "w") as container:
        stream = container.add_stream("mpeg4", rate=60, bit_rate=4_000_000)
        stream.codec_context.height, stream.codec_context.width = np.rot90(picture(samples[0]), quarter_turns).shape[:2]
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


def encode(file, codec, times=range(120), pixels="yuv420p", tags=None, **options):
    """Four seconds of drifting noise, which fills the file evenly."""
    noise = np.random.default_rng(0).integers(0, 256, (24, 32, 3), np.uint8).repeat(4, 0).repeat(4, 1)
    with av.open(file, "w", options=options) as container:
        stream = container.add_stream(codec, rate=30, width=128, height=96, pix_fmt=pixels, gop_size=10)
        for name, value in (tags or {}).items():
            setattr(stream.codec_context, name, value)
        for n in times:
            frame = av.VideoFrame.from_ndarray(np.roll(noise, 7 * n, (0, 1)) ^ np.uint8(n), format="bgr24")
            frame.pts, frame.time_base = n, Fraction(1, 30)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return file


KINDS = {
    "a.mp4": ("h264", {"movflags": "faststart"}),
    "a.mkv": ("h264", {}),
    "a.webm": ("libvpx", {}),
    "a.avi": ("mpeg4", {}),
}


@pytest.mark.parametrize("harm", ["cut off", "overwritten"])
@pytest.mark.parametrize("name", KINDS)
def test_a_broken_video_is_refused_with_the_time_at_which_it_breaks(tmp_path, name, harm):
    codec, options = KINDS[name]
    content = encode(file := tmp_path / name, codec, **options).read_bytes()
    assert len(list(Video(file))) == 120
    middle, lost = len(content) // 2, len(content) // 10
    file.write_bytes(content[:middle] + (bytes(lost) + content[middle + lost :] if harm == "overwritten" else b""))
    with pytest.raises(InputError, match=f"{name}: the video is cut off or damaged at") as refusal:
        list(read_samples(file, Tracking(**TRACKING)))
    assert 1 < float(re.search(r"at (\S+) s", str(refusal.value))[1]) < 2.6


def test_an_mp4_that_has_lost_the_index_at_its_end_is_called_cut_off(tmp_path):
    file = encode(tmp_path / "a.mp4", "h264")
    file.write_bytes(file.read_bytes()[:20_000])
    with pytest.raises(InputError, match=r"cut off or damaged at 0\.0 s"):
        Video(file)


@pytest.mark.parametrize("name", KINDS)
def test_a_gap_in_time_is_no_fault(tmp_path, name):
    times = [*range(30), *range(90, 120)]
    video = Video(encode(tmp_path / name, KINDS[name][0], times))
    assert [t for _, t in video] == pytest.approx([n / 30 for n in times], abs=0.04)


@pytest.mark.parametrize(("pixels", "matrix"), [("yuv420p", 10), ("yuv420p10le", 9)])
def test_a_phones_wide_colours_are_read(tmp_path, pixels, matrix):
    tags = {"colorspace": matrix, "color_primaries": 9, "color_trc": 18}
    [(plain, _), *_], [(wide, _), *_] = (
        Video(encode(tmp_path / name, "h264", [0], pixels, some)) for name, some in [("a.mp4", {}), ("b.mp4", tags)]
    )
    assert np.abs(plain.astype(int) - wide).mean() < 15


def test_a_real_phones_video_gives_its_track():
    assert np.mean([sample.seen for sample in read_samples(recordings("video/phone/bt2020.mp4"))]) > 0.5


def test_a_mirrored_video_is_flipped_back(tmp_path):
    selfie = save(tmp_path / "selfie.mp4", [sample._replace(x=4 / 3 - sample.x) for sample in EVEN])
    found = spot(load("digits").spotter(), read_samples(selfie, Tracking(**TRACKING), mirrored=True))
    assert [one.gesture for one in found] == ["3", "7"]


def encode_pictures(file, pictures, pixel_aspect=1, cover=False, index_first=False):
    """With a key frame every second, and perhaps cover art as its first stream."""
    with av.open(file, "w", container_options={"movflags": "faststart"} if index_first else {}) as container:
        streams = [container.add_stream("mjpeg", rate=1, pix_fmt="yuvj420p")] if cover else []
        streams.append(container.add_stream("h264", rate=30, options={"g": "30"}))
        for stream in streams:
            stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        streams[-1].codec_context.sample_aspect_ratio = Fraction(pixel_aspect)
        if cover:
            streams[0].disposition = av.stream.Disposition.attached_pic
        for stream, some in zip(streams, [[pictures[0] * 0], pictures][-len(streams) :], strict=True):
            for one in [*some, None]:
                container.mux(stream.encode(None if one is None else av.VideoFrame.from_ndarray(one, format="bgr24")))
    return file


def test_pixels_that_are_not_square_are_stretched(tmp_path):
    narrow = [cv2.resize(picture(sample), (80, 120)) for sample in EVEN]
    track = Track.of(read_samples(encode_pictures(tmp_path / "a.mp4", narrow, pixel_aspect=2), Tracking(**TRACKING)))
    assert np.nanmax(np.abs(track.xy - Track.of(EVEN).xy)) < 0.03


def test_cover_art_before_the_video_is_passed_over(tmp_path):
    file = encode_pictures(tmp_path / "a.mp4", [picture(sample) for sample in EVEN], cover=True)
    content = file.read_bytes()  # FFmpeg writes the art after the track, and phones' editors before it
    track, art = (content.rindex(box) - 4 for box in (b"trak", b"udta"))
    file.write_bytes(content[:track] + content[art:] + content[track:art])
    with av.open(file) as container:
        assert container.streams.video[0].disposition & av.stream.Disposition.attached_pic
    assert [gesture for gesture, _ in events(file)] == ["3", "7"]


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_a_photograph_teaches_a_pose_however_the_phone_was_held(tmp_path, suffix):
    (tmp_path / "fine").mkdir()
    shown = performed(pose(POSES["ok"][0]))
    upright = Pillow.fromarray(next(filmed(shown))[..., ::-1]).resize((2000, 1500))
    (turned := Pillow.Exif())[0x0112] = 6  # to be shown a quarter turn clockwise
    upright.rotate(90, expand=True).save(tmp_path / f"fine/IMG_1{suffix}", exif=turned)
    for clutter in ["IMG_1.AAE", "Icon\r"]:
        (tmp_path / "fine" / clutter).write_text("<plist/>")
    assert [found.gesture for found in spot(load(tmp_path).spotter(), shown)] == ["fine"]
