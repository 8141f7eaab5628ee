"""A large vocabulary compares each take with only a few others, and finds what comparing all of them would."""

import tracemalloc

import numpy as np
import pytest

from spotting.motion import shortlist
from spotting.spotters.cdp import relations
from spotting.spotters.hmm import network, spotter
from spotting.spotters.hmm.settings import HmmSettings
from spotting.spotters.hmm.spotter import HmmSpotter
from spotting.spotters.registry import make_spotter
from spotting.vocabulary import Vocabulary
from tests.support.motion import alphabet

MANY = alphabet(120)
STARTS = {
    f"start of {g}": {"1": takes["0"][: len(takes["0"]) * 11 // 20]} for g, takes in [*MANY.gestures.items()][:20]
}
NESTED = Vocabulary({**MANY.gestures, **STARTS})


@pytest.mark.parametrize("method", ["shape", "cdpps"])
def test_the_shortlist_keeps_the_nested_pairs(method, monkeypatch):
    found = set(make_spotter(NESTED, method).legend.parts)
    monkeypatch.setattr(shortlist, "FEW", 1000)
    every = set(make_spotter(NESTED, method).legend.parts)
    planted = {(inner, outer) for inner, outer in every if inner == f"start of {outer}"}
    assert len(planted) > 10
    assert planted <= found
    assert len(found & every) > 0.9 * len(every)


def test_cdpps_plays_each_take_to_a_bounded_number_of_models(monkeypatch):
    sizes, firings = [], relations.firings
    monkeypatch.setattr(relations, "firings", lambda table, f: (sizes.append(len(table.limits)), firings(table, f))[1])
    make_spotter(MANY, "cdpps")
    assert sizes == [shortlist.KEPT] * 120


def test_the_likeliest_states_of_the_threshold_model_give_nearly_the_same_leads_as_all(monkeypatch):
    sizes, own_lead = [], spotter.own_lead
    monkeypatch.setattr(spotter, "own_lead", lambda net, codes: (sizes.append(len(net.moves)), own_lead(net, codes))[1])
    needed = HmmSpotter(MANY, HmmSettings())._needed
    assert max(sizes) < 1000
    monkeypatch.setattr(network, "ALL_STATES_UP_TO", 10**6)
    np.testing.assert_allclose(needed, HmmSpotter(MANY, HmmSettings())._needed, rtol=0.05)
    assert max(sizes) > 2000


def test_finding_them_allocates_only_a_few_copies_of_the_emissions():
    whole = HmmSpotter(MANY, HmmSettings())._network
    tracemalloc.start()
    network.likeliest_states(whole)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 * whole.emissions.nbytes
