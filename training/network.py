"""The matcher: an encoder of hands, Alon's DP on its vectors, and a verifier of the DP's likeliest matches."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from training.features import FEATURES, PARTNER_FEATURES, describe, lag

WIDTH, VECTOR, CONTEXT = 128, 64, 16
DILATIONS = 1, 2, 4  # with which the encoder looks 0.56 s back
ROWS = 16  # of a take
STEPS = np.array([0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16])  # the frames that may lie between two rows
PREFIX_ROWS = [5, 8, 11]
LOOK_AHEAD = 3  # frames after a match's end
LOOK_BACK = 10, 25, 50  # and before its start
LATELY = 10  # frames within which other takes' matches are compared with it
VERIFIED = 2  # takes in each frame
ROW_UNITS, UNITS, MEASURES = 32, 96, 43
NOWHERE = -9.0


class Takes(NamedTuple):
    """A vocabulary's, padded to one length."""

    hands: np.ndarray  # (takes, frames, hands, 21, 3), without NaN
    seen: np.ndarray  # (takes, frames, hands)
    rows: np.ndarray  # (takes, ROWS): the frame of each
    gesture: np.ndarray  # and -1 for padding
    paired: np.ndarray  # whether the partner counts


class Templates(NamedTuple):
    vectors: np.ndarray  # (takes, ROWS, VECTOR)
    weights: np.ndarray  # (takes, ROWS), which add up to 1
    places: np.ndarray  # (takes, ROWS, 4)
    gaps: np.ndarray  # (takes, ROWS - 1): frames
    gesture: np.ndarray
    view: np.ndarray  # of a stream: 0 is its hand alone, and 1 with its partner


class Matches(NamedTuple):
    """Each array is (frames, VERIFIED), for the matches that end at each frame."""

    take: np.ndarray
    start: np.ndarray
    odds: np.ndarray  # that it is meant
    more: np.ndarray  # that it is only a part of another gesture, which is still under way


def initial(seed):
    rng = np.random.default_rng(seed)
    shapes = {"own": (FEATURES, WIDTH), "partner": (PARTNER_FEATURES, WIDTH), "dense": (WIDTH, WIDTH)}
    shapes |= {f"conv{dilation}": (3 * WIDTH, WIDTH) for dilation in DILATIONS}
    shapes |= {
        "heads": (WIDTH, VECTOR + CONTEXT + 1),
        "difference": (VECTOR + 6, ROW_UNITS),
        "row": (VECTOR, ROW_UNITS),
    }
    shapes |= {"hidden": (2 * ROW_UNITS + 3 * CONTEXT + MEASURES, UNITS), "deeper": (UNITS, UNITS), "odds": (UNITS, 2)}
    weights = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name} bias": np.zeros(shape[1]) for name, shape in shapes.items()}
    weights |= {"pace": np.array(-2.0), "scale": np.array(2.5), "offset": np.array(0.8)}
    return {name: value.astype(np.float32) for name, value in weights.items()}


def layer(weights, name, values):
    return values @ weights[name] + weights[f"{name} bias"]


def normalised(values):
    return values * jax.lax.rsqrt((values**2).mean(axis=-1, keepdims=True) + 1e-5)


def encode(weights, own, partner):
    """For each frame, a unit vector, its context, and how much it matters in a take."""
    hidden = layer(weights, "own", own)
    if partner is not None:
        hidden += partner @ weights["partner"]
    hidden = jax.nn.relu(hidden)
    hidden += jax.nn.relu(layer(weights, "dense", normalised(hidden)))
    for dilation in DILATIONS:
        now = normalised(hidden)
        taps = jnp.concatenate([lag(now, 2 * dilation), lag(now, dilation), now], axis=-1)
        hidden += jax.nn.relu(layer(weights, f"conv{dilation}", taps))
    heads = layer(weights, "heads", normalised(hidden))
    return normalised(heads[:, :VECTOR]) / VECTOR**0.5, heads[:, VECTOR:-1], heads[:, -1]


