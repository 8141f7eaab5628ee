"""The training is imported within each test, since JAX may be missing."""

import itertools
import sys

import numpy as np
import pytest

from benchmarks import synthetic_hands
from spotting.formats.labels import format_labels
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
    from training import learning, network
    from training.__main__ import main

    def run(name, *more):
        monkeypatch.setattr(sys, "argv", ["training", str(folder), str(tmp_path / name), "--steps", "4", *more])
        main()
        return dict(np.load(tmp_path / name))

    def stopping(*arguments, made_ahead=learning._made_ahead):
        yield from itertools.islice(made_ahead(*arguments), 3)
        raise KeyboardInterrupt

    monkeypatch.setattr(learning, "SAVE_EVERY", 2)
    with monkeypatch.context() as patch:
        patch.setattr(learning, "_made_ahead", stopping)
        with pytest.raises(KeyboardInterrupt):
            run("stopped.npz", "--set-aside", "made/b")
    capsys.readouterr()
    stopped = run("stopped.npz", "--set-aside", "made/b")
    assert "step 2" not in capsys.readouterr().out
    straight = run("straight.npz", "--leave-out", "made/b")
    assert "made, one take" in capsys.readouterr().out
    for name, first in network.initial(0).items():
        np.testing.assert_array_equal(stopped[name], straight[name])
        assert np.isfinite(straight[name]).all()
        assert name.startswith("partner") or (straight[name] != first).any()


def test_the_table_is_that_of_a_naive_search():
    from training.network import ROWS, STEPS, Templates, align, path_of

    rng, frames = np.random.default_rng(0), 30
    cosines, shares, gaps = (
        rng.uniform(-1, 1, (ROWS, frames)),
        rng.dirichlet(np.ones(ROWS)),
        rng.integers(0, 4, ROWS - 1),
    )

    def penalty(row, step):
        return np.log((step + 1) / (gaps[row] + 1)) ** 2 / ROWS

    naive = [shares[0] * cosines[0]]
    for row in range(1, ROWS):
        best = [max(naive[-1][t - step] - penalty(row - 1, step) for step in STEPS[t >= STEPS]) for t in range(frames)]
        naive.append(best + shares[row] * cosines[row])
    table, steps = align({"pace": 0.0}, Templates(None, shares[None], None, gaps[None], None, None), cosines[..., None])
    np.testing.assert_allclose(table[..., 0], naive, atol=1e-5)
    path = np.asarray(path_of(steps, 0, frames - 1))
    along = shares @ cosines[range(ROWS), path] - penalty(np.arange(ROWS - 1), np.diff(path)).sum()
    assert along == pytest.approx(naive[-1][-1], abs=1e-5)


def test_a_frames_vector_depends_on_no_later_frame_nor_on_where_and_how_large_the_hand_is():
    from training.features import describe
    from training.network import encode, initial

    def vectors(hands):
        own, partner, _ = describe(hands, np.ones(hands.shape[:2], bool))
        return encode(initial(0), own, partner)[0]

    hands = np.random.default_rng(0).uniform(0.3, 0.6, (40, 2, 21, 3)).astype(np.float32)
    np.testing.assert_allclose(vectors(hands)[:25], vectors(0.5 * hands[:25] + np.float32([0.3, 0.1, 0])), atol=1e-3)


def test_a_part_waits_for_the_gesture_that_it_begins_and_a_held_pose_is_reported_once():
    from training.deciding import Match, decide

    def reported(*matches):
        return [match.gesture for match, _ in decide(matches, threshold=0)]

    click, double = Match(end=20, start=10, gesture=0, odds=5, more=3), Match(40, 10, 1, 5, -9)
    assert reported(click, double) == [1]
    assert reported(click._replace(more=-9), double) == [0]
    held = [Match(end, end - 12, 0, 5, -9) for end in range(20, 200)]
    assert reported(*held, Match(240, 228, 0, 5, -9)) == [0, 0]
