import subprocess
import sys
import zipfile

from hatch_build import spell_in_ascii


def test_an_editable_install_finds_a_clone_whose_path_is_not_ascii_whatever_the_code_page(tmp_path):
    (clone := tmp_path / "Łódź").mkdir()
    (clone / "found.py").touch()
    with zipfile.ZipFile(wheel := tmp_path / "a.whl", "w") as archive:
        archive.writestr("_handspot.pth", str(clone))
        archive.writestr("handspot.dist-info/RECORD", "_handspot.pth,sha256=old,1\n")
    spell_in_ascii(wheel, str(clone))
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    assert (site / "_handspot.pth").read_bytes().isascii()
    subprocess.run(
        [sys.executable, "-c", "import site; site.addsitedir('site'); import found"], cwd=tmp_path, check=True
    )