def templates_of(weights, takes):
    def one(hands, seen, rows, paired):
        own, partner, places = describe(hands, seen)
        vectors, _, matters = encode(weights, own, None if partner is None else partner * paired)
        return vectors[rows], jax.nn.softmax(2 * jnp.tanh(matters[rows] / 2)), places[rows]

    parts = jax.vmap(one)(takes.hands, takes.seen, takes.rows, takes.paired)
    return Templates(*parts, jnp.diff(takes.rows), takes.gesture, takes.paired.astype(int))


def align(weights, templates, cosines):
    """The table, as (ROWS, frames, takes), and the steps back. A path gives each row a frame, in order."""
    unevenness = jnp.log((STEPS[:, None, None] + 1) / (templates.gaps.T + 1)[:, None, None]) ** 2
    penalties = jnp.exp(weights["pace"]) * unevenness / ROWS
    gains = cosines * templates.weights.T[:, None]

    def next_row(below, row):
        gain, penalty = row
        padded = jnp.pad(below, [(STEPS[-1], 0), (0, 0)], constant_values=NOWHERE)
        ways = jnp.stack([padded[STEPS[-1] - step :][: len(below)] for step in STEPS]) - penalty
        best = ways.max(axis=0) + gain
        return best, (best, ways.argmax(axis=0))

    _, (table, ways) = jax.lax.scan(next_row, gains[0], (gains[1:], penalties))
    return jnp.concatenate([gains[:1], table]), jnp.asarray(STEPS)[ways]


def path_of(steps, take, end):
    frames = [end]
    for row in reversed(range(ROWS - 1)):
        frames.append(jnp.maximum(frames[-1] - steps[row, frames[-1], take], 0))
    return jnp.stack(frames[::-1])


def match(weights, templates, hands, seen, favoured=0):
    """Every take's score at each frame of a stream, and the matches of the best. Training adds `favoured` to choose."""
    own, partner, places = describe(hands, seen)
    views = [encode(weights, own, None), *([] if partner is None else [encode(weights, own, partner)])]
    vectors, contexts = (jnp.stack([view[part] for view in views]) for part in (0, 1))
    cosines = jnp.einsum("nrd,vtd->vrtn", templates.vectors, vectors)
    table, steps = align(weights, templates, jnp.where(templates.view == 0, cosines[0], cosines[-1]))
    scores = jnp.where(templates.gesture < 0, NOWHERE, table[-1])
    standing = _standing(templates, jax.lax.stop_gradient(table))
    chosen = jax.lax.top_k(scores + favoured, VERIFIED)[1]
    speeds = jnp.linalg.norm(places - lag(places, 2), axis=-1)
    travel = jnp.minimum(speeds, 2).cumsum()

    def verify(take, end):
        template, path = jax.tree.map(lambda part: part[take], templates), path_of(steps, take, end)
        moments = jnp.stack(
            [jnp.maximum(path[0] - LOOK_BACK[0], 0), path[0], jnp.minimum(end + LOOK_AHEAD, len(own) - 1)]
        )
        inputs = [
            _along_path(weights, template, vectors[template.view, path], places[path], path),
            contexts[template.view, moments].ravel(),
            _geometry(template, places, travel, path, moments[-1]),
            standing[end, take],
            4 * jnp.maximum(scores[end, take, None], 0) - 3,
        ]
        hidden = jax.nn.relu(layer(weights, "hidden", jnp.concatenate(inputs)))
        hidden += jax.nn.relu(layer(weights, "deeper", hidden))
        odds, more = layer(weights, "odds", hidden)
        return Matches(take, path[0], odds + rough_odds(weights, jnp.maximum(scores[end, take], 0)), more)

    return scores, jax.vmap(jax.vmap(verify, (0, None)))(chosen, jnp.arange(len(own)))


def rough_odds(weights, scores):
    return jnp.exp(weights["scale"]) * (scores - weights["offset"])


