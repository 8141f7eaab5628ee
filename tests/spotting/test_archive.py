import io
import json
import re
import struct
import zipfile
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import binary, integers

from spotting import load, spot
from spotting.errors import InputError
from spotting.formats import archive
from spotting.formats.archive import read_archive, write_archive
from spotting.formats.track_csv import format_track
from tests.support.designs import DESIGN, EXPORT, NAMES, plain, zipped
from tests.support.motion import GRAFFITI, HEART, Script, take

TAKE = format_track(take(HEART))


def test_an_export_comes_back_whole_zipped_or_unzipped(tmp_path):
    zipfile.ZipFile(io.BytesIO(EXPORT)).extractall(tmp_path)
    track = Script().draw(GRAFFITI["3"]).away().draw(GRAFFITI["6"]).track
    for copy in [read_archive(io.BytesIO(EXPORT)), load(tmp_path)]:
        assert plain(copy) == plain(DESIGN)
        assert list(spot(copy.spotter(), track)) == list(spot(DESIGN.spotter(), track)) != []


def test_file_names_are_safe_everywhere():
    names = zipfile.ZipFile(io.BytesIO(EXPORT)).namelist()
    folders = [name.split("/")[0] for name in names[2 : 2 + len(NAMES)]]
    assert folders == ["_b_", "___x", "CON_", "_1_1", "ü", "左", "a", "A-2", "_hidden", "vocabulary_json"]
    assert len({name.casefold() for name in names}) == len(names)


def test_mirroring_and_trimming_leave_the_take_where_it_was():
    edited, raw = DESIGN.vocabulary().gestures["edited"]["x"], DESIGN.gestures[-3].takes[0].track.between(0.1, 2)
    np.testing.assert_allclose(np.diff(edited.xy, axis=0), np.diff(raw.xy, axis=0) * [-1, 1], atol=1e-12)
    assert edited.xy.min(axis=0) == pytest.approx(raw.xy.min(axis=0))
    assert set(DESIGN.vocabulary().gestures) == {*NAMES, "edited", "hand"}


MANIFEST = {"version": 1, "gestures": [{"name": "♥ größe", "folder": "heart"}]}


@pytest.mark.parametrize(
    "manifest",
    [
        json.dumps(MANIFEST).encode(),
        json.dumps(MANIFEST, indent="\t", ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(MANIFEST, ensure_ascii=False).encode("utf-16"),
    ],
)
@pytest.mark.parametrize("top", ["", "my takes/"])
def test_a_zip_as_people_make_it(manifest, top):
    files = {f"{top}Vocabulary.JSON": manifest, f"{top}heart/1.CSV": TAKE, f"{top}heart\\2.csv": TAKE}
    [gesture] = read_archive(zipped(files | {"__MACOSX/heart/._1.csv": "", f"{top}.DS_Store": ""})).gestures
    assert (gesture.name, [one.name for one in gesture.takes]) == ("♥ größe", ["1", "2"])


def manifest(**fields):
    return {"vocabulary.json": json.dumps({"version": 1} | fields), "a/1.csv": TAKE, "b/1.csv": TAKE}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"readme.txt": ""}, "no takes"),
        (manifest(version=99, novelty=1), "format 99, from a newer handspot"),
        ({"vocabulary.json": "{"}, "vocabulary.json: not valid JSON"),
        (manifest(setup={"method": "magic"}), "setup.method"),
        (
            manifest(gestures=[{"name": "a", "folder": "a", "takes": [{"name": "9", "file": "9.csv"}]}]),
            "a/9.csv is listed",
        ),
        (manifest(gestures=[{"name": "b", "folder": "a"}]), "'b' is used twice"),
        (manifest(supergestures=[{"inner": "a", "outer": "z"}]), "'z', which isn't a gesture"),
        (manifest(supergestures=[{"inner": "a", "outer": "b"}, {"inner": "b", "outer": "a"}]), "cycle"),
        ({"a/1.csv": TAKE, "a/2.csv": "t,x,y\n0,320,240"}, "a/2.csv: line 2: x is 320"),
        ({"../a/1.csv": TAKE}, "leads out"),
        ({"a/1.mp4": "video"}, "handspot import"),
        ({"a/1.csv": " " * (archive.MAX_TAKE_BYTES + 1)}, "limit for a take"),
    ],
)
def test_a_bad_zip_is_refused_with_its_cause(files, cause):
    with pytest.raises(InputError, match=cause):
        read_archive(zipped(files))


def test_a_bomb_is_refused_before_it_is_unpacked():
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_archive(zipped({"a/1.csv": bytes(archive.MAX_UNPACKED_BYTES + 1)}))


SMALL = replace(DESIGN, gestures=DESIGN.gestures[6:8], pairs={}, negatives=[])
SMALL_EXPORT = write_archive(SMALL)


@given(integers(1, 400) | integers(1, len(SMALL_EXPORT)), binary(max_size=4), integers(0, 4))
def test_a_damaged_zip_is_refused_or_read_right(from_end, damage, removed):
    place = len(SMALL_EXPORT) - from_end
    try:
        design = read_archive(io.BytesIO(SMALL_EXPORT[:place] + damage + SMALL_EXPORT[place + removed :]))
    except InputError:
        return
    assert plain(design) == plain(SMALL)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n\n" + text).replace("\n", "\r\n").replace("  ", "\t").encode(),
        lambda text: re.sub(r'"\w+":', lambda field: field[0].title(), text).replace('"cdpps"', '" CDPPS"').encode(),
        lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
    ],
    ids=["BOM", "UTF-16", "CRLF and tabs", "letter case", "order and escapes"],
)
def test_vocabulary_json_may_be_saved_as_editors_do(tmp_path, saved):
    zipfile.ZipFile(io.BytesIO(EXPORT)).extractall(tmp_path)
    file = tmp_path / "vocabulary.json"
    file.write_bytes(saved(file.read_text(encoding="utf-8")))
    assert plain(load(tmp_path)) == plain(DESIGN)


def test_a_field_that_is_given_twice_is_named():
    with pytest.raises(InputError, match="'setup' is given twice"):
        read_archive(zipped({"vocabulary.json": '{"version": 1, "setup": {}, "Setup": {}}'}))


def test_a_zip_from_a_mac_keeps_its_accents():
    """Its names are decomposed UTF-8, without the flag for UTF-8."""
    content = zipped({"zuruXXck/1.csv": TAKE}).read().replace(b"XXck", "\u0308ck".encode())
    assert [gesture.name for gesture in read_archive(io.BytesIO(content)).gestures] == ["zurück"]


def in_code_page(extra=b""):
    """As Windows' own zip writes a Russian name."""
    buffer, info = io.BytesIO(), zipfile.ZipInfo("XXXX/1.csv")
    info.extra = extra
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr(info, TAKE)
    return io.BytesIO(buffer.getvalue().replace(b"XXXX", "круг".encode("cp866")))


def test_names_in_a_code_page_are_refused_unless_the_zip_has_them_in_unicode_too():
    with pytest.raises(InputError, match="file names can't be read"):
        read_archive(in_code_page())
    name = "круг/1.csv"
    field = struct.pack("<HHBI", 0x7075, 5 + len(name.encode()), 1, zlib.crc32(name.encode("cp866"))) + name.encode()
    assert read_archive(in_code_page(field)).gestures[0].name == "круг"
