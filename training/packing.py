"""Puts takes and streams into the arrays of fixed shape that the network is compiled for."""

import numpy as np

from training.hands import at_pace, filled, is_seen, last_seen, travel_of
from training.network import ROWS, Takes

BRIDGED = 5  # frames for which a lost hand is taken to be where it was
BY_TRAVEL = 0.6  # the share of a take's rows that is spread by its motion, and not by time


def pack_hands(hands, count):
    """Without NaN, and whether each is seen; for the first `count` hands."""
    each = [hands[:, n] for n in range(count)]
    ages = [np.arange(len(hands)) - last_seen(is_seen(hand)) for hand in each]
    seen = [(age >= 0) & (age <= BRIDGED) & is_seen(hand).any() for age, hand in zip(ages, each, strict=True)]
    return np.stack([filled(hand) for hand in each], axis=1), np.stack(seen, axis=1)


def pack_takes(takes, room, frames, count):
    """`takes` are pairs of a gesture's number and its hands. A take is paired if it has a second hand."""
    packed = Takes(
        hands=np.zeros((room, frames, count, 21, 3), np.float32),
        seen=np.zeros((room, frames, count), bool),
        rows=np.zeros((room, ROWS), int),
        gesture=np.full(room, -1),
        paired=np.zeros(room, bool),
    )
    for n, (gesture, take) in enumerate(takes):
        present = np.flatnonzero(is_seen(take[:, 0]))
        take = take[present[0] : present[-1] + 1]
        take = at_pace(take, frames / len(take)) if len(take) > frames else take
        packed.hands[n, : len(take)], packed.seen[n, : len(take)] = pack_hands(take, count)
        packed.rows[n] = rows_of(take[:, 0])
        packed.gesture[n] = gesture
        packed.paired[n] = count > 1 and is_seen(take[:, 1]).any()
    return packed


def rows_of(hand):
    travel = travel_of(hand)
    progress = (1 - BY_TRAVEL) * np.linspace(0, 1, len(hand)) + BY_TRAVEL * travel / (travel[-1] + 0.5)
    return np.interp(np.linspace(0, progress[-1], ROWS), progress, np.arange(len(hand))).round()
