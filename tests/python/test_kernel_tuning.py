"""`tune` on a user's kernel, from the command and from Python."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from kernel_files import RIGHT, SCALE, checked, scale_file
from support import ROOT, command, refusal, report, run, write

import clproof

# Each of SLOW's steps is a chain of dependent operations, so that the order of times is certain.
SLOW = "float z = x[i]; for (int k = 0; k < SLOW; ++k) z = sqrt(z); y[i] = 2 * x[i] + (z > 9);"


def statuses(said, name):
    return {each["settings"][name]: each["status"] for each in said["candidates"]}


def test_wrong_crashing_hanging_and_impossible_candidates_are_listed_and_passed_over():
    body = f"""
    #if MODE == 0
      y[i] = 0;
    #elif MODE == 1
      ((global float*)(size_t)(8 * factor))[i] = 1;
    #elif MODE == 2
      while (((volatile global const float*)x)[i] > 0) {{}}
    #elif MODE == 3
      no such statement
    #elif MODE == 4
      {RIGHT} y[i + 64] = 0;
    #else
      const int SLOW = MODE == 6 ? 1000 : 100000; {SLOW}
    #endif"""
    top = 'global = [64]\nlocal = ["MODE == 7 ? 7 : 8"]\nconstraints = ["MODE != 8"]'
    path = scale_file(body, top=top, tables=f"[parameters]\nMODE = {[5, 0, 1, 2, 3, 4, 6, 7, 8]}")
    said = report("tune --timeout 4", path)
    assert said["best"] == {"MODE": 6}
    assert statuses(said, "MODE") == dict(
        enumerate(["fail", "crash", "timeout", "fail", "fail", "pass", "pass", "invalid"])
    )
    assert said["workloads"][0]["speed_up"] > 1
    assert all("rejected" in each or each["seconds"] > 0 for each in said["candidates"])


def test_with_no_right_candidate_it_fails():
    path = scale_file("y[i] = N;", tables="[parameters]\nN = [1, 2]")
    assert "no candidate passed" in run("tune", path, code=1).stdout
    assert report("tune", path, code=1)["best"] is None


def test_the_reference_passes_over_a_default_that_cannot_be_launched():
    arguments = "\nfactor = 2\nx.random.size = 64\ny.size = 64"
    top = 'global = 64\nlocal = "G"'
    said = report(
        "tune", scale_file(arguments=arguments, top=top, tables="[parameters]\nG = [3, 4]")
    )
    assert statuses(said, "G") == {3: "invalid", 4: "pass"}


def test_candidates_may_change_types_and_are_judged_by_the_first():
    code = "typedef TYPE vector;" + SCALE.replace("float*", "vector*").replace("BODY", RIGHT)
    path = scale_file(top='global = ["64 / WIDTH"]', tables="")
    text = path.read_text().replace(SCALE.replace("BODY", RIGHT), code).split("y = {")[0]
    path.write_text(text + 'y.size = 64\n[parameters]\nTYPE = ["float", "float4"]\nWIDTH = [1, 4]')
    said = report("tune", path)
    found = {tuple(each["settings"].values()): each["status"] for each in said["candidates"]}
    assert found["float", 1] == found["float4", 4] == "pass"
    assert "fail" == found["float", 4] == found["float4", 1]
    assert "unoptimised" in said["workloads"][0]["detail"]


def test_a_limited_search_resumes_and_an_edit_starts_it_afresh():
    tables = "[parameters]\nSLOW = [90000, 30000, 300, 60000]"
    path = scale_file(SLOW, tables=tables)
    first = report("tune --evaluations 2 --resume journal", path)
    assert len(first["candidates"]) == 2
    whole = report("tune --resume journal", path)
    assert (whole["workloads"][0]["resumed"], len(whole["candidates"])) == (2, 4)
    assert whole["best"] == {"SLOW": 300}
    assert "Best for kernel/k: --set SLOW=300" in run("tune --resume journal", path).stdout
    edited = report("tune --budget 0.001 --resume journal", scale_file(SLOW + " ", tables=tables))
    assert (edited["workloads"][0]["resumed"], len(edited["candidates"])) == (0, 1)
    assert "not a journal of 'clproof tune" in refusal("tune --resume", write("x", "x"), path)


