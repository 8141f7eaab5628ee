import importlib.util

import pytest

from tests.support.needs import need


@pytest.fixture(autouse=True)
def _jax(tmp_path_factory):
    need(importlib.util.find_spec("jax"), "JAX, from the dependency group train")
    import jax

    jax.config.update("jax_compilation_cache_dir", str(tmp_path_factory.getbasetemp() / "jax"))
