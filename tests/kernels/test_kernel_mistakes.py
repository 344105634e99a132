"""A mistake in a kernel file names its place, and exits 2. descriptions.cpp lists them all."""

from pathlib import Path

import pytest
from kernel_files import scale_file
from support import refusal, run, write


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[64]", "[64]\nlocals = 1", "line 4, locals: there is no such key"),
        ("factor = 2", "factr = 2", "arguments.factr: the kernel scale has no such argument"),
        ("[64]", '["64 / 3"]', "line 3, global: '64 / 3' is 21.33"),
    ],
    ids=["in the reader", "in a worker", "in the launch"],
)
def test_every_command_names_it(old, new, said):
    path = scale_file()
    path.write_text(path.read_text().replace(old, new, 1))
    for command in ("check", "bench", "tune"):
        message = run(command, path, "-q", code=2).stderr.splitlines()[-1]
        assert "'k.toml'" in message
        assert said in message


def test_mistakes_on_the_command_line():
    scale_file(top='global = [64]\nconstraints = ["W < 4"]', tables="[parameters]\nW = [1, 2]")
    write("scale.cl", "")
    Path("empty").mkdir()
    assert "cannot read 'none.toml'" in refusal("check none.toml")
    assert "holds no kernel file" in refusal("check empty")
    assert "name the .toml file" in refusal("bench scale.cl")
    assert "--set: no chosen kernel file has a parameter 'V'" in refusal("check k.toml --set V=1")
    assert "--set: W must be a number" in refusal("check k.toml --set W=x")
    assert "meets these, with those of --set" in refusal("check k.toml --set W=4")
    assert "only for kernel files" in refusal("bench --cold-cache")
    assert "only for kernel files" in refusal("tune --jobs 2")