def test_a_stored_journal_of_version_1_is_read():
    stored = ROOT / "tests/data/stored/kernel-1"
    Path("journal").write_bytes((stored / "tuning.jsonl").read_bytes())
    run("tune --evaluations 1 --resume journal", stored / "scale.toml")
    assert Path("journal").read_bytes().startswith((stored / "tuning.jsonl").read_bytes())


def test_an_interrupted_search_gives_the_best_so_far():
    path = scale_file(SLOW, tables=f"[parameters]\nSLOW = {list(range(1, 500))}")
    words = command("tune --json --resume journal", path)
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stderr.readline()  # Progress follows a result.
        process.send_signal(signal.SIGTERM)
        said = json.loads(process.communicate()[0])
    assert process.returncode == -signal.SIGTERM
    assert said["interrupted"]
    assert said["best"]["SLOW"] >= 1


def scale_kernel(body=RIGHT, **changes):
    keys = {
        "arguments": {"factor": np.float32(0.1), "x": np.arange(64, dtype=np.float32)},
        "reference": lambda factor, x: {"y": float(factor) * x.astype(float)},
        "ulps": 1,
    }
    return clproof.Kernel(SCALE.replace("BODY", body), "scale", 64, **(keys | changes))


def test_python_checks_times_tunes_and_saves():
    kernel = scale_kernel(RIGHT + "y[i] += BUG;", parameters={"BUG": range(2)}, bytes=None)
    assert kernel.check()
    assert not kernel.check({"BUG": 1})
    assert "should be" in kernel.check({"BUG": 1}).detail
    assert kernel.bench().samples >= 5
    with pytest.raises(clproof.Error, match="should be"):
        kernel.bench({"BUG": 1})
    tuning = kernel.tune()
    assert tuning.best == {"BUG": 0}
    frame = pd.DataFrame(tuning.candidates).set_index("BUG")
    assert frame.status.to_dict() == {0: "pass", 1: "fail"}
    assert frame.seconds[0] == tuning.seconds
    checked(kernel.save("saved"))
    assert clproof.check(Path("saved")).passed


def test_python_takes_lists_series_vectors_and_one_expected_number():
    code = """kernel void add(float2 v, global float* x, global float* y, global int* n) {
      x[0] += v.x * y[0]; x[1] += v.y * y[1]; *n = 7; }"""
    arguments = {
        "v": np.float32([2, 3]),
        "x": [1, 2],
        "y": pd.Series(np.float32([4, 5])),
        "n": {"size": 1},
    }
    kernel = clproof.Kernel(
        code, "add", 1, arguments=arguments, reference=lambda v, x, y: {"x": x + v * y, "n": 7}
    )
    assert kernel.check().passed


def test_python_resumes_inline_source_and_finds_headers_from_the_current_folder():
    Path("inc").mkdir()
    Path("inc/two.h").write_text("#define TWO 2")
    Path("one.h").write_text("#include <two.h>")
    code = '#include "one.h"\nkernel void k(global int* y) { *y = TWO; }'
    keys = {"arguments": {"y": {"expect": [2]}}, "options": "-I inc", "parameters": {"V": [1]}}
    for _ in range(2):
        clproof.Kernel(code, "k", 1, **keys).tune(resume="journal")
        assert len(Path("journal").read_text().splitlines()) == 2


def test_python_survives_a_crash_and_names_mistakes():
    assert scale_kernel("((global float*)8)[i] = 1;").check().status == "crash"
    with pytest.raises(
        ValueError, match=r"^arguments.x.file: .*const float\*, but the array holds double"
    ):
        scale_kernel(arguments={"factor": 2, "x": np.arange(64.0)}).check()
    with pytest.raises(TypeError, match="outputs by name"):
        scale_kernel(reference=lambda x: x)


def test_the_python_example_runs():
    env = os.environ | {"PYTHONWARNINGS": "error"}
    shown = subprocess.check_output([sys.executable, ROOT / "examples/tune_gemm.py"], env=env)
    assert shown.count(b" pass ") == 4
