import shutil
import subprocess
import sys

from spotting import kernels

FILES = {
    "one/constants.py": "STEP = 1",
    "one/inner.py": "from spotting.one.constants import STEP\n@kernel\ndef inner(): return STEP + 10",
    "other/outer.py": "from spotting.one.inner import inner\n@kernel\ndef outer(): return inner()",
}
RUN = "from spotting.other.outer import outer; print(outer(), bool(outer.stats.cache_hits))"


def test_a_kernel_is_compiled_anew_when_anything_that_it_imports_changes(tmp_path):
    def run(file=None, old="", new=""):
        if file:
            (package / file).write_text((package / file).read_text().replace(old, new))
        return subprocess.check_output([sys.executable, "-B", "-c", RUN], cwd=tmp_path, text=True).strip()

    package = tmp_path / "spotting"
    for name, source in (FILES | {"__init__.py": ""}).items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text("from spotting.kernels import kernel\n" * ("@kernel" in source) + source)
    shutil.copy(kernels.__file__, package)
    assert [run(), run()] == ["11 False", "11 True"]
    assert run("one/inner.py", "10", "20") == "21 False"
    assert run("one/constants.py", "1", "2") == "22 False"
