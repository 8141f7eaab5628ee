import json
import os
import re
import socket
import subprocess

import numpy as np
import pytest

from spotting.errors import InputError
from spotting.formats.track_csv import parse_track
from spotting.spotters.registry import METHODS
from tests.support.glove import TRACKING, picture
from tests.support.harness import HANDSPOT, handspot, save_folder, save_track
from tests.support.motion import GRAFFITI, HEART, ZIGZAG, Script, slide_gestures, take, taught
from tests.support.sprite import film, save_video
from webapp.cli.evaluating import method_choices


def events(run):
    assert (run.returncode, run.stderr) == (0, "")
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_spot_prints_an_object_for_each_gesture(tmp_path):
    files = [save_track(tmp_path / f"{digit}.csv", Script().draw(GRAFFITI[digit]).track) for digit in "37"]
    found = events(handspot("spot", "--vocabulary", "digits", "--json", *files))
    assert [(event["file"], event["gesture"]) for event in found] == [
        (str(files[0]), "3"),
        (str(files[1]), "7"),
    ]
    assert list(found[0]) == ["file", "gesture", "start", "end", "at", "score", "hand", "side"]


def test_an_imported_folder_spots_as_the_folder_does(tmp_path):
    folder = save_folder(tmp_path / "takes", taught({"heart": HEART, "左": ZIGZAG}))
    (folder / "heart/.DS_Store").write_bytes(b"\0")
    stream = save_track(tmp_path / "stream.csv", Script().draw(ZIGZAG).draw(HEART).track)
    data = ["--data", tmp_path / "data"]
    assert handspot("import", folder, "--name", "mine", *data).returncode == 0
    saved, direct = (events(handspot("spot", "--vocabulary", v, "--json", stream, *data)) for v in ["mine", folder])
    assert [event["gesture"] for event in saved] == ["左", "heart"]
    assert saved == direct
    assert "already a vocabulary named 'mine'" in handspot("import", "digits", "--name", "mine", *data).stderr


def test_an_export_spots_with_its_saved_method_and_is_checked(tmp_path):
    vocabulary = taught({"1": GRAFFITI["1"], "4": GRAFFITI["4"], "heart": HEART, "love": HEART}, takes=3)
    vocabulary.gestures["4"]["2"] = take(ZIGZAG)
    folder, export = save_folder(tmp_path / "takes", vocabulary), tmp_path / "a.zip"
    [report] = events(handspot("check", "--vocabulary", folder, "--json"))
    assert list(report["supergestures"]) == ["1"]
    assert "4" in report["supergestures"]["1"]
    assert (report["confusable"], report["odd_takes"]) == ([["heart", "love"]], [{"gesture": "4", "take": "2"}])
    assert "Take 2 of “4” is unlike the others. Trim it" in handspot("check", "--vocabulary", folder).stdout

    (folder / "vocabulary.json").write_text('{"version": 1, "setup": {"method": "cdp"}}')
    assert handspot("export", folder, export).returncode == 0
    elsewhere = save_track(tmp_path / "a.csv", Script().draw(GRAFFITI["4"], centre=(0.2, 0.7)).track)
    command = ["spot", "--json", "--vocabulary", export, elsewhere]
    assert [len(events(handspot(*command, *more))) for more in ([], ["--method", "shape"])] == [0, 1]


def test_a_video_and_its_track_give_the_same_events_with_takes_from_video(tmp_path):
    (tmp_path / "takes/heart").mkdir(parents=True)
    save_video(tmp_path / "takes/heart/1.avi", film(Script().draw(HEART, speed=0.8).track))
    truth = Script().away(0.2).draw(HEART, centre=(0.9, 0.35), speed=0.9).track
    video = save_video(tmp_path / "clip.avi", film(truth))
    (tmp_path / "clip.csv").write_text(handspot("track", video).stdout)
    track = parse_track((tmp_path / "clip.csv").read_bytes())
    assert np.isnan(track.xy[:6]).all()
    np.testing.assert_allclose(track.rows[12:, :3], truth.rows[12:, :3], atol=0.025)
    from_video, from_track = events(
        handspot("spot", "--vocabulary", tmp_path / "takes", "--json", video, tmp_path / "clip.csv")
    )
    assert from_video | {"file": ""} == from_track | {"file": ""}
    assert from_video["gesture"] == "heart"


def test_evaluate_sums_a_folder_of_people_each_with_their_own_takes_and_runs_a_class_beside_ours(tmp_path):
    for person, digit in [("one", "3"), ("two", "7")]:
        save_folder(tmp_path / person / "exemplars", taught({"a": GRAFFITI[digit]}))
        save_track(tmp_path / person / "streams/1.csv", Script().draw(GRAFFITI[digit]).track)
        (tmp_path / person / "streams/1.Labels.csv").write_text("gesture,start,end\na,0.4,1.9\n")
    (tmp_path / "mine.py").write_text("class Mute:\n def __init__(self, v): pass\n def update(self, s): return []\n")
    results = events(handspot("evaluate", tmp_path, "--preset", "paper", "--json"))
    assert [(r["method"], r["preset"], r["gestures"]) for r in results] == [(m, "paper", 2) for m in [*METHODS][1:]]
    (tmp_path / "two").rename(tmp_path / ".elsewhere")
    (tmp_path / "two").symlink_to(".elsewhere")
    (tmp_path / "one/streams/2_labels.csv").write_text("gesture,start,end\n")
    run = handspot("evaluate", ".", "--method", "mine:Mute", "--method", "cdpp", cwd=tmp_path)
    text = run.stdout
    assert "1 without a NAME.labels.csv left out, such as one/streams/2_labels.csv" in run.stderr
    assert re.search(r"mine:Mute +cdpp\n(.*\n){3}detection rate.* 0.0% +100.0%", text)
    assert re.search(r"^a +2 +0 +2 +0 +0 +0.0% +0.0%$", text, re.MULTILINE)


