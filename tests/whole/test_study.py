"""A handful of the kernels of scripts/test-sanitizer."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from support import PROGRAM, ROOT, run, write

# Oclgrind's verdicts.
MUTANTS = {
    "barrier/barriers-2": ["race", "uninitialized"],
    "bound/control-1": ["out-of-bounds"],
    "initialisation/expressions-1": ["uninitialized"],
}
CLEAN = ["barriers-1", "pointers-1", "vectors-1"]


def compare():
    words = [sys.executable, ROOT / "scripts" / "sanitizer_study.py", "compare", "."]
    return subprocess.run(words, capture_output=True, text=True)


def test_generated_kernels_have_no_finding_and_their_mutants_do():
    families = ["expressions", "vectors", "control", "pointers", "barriers"]
    subprocess.run([PROGRAM.with_name("write_study"), "all", "5", "9", "16", *families], check=True)
    for folder, names, code in [("clean", CLEAN, 0), ("mutants", MUTANTS, 1)]:
        for name in names:
            shutil.copytree(Path("all", folder, name), Path(folder, name))
        write(f"{folder}.json", run("check --json -j 1", folder, code=code, sanitize=True).stdout)

    write("oclgrind.json", json.dumps(MUTANTS))
    result = compare()
    assert result.returncode == 0, result.stdout + result.stderr
    assert "3 of 3 clean" in result.stdout
    assert "3 of the 3 mutants" in result.stdout

    write("oclgrind.json", json.dumps(MUTANTS | {"bound/control-1": []}))
    result = compare()
    assert result.returncode == 1
    assert "mutants/bound/control-1" in result.stdout
