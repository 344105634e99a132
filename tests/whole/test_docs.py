"""Runs the manual's examples, and checks its links and flags."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import ON_PATH, PROGRAM, ROOT, pixels

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(language):
    found = [
        pytest.param(code, id=page.stem)
        for page in PAGES
        for code in re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)
    ]
    assert found
    return found


def stdout_of(*words):
    env = os.environ | ON_PATH
    result = subprocess.run(words, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(autouse=True)
def _beside_the_examples(_in_an_empty_folder):
    Path("examples").symlink_to(ROOT / "examples")


@pytest.mark.parametrize("code", blocks("sh"))
def test_commands_succeed(code):
    assert stdout_of("bash", "-ec", code)
    for picture in Path().glob("*.png"):
        for shown in (ROOT / "docs").rglob(picture.name):
            assert np.abs(pixels(picture) - pixels(shown)).mean() < 1


def test_each_picture_is_made_by_one_of_those_commands():
    commands = "".join(block.values[0] for block in blocks("sh"))
    pictures = [path.name for path in (ROOT / "docs").rglob("*.png")]
    assert pictures
    assert [name for name in pictures if f"-o {name}" not in commands] == []


@pytest.mark.parametrize("code", blocks("console"))
def test_sessions_print_what_is_shown(code):
    assert code.startswith("$ ")
    for step in re.split(r"^\$ ", code, flags=re.M)[1:]:
        typed, shown = step.split("\n", 1)
        assert stdout_of("bash", "-c", typed) == shown


@pytest.mark.parametrize("code", blocks("python"))
def test_python_prints_what_its_comments_say(code):
    pytest.importorskip("clproof")
    assert stdout_of(sys.executable, "-c", code).splitlines() == re.findall(r"\)  # (.*)", code)


@pytest.mark.parametrize("code", blocks("cpp"))
def test_cpp_prints_what_its_comments_say(code):
    Path("main.cpp").write_text(code)
    build = PROGRAM.parents[1]
    linking = [f"-L{build}", f"-Wl,-rpath,{build}", "-lclproof", "-lOpenCL"]
    stdout_of(
        "c++",
        "-std=c++20",
        "-Wall",
        "-Wextra",
        "-Werror",
        f"-I{ROOT}/include",
        "main.cpp",
        *linking,
    )
    assert stdout_of("./a.out").splitlines() == re.findall(r"'\\n';  // (.*)", code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub("[`+.,']", "", each.lower().replace(" ", "-")) for each in headings
            ]


def help_of(program, *words):
    return stdout_of(PROGRAM.with_name(program), *words, "--help")


@pytest.mark.parametrize("program", ["clproof", "clproof-fleet"])
def test_every_flag_is_in_the_manual_by_its_long_name(program):
    if not PROGRAM.with_name(program).exists():
        pytest.skip("it is not built")
    named = set(re.findall(r"(?<![\w-])--[\w-]+", "".join(page.read_text() for page in PAGES)))
    commands = re.findall(r"^  ([a-z][a-z-]+) ", help_of(program), re.M)
    if not PROGRAM.with_name("clproof-view").exists():
        commands = [name for name in commands if name != "view"]
    helps = "".join(help_of(program, name) for name in commands)
    flags = set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", helps, re.M))
    assert "--junit" in flags
    assert flags - named == set()
