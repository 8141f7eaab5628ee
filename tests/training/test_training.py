"""The training is imported within each test, since JAX may be missing."""

import itertools
import sys

import numpy as np
import pytest

from benchmarks import synthetic_hands
from spotting.formats.labels import format_labels
from spotting.spotters.shape.learned.network import shipped_weights
from tests.support.harness import save_folder, save_track


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two made-up people, and a third's motion without its labels."""
    folder = tmp_path_factory.mktemp("people")
    for seed, name in enumerate(["made/a", "made/b", "everyday/c"]):
        person = synthetic_hands.teacher(3, performer=synthetic_hands.Performer(np.random.default_rng(seed)))
        (stream,), makes_gestures = person.streams, name.startswith("made")
        save_track(folder / name / "streams/1.csv", stream.track)
        (folder / name / "streams/1.labels.csv").write_text(format_labels(stream.labels if makes_gestures else []))
        if makes_gestures:
            save_folder(folder / name / "exemplars", person.vocabulary)
    return folder


def test_a_run_that_is_stopped_and_begun_again_gives_the_same_weights(folder, tmp_path, monkeypatch, capsys):
    from training import learning
    from training.__main__ import main

    def run(name, *more):
        arguments = [str(folder), str(tmp_path / name), "--steps", "4", "--synthetic", "2", *more]
        monkeypatch.setattr(sys, "argv", ["training", *arguments])
        main()
        return dict(np.load(tmp_path / name))

    calls = itertools.count(1)

    def stopping(*arguments, episode_of=learning.episode_of):
        if next(calls) == 4:
            raise KeyboardInterrupt
        return episode_of(*arguments)

    monkeypatch.setattr(learning, "SAVE_EVERY", 2)
    with monkeypatch.context() as patch:
        patch.setattr(learning, "episode_of", stopping)
        with pytest.raises(KeyboardInterrupt):
            run("stopped.npz", "--set-aside", "made/b")
    capsys.readouterr()
    stopped = run("stopped.npz", "--set-aside", "made/b")
    assert "step 2" not in capsys.readouterr().out
    straight = run("straight.npz", "--leave-out", "made/b")
    assert "made, one take" in capsys.readouterr().out
    assert {name: values.shape for name, values in straight.items()} == {
        name: values.shape for name, values in shipped_weights().items()
    }
    for name, first in learning.initial(0).items():
        np.testing.assert_array_equal(stopped[name], straight[name])
        assert np.isfinite(straight[name]).all()
        assert (straight[name] != first.astype(np.float16)).any()