def _standing(templates, table):
    """How each take's match stands in its vocabulary, as (frames, takes, 10)."""
    gesture = templates.gesture
    same = (gesture[:, None] == gesture) & (gesture >= 0)
    siblings, rivals = same & ~jnp.eye(len(gesture), dtype=bool), ~same & (gesture >= 0)
    count = siblings.sum(axis=1)

    def best(values, among):
        return jnp.where(among, values[..., None, :], 0).max(axis=-1)

    scores = jnp.maximum(table[-1], 0)
    lately = jnp.stack([lag(scores, frames) for frames in range(-LOOK_AHEAD, LATELY)]).max(axis=0)
    shares = templates.weights.cumsum(axis=1).T[PREFIX_ROWS, None]
    prefixes = [lag(prefix, -LOOK_AHEAD) for prefix in table[np.array(PREFIX_ROWS)] / shares]
    alike = jnp.einsum("nrd,mrd,nr->nm", templates.vectors, templates.vectors, templates.weights)
    leads = [scores - other for other in [lately, best(lately, rivals), *(best(prefix, rivals) for prefix in prefixes)]]
    support = (lately @ siblings.T - count * scores) / jnp.maximum(count, 1)
    own_alike, rival_alike = (jnp.where(among, alike, 0).max(axis=1) for among in (siblings, rivals))
    fixed = [(own_alike - 0.7) * (count > 0), rival_alike - 0.7, (count > 0) / 4, (count > 1) / 4]
    return 4 * jax.lax.stop_gradient(jnp.stack(jnp.broadcast_arrays(*leads, support, *fixed), axis=-1))


def _form(places, weights):
    """Of the palm's and the fingertip's paths, without their place and size; and those sizes."""
    centred = (places - weights @ places).reshape(ROWS, 2, 2)
    sizes = jnp.sqrt(weights @ (centred**2).sum(axis=-1) + 0.15**2)
    return (centred / sizes[:, None]).reshape(ROWS, 4), sizes


def _along_path(weights, template, vectors, places, path):
    shares = jax.lax.stop_gradient(template.weights)
    strays = (_form(places, shares)[0] - _form(template.places, shares)[0]) ** 2
    pace = jnp.append(0, jnp.log((jnp.diff(path) + 1) / (template.gaps + 1)))[:, None]
    differences = jnp.hstack([32 * (vectors - template.vectors) ** 2, jnp.log1p(strays), pace, abs(pace)])
    units = jax.nn.relu(layer(weights, "difference", differences) + layer(weights, "row", 4 * template.vectors))
    return jnp.concatenate([template.weights @ units, units.max(axis=0) / 2])


def _geometry(template, places, travel, path, after):
    """How a match's path agrees with its take's, and how it stands out from the motion before and after it."""
    start, end, shares = path[0], path[-1], jax.lax.stop_gradient(template.weights)
    (form, sizes), (taught_form, taught_sizes) = _form(places[path], shares), _form(template.places, shares)
    frames, taught_frames = end - start + 1, template.gaps.sum() + 1
    speed = jnp.log((travel[end] - travel[start]) / frames + 0.03)
    chord = (places[end] - places[start]).reshape(2, 2)
    measures = [
        jnp.log(sizes / taught_sizes),
        abs(jnp.log(sizes / taught_sizes)),
        jnp.log(taught_sizes),
        shares @ (form * taught_form).reshape(ROWS, 2, 2).sum(axis=-1),
        jnp.stack([jnp.log(frames / taught_frames), abs(jnp.log(frames / taught_frames)), jnp.log(taught_frames / 25)]),
        jnp.stack([speed + 2, template.view]),
    ]
    spans = [(jnp.maximum(start - back, 0), start, back) for back in (*LOOK_BACK, 125)] + [(end, after, LOOK_AHEAD)]
    for first, last, length in spans:
        moved = (places[last] - places[first]).reshape(2, 2)
        measures.append(jnp.arcsinh((moved * chord).sum(axis=1) / ((chord**2).sum(axis=1) + 0.3)))
        measures.append(jnp.log((travel[last] - travel[first]) / length + 0.03)[None] - speed)
    measures.append(
        jnp.arcsinh(chord).ravel() * jnp.array([0, 1, 0, 1]) + jnp.arcsinh(abs(chord)).ravel() * jnp.array([1, 0, 1, 0])
    )
    return jnp.concatenate(measures)
