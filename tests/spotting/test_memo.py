import numpy as np

from spotting import memo
from spotting.vocabulary.kinds import read_gesture
from tests.support.motion import HEART, take


def test_a_result_is_worked_out_once_for_equal_contents_and_each_caller_gets_its_own():
    calls = []

    @memo.memoized
    def doubled(values):
        calls.append(values)
        return 2 * values

    doubled(np.arange(3))[:] = 9
    assert doubled(np.arange(3)).tolist() == [0, 2, 4]
    assert doubled(np.arange(1, 4)).tolist() == [2, 4, 6]
    assert len(calls) == 2


def test_changing_a_take_in_place_changes_neither_what_is_remembered_nor_goes_unnoticed():
    changed = take(HEART)
    read_gesture({"1": changed})
    changed.xy[:] += 1
    for track in (changed, take(HEART)):
        np.testing.assert_array_equal(read_gesture({"1": track}).takes["1"].track.xy, track.xy)


def test_a_result_that_is_too_large_to_keep_is_still_returned():
    assert len(memo.memoized(bytes)(memo.MAX_BYTES)) == memo.MAX_BYTES