def test_a_setting_goes_to_the_methods_that_have_it_or_to_the_one_that_it_names():
    chosen = method_choices(["cdp", "cdpp", "hmm"], {"time_out": "1", "cdp.threshold": "0.02"}, None)
    assert [one.settings for one in chosen] == [{"time_out": "1", "threshold": "0.02"}, {"time_out": "1"}, {}]
    with pytest.raises(InputError, match="not a setting"):
        method_choices(["tests.spotting.test_own_work:Eights"], {"sensitivity": "1"}, None)


def test_evaluate_prints_figures_and_confusions_and_draws_a_plot(tmp_path):
    file = save_track(tmp_path / "a.csv", Script().draw(GRAFFITI["3"]).away().draw(GRAFFITI["2"]).track)
    (tmp_path / "a.labels.csv").write_text("gesture,start,end\n3,0.4,1.9\n7,3.5,5\n")
    command = ["evaluate", "--vocabulary", "digits", file, "--set", "threshold=0.04"]
    results = events(handspot(*command, "--json"))
    assert [(r["method"], r["correct"], r["substitutions"]) for r in results] == [(m, 1, 1) for m in METHODS]
    text = handspot(*command, "--method", "cdp", "--plot", tmp_path / "errors.svg").stdout
    assert re.search(r"reliability +50.0%", text)
    assert re.search(r"^7 +1$", text, re.MULTILINE)
    assert "substitutions" in (tmp_path / "errors.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("spot --vocabulary digits missing.csv", "missing.csv: No such file"),
        ("spot --vocabulary digits words.csv", "words.csv: found no header"),
        ("spot --vocabulary digits words.mp4", "words.mp4: not a video"),
        ("spot --vocabulary empty words.csv", "empty: no takes"),
        ("spot --vocabulary still words.csv", "1.csv: the hand hardly moves"),
        ("spot --vocabulary nothing --data data words.csv", "nothing: not a folder"),
        ("spot --vocabulary digits --method magic words.csv", "no method 'magic'"),
        ("spot --vocabulary digits --set sensitivity=9 words.csv", "shape: sensitivity: Input should be less"),
        ("evaluate still", "give --vocabulary"),
        ("evaluate still/a", "no NAME.labels.csv in it"),
        ("evaluate still/a/1.csv", "give --vocabulary"),
        ("spot --vocabulary digits --preset paper still/a/1.csv", "shape has no preset"),
        ("spot --vocabulary digits --method mine:Class still/a/1.csv", "can't be imported"),
        ("evaluate --vocabulary digits still/a/1.csv", "1.labels.csv: No such file"),
        ("track --tracker glove words.mp4", "needs the glove's --colour"),
        ("import words.csv --name a --data data", "words.csv: not a zip file"),
        ("export digits words.csv", "words.csv: File exists"),
        ("track missing.mp4", "missing.mp4: No such file"),
        ("serve --data words.csv", "words.csv: File exists"),
        ("--workers 2 --data data", "need --redis and --accounts"),
        ("--certificate words.csv --key words.csv --data data", "not a certificate"),
        ("--database mysql://x", "must be like postgresql"),
        ("user remove nobody --yes --data data", "no user named"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, message):
    (tmp_path / "empty").mkdir()
    save_track(tmp_path / "still/a/1.csv", Script().rest(1, (0.5, 0.5)).track)
    for name in ["words.csv", "words.mp4"]:
        (tmp_path / name).write_text("Dear diary\n")
    run = handspot(*arguments.split(), cwd=tmp_path)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert message in run.stderr


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = handspot("--port", port, "--data", tmp_path)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert f"port {port}" in run.stderr


def test_evaluate_prints_into_a_pipe_that_has_a_windows_code_page(tmp_path):
    folder = save_folder(tmp_path / "takes", taught({"左": ZIGZAG}))
    file = save_track(tmp_path / "a.csv", Script().draw(ZIGZAG).track)
    (tmp_path / "a.labels.csv").write_text("gesture,start,end\n左,0.4,3\n", encoding="utf-8")
    arguments = ["evaluate", "--vocabulary", folder, "--method", "cdp", file]
    run = subprocess.run([*HANDSPOT, *arguments], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (run.returncode, rb"\u5de6" in run.stdout) == (0, True)


def test_mirrored_applies_to_the_videos_that_a_command_reads(tmp_path):
    video = save_video(tmp_path / "a.avi", map(picture, Script(jitter=0).rest(0.2, (0.3, 0.5)).track))
    glove = ["--tracker", "glove", "--colour", TRACKING["colours"][0]]
    xs = [
        parse_track(handspot("track", *glove, *more, video).stdout.encode()).xy[0, 0] for more in ([], ["--mirrored"])
    ]
    assert xs == pytest.approx([0.3, 4 / 3 - 0.3], abs=0.02)


def test_evaluate_grades_a_folder_of_clips_by_their_folders_names(tmp_path):
    clips = {"Next/1.csv": "next", "next/2.csv": "quit", "quit/a.csv": "quit", "none/1.csv": "last"}
    for name, gesture in clips.items():
        save_track(tmp_path / "clips" / name, slide_gestures(gesture))
    arguments = ["evaluate", tmp_path / "clips", "--vocabulary", "slides", "--method", "shape", "--json"]
    figures = json.loads(handspot(*arguments).stdout)
    assert [figures[name] for name in ("gestures", "correct", "substitutions", "insertions")] == [3, 2, 1, 1]
    save_track(tmp_path / "clips/nxt/1.csv", slide_gestures("next"))
    assert "has no gesture named 'nxt'" in handspot(*arguments).stderr
