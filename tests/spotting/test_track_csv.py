import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import binary, integers, sampled_from

from spotting.errors import InputError
from spotting.formats.track_csv import format_track, parse_track
from spotting.track import Sample, Track, rounded
from tests.support.hands import GRAB, performed

CLEAN = "t,x,y\n0.0,0.5,0.25\n0.04,,\n0.08,-0.125,1.0\n"
ROWS = [[0, 0.5, 0.25, np.nan, 0], [0.04, np.nan, np.nan, np.nan, 0], [0.08, -0.125, 1, np.nan, 0]]

SAVED = {
    "clean": CLEAN.encode(),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "quoted decimal commas": b't,x,y\n"0,0","0,5","0,25"\n"0,04",,\n"0,08","-0,125",1\n',
    "tabs": CLEAN.replace(",", "\t").encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "header case and spaces": CLEAN.replace("t,x,y", " T , X,Y ").encode(),
    "column order and an extra": b"y,note,t,x\n0.25,a,0,0.5\n,,0.04,\n1,c,0.08,-0.125\n",
    "NaN": CLEAN.replace(",,", ",NaN,nan").encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n").encode(),
    "a title": ("Größe, Versuch 3\n\n" + CLEAN).encode("cp1252"),
    "trailing separators": CLEAN.replace("\n", ",\n").encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    np.testing.assert_array_equal(parse_track(data).rows, ROWS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("0,0.5,0.5\n", "no header"),
        ("t,x,y\n", "no samples"),
        ("t,x,x,y\n0,1,1,1\n", "two columns named 'x'"),
        ("t,x,y\n0,320,240\n", "line 2: x is 320, like pixels"),
        ("t,x,y\n0,.1,.1\n33,.1,.1\n67,.1,.1\n", "milliseconds"),
        ("t,x,y\n1,.1,.1\n0,.1,.1\n", "line 3: t goes back"),
        ("t,x,y\n0,left,.1\n", "line 2: x is 'left'"),
        ("t,x,y\n0,inf,.1\n", "not a number"),
        ("t,x,y\n0,.1,\n", "only one of x and y"),
        ("t,x,y\n,.1,.1\n", "t is blank"),
        ("t,x,y\n0,0,0,5,0,25\n", "more cells"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_track(text.encode())


def test_size_and_hand_survive_a_round_trip():
    track = Track.of(map(rounded, [Sample(1 / 30, 1 / 3, 0.2, 0.11, 2), Sample(0.1, hand=2), Sample(0.2, 1, 1)]))
    np.testing.assert_array_equal(parse_track(format_track(track).encode()).rows, track.rows)


@given(sampled_from(list(SAVED.values())), integers(0, 50), binary(max_size=6))
def test_damage_gives_an_ordered_track_or_a_message(data, place, damage):
    try:
        track = parse_track(data[:place] + damage + data[place + 2 :])
    except InputError as error:
        message = str(error)
    else:
        assert (np.diff(track.t) >= 0).all()
        return
    assert len(message.splitlines()) == 1


@pytest.mark.parametrize("saved", [str, str.upper, lambda text: text.replace(",", ";").replace(".", ",")])
def test_landmarks_are_written_and_read_back(saved):
    track = Track.of([*map(rounded, performed(GRAB)), Sample(1.0), Sample(1.1, 0.5, 0.5)])
    read = parse_track(saved(format_track(track)).encode())
    np.testing.assert_array_equal(read.landmarks, track.landmarks)
    assert read.has_landmarks[-3:].tolist() == [True, False, False]


def test_some_of_the_landmarks_columns_are_not_enough():
    with pytest.raises(InputError, match="z0"):
        parse_track(b"t,x,y,x0,y0\n0,.1,.1,.1,.1\n")
