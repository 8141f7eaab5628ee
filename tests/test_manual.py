"""The manual's examples work, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest

from spotting.formats.manifest import parse_manifest
from tests.support.harness import HANDSPOT, save_folder, save_track
from tests.support.motion import HEART, Script, taught
from tests.support.needs import ROOT


def examples(page, language):
    return re.findall(f"(?s)```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"))


def output(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


FIVE_LINES, OWN_DATA, OWN_METHOD = examples("python.md", "python")


@pytest.fixture
def folder(tmp_path):
    save_folder(tmp_path / "takes", taught({"heart": HEART}))
    save_track(tmp_path / "session.csv", Script().draw(HEART).track)
    return tmp_path


def test_five_lines_take_a_folder_of_takes_to_events(folder):
    assert len(FIVE_LINES.splitlines()) == 5
    assert output(folder, sys.executable, "-c", FIVE_LINES).split()[::3] == ["heart"]


def test_arrays_are_evaluated(folder):
    assert output(folder, sys.executable, "-c", OWN_DATA).split() == ["1.0", "1.0"]


def test_a_method_of_ones_own_runs_in_python_and_beside_ours(folder):
    (folder / "nearest.py").write_text(OWN_METHOD)
    assert float(output(folder, sys.executable, "nearest.py")) > 0.5
    (folder / "session.labels.csv").write_text("gesture,start,end\nheart,1,3\n")
    arguments = shlex.split(examples("python.md", "sh")[0])[1:]
    assert output(folder, *HANDSPOT, *arguments).split()[:2] == ["nearest:Nearest", "cdpps"]


def test_the_example_of_vocabulary_json_is_valid():
    [example] = examples("files.md", "json")
    assert [gesture.name for gesture in parse_manifest(example.encode()).gestures] == ["<b>", "8"]


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings(page):
    for file, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (target := page.parent / (file or page.name)).exists()
        if heading:
            assert re.search(f"(?im)^#+ {heading.replace('-', ' ')}$", target.read_text(encoding="utf-8"))
