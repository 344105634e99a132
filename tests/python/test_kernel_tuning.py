"""`tune` on a user's kernel."""

import json
import signal
import subprocess
from pathlib import Path

from kernel_files import RIGHT, SCALE, scale_file
from support import ROOT, command, refusal, report, run, write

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
