"""What was written for a release, or stored by it, works with this tree.

scripts/test-promises builds the release, and names its folder in CLPROOF_RELEASE.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import PROGRAM, ROOT, cases, command, faults, pixels, report, run, scene_of, write

if "CLPROOF_RELEASE" not in os.environ:
    pytest.skip("scripts/test-promises runs these", allow_module_level=True)
OLD = Path(os.environ["CLPROOF_RELEASE"])
OLD_BUILD = OLD / "build/release"
BUILD = PROGRAM.parents[1]


def output(*words, code=0, env=None):
    result = subprocess.run(words, capture_output=True, text=True, env=os.environ | (env or {}))
    assert result.returncode == code, result.stdout[-3000:] + result.stderr
    return result.stdout


def old(*words, **options):
    return output(OLD_BUILD / "bin/clproof", *command(*words)[1:], **options)


def known_failures():
    """The release knew its faults only on PoCL 3.1, and later versions have them too."""
    return (OLD / "examples/known-failures.txt").read_text().replace("[PoCL 3.1]", "[PoCL]")


def compiled(source, headers, build):
    linking = [f"-L{build}", f"-Wl,-rpath,{build}", "-lclproof", "-lOpenCL"]
    output("c++", "-std=c++20", f"-I{headers}/include", source, *linking)
    return "./a.out"


def test_its_example_compiles_and_runs():
    assert "Passed" in output(compiled(OLD / "examples/own_kernel.cpp", ROOT, BUILD))


def test_the_programs_of_its_manual_and_its_tests_of_python_pass():
    shutil.copytree(OLD, "old", ignore=shutil.ignore_patterns("build", "include"))
    Path("old/include").symlink_to(ROOT / "include")
    write("old/examples/known-failures.txt", known_failures())
    tests = [f"old/tests/command/test_{topic}.py" for topic in ("docs", "python")]
    chosen = "not every_flag"  # Its manual cannot name later flags.
    env = {"CLPROOF_BIN": str(PROGRAM.parent)}
    assert " passed" in output(sys.executable, "-m", "pytest", "-q", "-k", chosen, *tests, env=env)


def test_every_command_and_flag_is_still_there():
    def flags(text):
        return set(",".join(re.findall(r"^  (-\S+)", text, re.M)).split(","))

    names = re.findall(r"^  ([a-z][a-z-]+) ", old("--help"), re.M)
    assert len(names) >= 9
    # A command that ignored or refused one of these no longer lists it.
    shared = "-e --verify -t --timing -i --iterations --dump --load --no-cache --no-tuning"
    for name in names:
        kept = flags(old(name, "--help"))
        if name in ("check", "bench", "tune", "report"):
            kept -= set(shared.split())
        assert {"--help"} < kept <= flags(run(name, "--help").stdout)


def test_every_python_name_and_parameter_is_still_there():
    listing = """
import clproof, inspect, json
def parameters(value):
    return list(inspect.signature(value).parameters) if inspect.isfunction(value) else []
print(json.dumps({name: parameters(getattr(clproof, name)) for name in clproof.__all__}))
"""
    then = json.loads(
        output(sys.executable, "-c", listing, env={"PYTHONPATH": str(OLD_BUILD / "python")})
    )
    now = json.loads(output(sys.executable, "-c", listing))
    assert "price" in then
    for name, parameters in then.items():
        assert [each for each in now[name] if each in parameters] == parameters


def test_the_soname_has_changed_exactly_if_old_binaries_would_break():
    def soname(build):
        return re.search(r"SONAME +(\S+)", output("objdump", "-p", build / "libclproof.so"))[1]

    headers = "".join(path.read_text() for path in (OLD / "include/clproof").iterdir())
    structs = re.findall(
        r"^struct (?:CLPROOF_API )?(\w+) \{", re.sub(r"template .*\n", "_", headers), re.M
    )
    assert "Scene" in structs
    sizes = "".join(f' << sizeof(clproof::{name}) << " "' for name in structs)
    source = write(
        "sizes.cpp",
        f"#include <clproof/clproof.hpp>\n#include <iostream>\nint main() {{ std::cout{sizes}; }}",
    )
    same_layout = output(compiled(source, OLD, OLD_BUILD)) == output(compiled(source, ROOT, BUILD))
    assert (soname(OLD_BUILD) == soname(BUILD)) == same_layout


VIEWS = [
    "-W 60 -H 40",
    "-x -0.76 -y 0.12 -xs 0.11 -W 60 -H 40 --double --palette ocean --antialias 2 --rotate 30",
    "-y 1 -xs 1e-400 -W 30 -H 20 --max-iterations 3000 --rotate -70 --stretch 2 --stretch-angle 20",
]


@pytest.mark.parametrize("view", VIEWS)
def test_its_pictures_open_as_they_were(view):
    old("mandelbrot", view, "-o old.png")
    run("mandelbrot old.png -o new.png")
    assert scene_of("old.png").items() <= scene_of("new.png").items()
    assert np.abs(pixels("new.png") - pixels("old.png")).max() <= 2


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("name", ["saved.kfr", "saved.f3.toml"])
def test_its_locations_open_as_the_view_that_was_saved(view, name):
    old("mandelbrot", view.replace("--antialias 2", ""), "--counts old.npy --save-location", name)
    # A .kfr holds no picture size, and neither format holds a precision.
    run("mandelbrot", name, "--counts new.npy", *re.findall(r"-[WH] \d+|--double", view))
    assert (np.load("new.npy") == np.load("old.npy")).mean() > 0.99


def test_its_benchmark_report_is_compared():
    write("old.json", old("bench launch/* --json"))
    [entry] = report("bench launch/* --compare old.json")["benchmarks"]
    assert entry["ratio"] > 0


def test_its_expectations_excuse_the_same_failure():
    name, env = "half/vload_half/global", faults(launch="drop")
    known = write("known.txt", known_failures() + name)
    old("check", name, "--expect", known, env=env)
    assert cases(name, "--expect", known, env=env)[name]["expected"]


def test_its_tuning_is_used(monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    old("tune pricing/price --scale 0.0001")
    [path] = Path("clproof/tunings").iterdir()
    tuning = json.loads(path.read_text())
    tuning["workloads"]["pricing/price"] = {"width": 2}
    path.write_text(json.dumps(tuning))
    run("price -x 99 -e")
    run("price -x 99 --no-cache", env=faults(find="#define WIDTH 2\n", build="refuse"), code=1)
