"""The help, the version, and the completions that come from the help."""

import re
import subprocess

import pytest
from support import PROGRAM, ROOT, run


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("imp", "implied-vol"),
        ("--ver", "--version"),
        ("mandelbrot --find", "--find-minibrot"),
        ("price --device ''", "cpu gpu all"),
        ("mandelbrot --max-iterations ''", "auto"),
        ("price -o ''", ""),
    ],
)
def test_bash_completes_from_the_help(typed, offered):
    script = f"""source "$0"; COMP_WORDS=(clproof {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
    _clproof "$1"; echo "${{COMPREPLY[@]}}" """
    words = ["bash", "-c", script, ROOT / "completions/clproof.bash", PROGRAM]
    assert subprocess.check_output(words, text=True).split() == offered.split()


OPTIONAL_FLAGS = "--verify --timing --iterations --dump --load --no-cache --no-tuning"


@pytest.mark.parametrize(
    ("name", "used"),
    [
        ("price", OPTIONAL_FLAGS),
        ("implied-vol", OPTIONAL_FLAGS),
        ("mandelbrot", OPTIONAL_FLAGS),
        ("check", "--timing --iterations"),
        ("bench", "--no-cache --no-tuning"),
        ("report", "--no-cache --no-tuning"),
        ("soak", "--no-cache"),
        ("tune", ""),
        ("devices", ""),
    ],
)
def test_a_command_lists_only_the_flags_that_it_uses(name: str, used: str) -> None:
    text = run(name, "-h").stdout
    assert f"Usage: clproof {name}" in text
    assert name != "price" or "European and American" in text
    listed = re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.M)
    assert [flag for flag in listed if flag in OPTIONAL_FLAGS.split()] == used.split()


def test_a_command_has_the_programs_version():
    assert run("-v").stdout == run("price --version").stdout != ""
