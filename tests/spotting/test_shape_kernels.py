import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import integers

from spotting.motion.align import BAND, warp
from spotting.motion.outline import POINTS, outline
from spotting.motion.steps import STEP_FIELDS, places, steps_of
from spotting.spotters.shape.strokes import propose, search, stretch
from spotting.spotters.shape.strokes.finder import WEIGHTS, fitted
from spotting.spotters.shape.strokes.measure import MEASURES
from spotting.spotters.shape.strokes.score import read_weights
from spotting.spotters.shape.strokes.templates import WHOLE, make_templates
from spotting.spotters.shape.strokes.timing import STEP
from tests.support import naive
from tests.support.motion import HEART, ZIGZAG, Script, seeds, taught


def wandering_directions(rng, count):
    angles = rng.normal(0, 0.5, count).cumsum()
    return np.column_stack([np.cos(angles), np.sin(angles)])


def random_outline(rng):
    return naive.outline(wandering_directions(rng, 50).cumsum(axis=0), POINTS)[0]


@given(seeds)
def test_the_proposal_equals_a_whole_table(rng):
    models = np.array([wandering_directions(rng, 12) for _ in range(3)])
    steps = wandering_directions(rng, 40)
    tables = [naive.direction_table(model, steps, propose.SLACK, propose.MEAN_COST) for model in models]
    cost, length = propose.empty_column(12, 3)
    for j, step in enumerate(steps):
        propose.advance(np.ascontiguousarray(models.transpose(1, 2, 0), np.float32), step, cost, length)
        expected = [[table.get((i, j), (np.inf,))[0] for i in range(12)] for table in tables]
        np.testing.assert_allclose(cost.T, expected, atol=1e-4)
    rows = np.array([2, 11])
    alive = [sorted(np.flatnonzero(cost[row] < np.inf), key=(cost[row] / length[row]).item) for row in rows]
    proposed = set(zip(*propose.proposals(cost, length, rows, 2), strict=True))
    assert proposed == {(take, part) for part, takes in enumerate(alive) for take in takes[:2]}


@given(seeds)
def test_warping_equals_its_twin(rng):
    a, b = random_outline(rng), random_outline(rng)
    assert warp(a, b, BAND)[-1, -1] == pytest.approx(naive.banded_dtw(a, b, BAND))


@given(seeds)
def test_the_stretch_is_the_ridge_solution(rng):
    a, b = random_outline(rng), random_outline(rng)
    partner = stretch.partners(warp(a, b, BAND))
    assert (np.diff(partner) >= 0).all()
    expected = naive.stretched(a, b[partner], stretch.STIFFNESS)
    np.testing.assert_allclose(stretch.stretched(a, b, partner)[0], expected, atol=1e-9)


@given(seeds, integers(2, 300))
def test_an_outline_equals_its_twin(rng, count):
    steps, points = rng.random(4 * count).view(STEP_FIELDS), np.empty((POINTS, 2))
    expected, radius = naive.outline(places(steps), POINTS)
    assert outline(steps, points) == pytest.approx(radius)
    np.testing.assert_allclose(points, expected, atol=1e-7)


@given(seeds)
def test_the_network_equals_its_twin(rng):
    network = fitted()["whole"]
    measures = rng.normal(size=(rng.integers(5), len(network.hidden)))
    units = np.maximum(measures @ network.hidden + network.hidden_bias, 0)
    np.testing.assert_allclose(network(measures), units @ network.output + network.output_bias)


def test_weights_that_were_fitted_to_other_measures_are_refused(tmp_path):
    weights = json.loads(WEIGHTS.read_text())
    weights["measures"][:2] = reversed(weights["measures"][:2])
    (tmp_path / "weights.json").write_text(json.dumps(weights))
    with pytest.raises(RuntimeError, match="fitted to other measures"):
        read_weights(tmp_path / "weights.json", MEASURES)


def test_the_search_finds_the_start_behind_an_approach():
    templates = make_templates(taught({"heart": HEART, "zigzag": ZIGZAG}))
    steps = steps_of(Script().rest(0.2, (0.1, 0.1)).draw(ZIGZAG, before=0).track, STEP)
    found, ranks = search.search(steps, templates, np.arange(2), np.full(2, WHOLE))
    lengths = [length for take, part, length in found[ranks < np.inf] if (take, part) == (1, WHOLE)]
    assert lengths == pytest.approx([templates.steps[1, WHOLE]] * 3, rel=0.12)
    assert search.best_of(found, ranks, np.ones(4, int)).tolist() == [found.flat[ranks.argmin()].tolist()]
