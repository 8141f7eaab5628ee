"""The manual's examples work, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest

from spotting.formats.manifest import parse_manifest
from tests.support.harness import save_folder, save_track
from tests.support.motion import HEART, Script, taught
from tests.support.needs import ROOT


def example(page, language):
    return (ROOT / "docs" / page).read_text(encoding="utf-8").split(f"```{language}\n")[1].split("```")[0]


def test_five_lines_take_a_folder_of_takes_to_events(tmp_path):
    save_folder(tmp_path / "takes", taught({"heart": HEART}))
    save_track(tmp_path / "session.csv", Script().draw(HEART).track)
    script = example("python.md", "python")
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (len(script.splitlines()), run.stdout.split()[::3]) == (5, ["heart"])


def test_the_example_of_vocabulary_json_is_valid():
    assert [gesture.name for gesture in parse_manifest(example("files.md", "json").encode()).gestures] == ["<b>", "8"]


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings(page):
    for file, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (target := page.parent / (file or page.name)).exists()
        if heading:
            assert re.search(f"(?im)^#+ {heading.replace('-', ' ')}$", target.read_text(encoding="utf-8"))
