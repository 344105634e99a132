import sys

import pytest

pytest.register_assert_rewrite("bad_cards", "marked_kernels", "support")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _without_the_sanitizer(monkeypatch):
    """As for `support.command`, a test of the package must ask for it."""
    if clproof := sys.modules.get("clproof"):
        for call in (clproof.check, clproof.Kernel.check, clproof.Kernel.tune):
            monkeypatch.setitem(call.__kwdefaults__, "sanitize", False)
