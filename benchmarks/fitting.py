"""Fits a perceptron to groups of matches."""

import json
import warnings
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from spotting.spotters.shape.strokes.score import Perceptron

NETWORKS = 4  # whose mean is taken
MISSED = 0.2


class Network(NamedTuple):
    units: int
    penalty: float
    epochs: int


@dataclass
class Examples:
    """Matches in groups: of a right group one match should score high, and of a wrong group none."""

    measures: np.ndarray
    group: np.ndarray
    right: np.ndarray
    weight: np.ndarray

    def only(self, rows):
        return Examples(self.measures[rows], self.group[rows], self.right[rows], self.weight[rows])


def joined(parts):
    offsets = np.cumsum([0] + [part.group.max(initial=0) + 1 for part in parts])
    parts = [replace(part, group=part.group + offset) for part, offset in zip(parts, offsets, strict=False)]
    return Examples(*(np.concatenate(field) for field in zip(*(vars(p).values() for p in parts), strict=True)))


def reported(labels, gestures):
    """The ends of most gestures. Some are left out, so that a gesture is still known after one that was missed."""
    ends = sorted(label.end for label in labels if label.gesture in gestures)
    rng = np.random.default_rng(len(ends))
    return [end for end in ends if rng.random() > MISSED]


def ranks(group, score):
    order = np.lexsort((-score, group))
    result = np.empty(len(group), int)
    result[order] = np.arange(len(group)) - np.searchsorted(group[order], group[order])
    return result


def fit(examples, design, seed=0):
    """Each round fits to the match of each group that the round before liked best: first by two measures."""
    rng = np.random.default_rng(seed)
    mean = examples.measures.mean(axis=0)
    spread = examples.measures.std(axis=0) + 1e-6
    score = rng.normal(0, 0.05, len(examples.group)) - examples.measures[:, :2].sum(axis=1)
    chance = np.full(len(score), 0.1)
    for networks in (1, 1, NETWORKS):
        # Wrong matches that are easy are sampled, and weighted up to make good the rest.
        chance[examples.right] = min(1, 40_000 / len(np.unique(examples.group[examples.right])))
        rank = ranks(examples.group, score)
        chosen = (rank < 1 + examples.right) & (rng.random(len(score)) < chance)
        some = examples.only(chosen)
        weight = some.weight / chance[chosen] / (1 + some.right)
        members = []
        for _ in range(networks):
            model = MLPClassifier(
                (design.units,),
                alpha=design.penalty,
                batch_size=512,
                learning_rate_init=0.004,
                max_iter=design.epochs,
                random_state=rng.integers(2**31),
            )
            with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
                members.append(model.fit((some.measures - mean) / spread, some.right, weight / weight.mean()))
        network = averaged(members, mean, spread)
        score = np.concatenate([network(rows.astype(float)) for rows in np.array_split(examples.measures, 50)])
        chance = np.clip(np.exp(np.minimum(score + 5, 0)), 0.02, 1)
    return network


def averaged(members, mean, spread):
    """One network that takes raw measures, and gives the mean of the members' log odds."""
    hidden = np.hstack([model.coefs_[0] for model in members]).astype(float) / spread[:, None]
    bias = np.hstack([model.intercepts_[0] for model in members]) - mean @ hidden
    output = np.hstack([model.coefs_[1].ravel() for model in members]).astype(float) / len(members)
    return Perceptron(hidden, bias, output, np.mean([model.intercepts_[1] for model in members], dtype=float))


def save(file, measures, perceptrons):
    weights = {name: [np.round(part, 4).tolist() for part in one] for name, one in perceptrons.items()}
    file.write_text(json.dumps({"measures": measures, **weights}, separators=(",", ":")) + "\n")
