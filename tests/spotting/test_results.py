"""Files and settings that once gave a wrong result."""

import io
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from spotting import InputError, Label, Recording, Sample, Track, evaluate, load, spot
from spotting.advice.playback import play
from spotting.design import Design
from spotting.formats.archive import read_archive
from spotting.formats.labels import parse_labels
from spotting.formats.track_csv import format_track, parse_track
from spotting.vocabulary.starters.hands import POSES
from tests.support.hands import FLICK, amid_rests, performed, pose
from tests.support.harness import handspot, save_track
from tests.support.motion import GRAFFITI, HEART, ZIGZAG, Script, take


@pytest.mark.parametrize("seconds", [0.8, 2, 6])
def test_a_pose_is_right_however_long_it_is_held(seconds):
    recording = Recording("held", performed(pose(POSES["peace"][0], seconds)), [Label("peace", 0, seconds)])
    figures = evaluate(load("poses"), [recording])
    assert (figures["f1"], figures["detection_rate"], figures["false_matches"]) == (1, 1, 0)
    assert 0.3 < figures["delay_p50"] < 0.8


@pytest.mark.parametrize("method", ["shape", "cdp", "cdpp", "cdpps"])  # hmm goes on to check the duration
def test_a_gestures_trace_passes_the_threshold_just_when_its_own_sensitivity_lets_it_fire(method):
    sloppy, fired = Script(jitter=0.012).draw(GRAFFITI["3"]).track, set()
    for sensitivity in np.linspace(-1, 1, 9):
        vocabulary = replace(load("digits").vocabulary(), sensitivities={"3": sensitivity})
        design = Design.of(replace(vocabulary, gestures={"3": vocabulary.gestures["3"]}))
        [trial] = play(
            replace(design, setup=design.setup.model_copy(update={"method": method})), {("3", ""): sloppy}
        ).values()
        assert bool(trial.fired) == (trial.leads.get("3", -1) > 0)
        fired.add(round(trial.leads.get("3", -1), 3))
    assert len(fired) > 1
    assert max(fired) > 0


def with_wild_row(track, column):
    header, *lines = format_track(track).splitlines()
    cells = lines[20].split(",")
    cells[header.split(",").index(column)] = "17.9"
    return "\n".join([header, *lines[:20], ",".join(cells), *lines[21:]]).encode()


@pytest.mark.parametrize("column", ["x", "size", "x0", "z20"])
def test_one_wild_row_is_a_lost_hand(column):
    track = performed(amid_rests(FLICK))
    read = parse_track(with_wild_row(track, column))
    assert np.flatnonzero(np.isnan(read.xy[:, 0])).tolist() == [20]
    assert len(read) == len(track)


def test_so_it_is_from_python_and_in_a_live_stream():
    track = Script().draw(GRAFFITI["3"], after=1).track
    xy = track.xy.copy()
    xy[30] = 640, 480
    points = np.full((50, 21, 3), 0.5)
    points[30] = 640
    for made in (Track.from_xy(xy), Track.from_landmarks(points)):
        assert np.flatnonzero(np.isnan(made.xy[:, 0])).tolist() == [30]
    samples = [Sample(t, *place) for t, place in zip(track.t, xy, strict=True)]
    assert [found.gesture for found in spot(load("digits").spotter(), samples)] == ["3"]


def test_a_track_whose_unit_changes_is_refused():
    text = "t,x,y\n" + "".join(f"{n / 30},{0.5 if n < 70 else 320},0.5\n" for n in range(100))
    with pytest.raises(InputError, match="line 72: x is 320, like pixels"):
        parse_track(text.encode())


@pytest.mark.parametrize(
    ("row", "is_label"),
    [
        ("Total,4,7.5", False),
        ("Total,4.1,7.4", False),
        ("Total,0,5", False),
        ("TOTAL,,", False),
        ("Summe,,7.5", False),
        ("total,6,7", True),
    ],
)
def test_a_spreadsheets_total_is_no_label(row, is_label):
    assert len(parse_labels(f"gesture,start,end\na,1,2.5\nb,3,5\n{row}\n".encode())) == 2 + is_label


@pytest.mark.parametrize("packed", ["", "contents", "folder"])
def test_takes_in_subfolders_are_taken_in(tmp_path, packed):
    files = ["heart/1.csv", "heart/monday/1.csv", "heart/tuesday/late/1.csv", "zigzag/monday/1.csv"]
    for name in files:
        save_track(tmp_path / "mine" / name, take(HEART if "heart" in name else ZIGZAG))
    source = tmp_path / "mine"
    if packed:
        source = shutil.make_archive(tmp_path / "a", "zip", *([source] if packed == "contents" else [tmp_path, "mine"]))
    else:
        (source / "heart/circle").symlink_to(source)
    assert [f"{gesture}/{name}.csv" for gesture, name, _ in load(source).vocabulary().takes()] == files
    if packed:
        assert len(read_archive(io.BytesIO((tmp_path / "a.zip").read_bytes())).gestures) == 2


def test_a_zip_that_may_be_one_gesture_or_a_vocabulary_is_refused(tmp_path):
    for name in ["heart/1.csv", "heart/more/2.csv"]:
        save_track(tmp_path / "mine" / name, take(HEART))
    with pytest.raises(InputError, match="heart may be one gesture or a vocabulary"):
        load(shutil.make_archive(tmp_path / "a", "zip", tmp_path / "mine"))
    assert len(load(shutil.make_archive(tmp_path / "b", "zip", tmp_path, "mine")).vocabulary().takes()) == 2


def test_a_take_in_no_gestures_folder_is_named(tmp_path, client):
    for name in ["heart/1.csv", "stray.csv"]:
        save_track(tmp_path / "mine" / name, take(HEART))
    assert "stray.csv" in handspot("import", tmp_path / "mine", "--name", "a", "--data", tmp_path).stderr
    packed = Path(shutil.make_archive(tmp_path / "a", "zip", tmp_path / "mine")).read_bytes()
    assert client.post("/api/imports?name=b", data=packed).json["left_out"] == ["stray.csv"]


def test_a_files_name_never_steers_the_terminal(tmp_path):
    good = save_track(tmp_path / "a\x1b[2J.csv", Script().draw(GRAFFITI["3"], after=1).track)
    done = handspot("spot", "--vocabulary", "digits", good, tmp_path / "b\x1b]0;x\x07.csv")
    assert (r"a\x1b[2J.csv" in done.stdout, r"b\x1b]0;x\x07.csv" in done.stderr) == (True, True)


def test_a_pose_does_not_start_before_its_hand_is_seen():
    [found] = load("poses").spotter().spot(performed(pose(POSES["peace"][0], 1)))
    assert found.start == 0
