"""The pages' logic that needs no browser. Its tests are in tests/pages, for Node's own runner."""

import subprocess

from tests.support.needs import ROOT, program


def test_the_pages_logic():
    files = sorted((ROOT / "tests/pages").glob("*.test.js"))
    assert files
    subprocess.run([program("node"), "--test", *files], check=True, timeout=120)
