"""`tune` on a user's kernel."""

import json
import signal
import subprocess
import time
from pathlib import Path

from kernel_files import (
    CRASHES,
    FAST,
    HANGS,
    MALFORMED,
    MODES,
    SCALE,
    SLOW,
    STRAYS,
    WRONG,
    kernel_file,
    modes_file,
)
from support import ROOT, command, refusal, report, run, write

IMPOSSIBLE = 7
TOP = f'global = 64\nlocal = "MODE == {IMPOSSIBLE} ? 7 : 8"\nconstraints = ["MODE != 8"]'


def statuses(said):
    return {
        value: each["status"] for each in said["candidates"] for value in each["settings"].values()
    }


def test_wrong_crashing_and_impossible_candidates_are_listed_and_passed_over():
    expected = {
        SLOW: "pass",
        WRONG: "fail",
        CRASHES: "crash",
        MALFORMED: "fail",
        STRAYS: "fail",
        FAST: "pass",
        IMPOSSIBLE: "invalid",
    }
    said = report("tune", modes_file([*expected, 8], TOP))
    assert (said["best"], statuses(said)) == ({"MODE": FAST}, expected)
    assert said["workloads"][0]["speed_up"] > 1
    assert all("rejected" in each or each["seconds"] > 0 for each in said["candidates"])
    # The driver has now cached the right one, so a short timeout is safe.
    said = report("tune --timeout 1", modes_file([HANGS, FAST]))
    assert statuses(said) == {HANGS: "timeout", FAST: "pass"}


def test_with_no_right_candidate_it_fails():
    path = modes_file([WRONG, STRAYS])
    assert "no candidate passed" in run("tune --resume journal", path, code=1).stdout
    assert report("tune --resume journal", path, code=1)["best"] is None


def test_candidates_may_change_types_and_are_judged_by_the_first_that_can_be_launched():
    body = "if (i < 64 / vec_step(vector)) y[i] = factor * x[i] + (vec_step(vector) == 2);"
    code = "typedef TYPE vector;" + SCALE.replace("float*", "vector*").replace("BODY", body)
    tables = '[parameters]\nG = [3, 8]\nTYPE = ["float", "float4", "float2"]'
    arguments = "\nfactor = 2\nx.random.size = 64\ny.size = 64"
    said = report("tune", kernel_file(code, arguments, 'global = 64\nlocal = "G"', tables))
    found = {tuple(each["settings"].values()): each["status"] for each in said["candidates"]}
    assert found[3, "float"] == "invalid"
    assert [found[8, name] for name in ("float", "float4", "float2")] == ["pass", "pass", "fail"]
    assert "unoptimised" in said["workloads"][0]["detail"]


def test_a_limited_search_resumes_and_an_edit_starts_it_afresh():
    modes = [WRONG, SLOW, FAST]
    path = modes_file(modes)
    first = report("tune --evaluations 2 --resume journal", path)
    assert len(first["candidates"]) == 2
    whole = report("tune --resume journal", path)
    assert (whole["workloads"][0]["resumed"], len(whole["candidates"])) == (2, 3)
    assert whole["best"] == {"MODE": FAST}
    assert f"Best for kernel/k: --set MODE={FAST}" in run("tune --resume journal", path).stdout
    edited = report(
        "tune --budget 0.001 --resume journal", modes_file(modes, body=MODES + " "), code=1
    )
    assert (edited["workloads"][0]["resumed"], len(edited["candidates"])) == (0, 1)
    assert "not a journal of 'clproof tune" in refusal("tune --resume", write("x", "x"), path)


def test_a_stored_journal_of_version_1_is_read():
    stored = ROOT / "tests/data/stored/kernel-1"
    Path("journal").write_bytes((stored / "tuning.jsonl").read_bytes())
    run("tune --evaluations 1 --resume journal", stored / "scale.toml")
    assert Path("journal").read_bytes().startswith((stored / "tuning.jsonl").read_bytes())


def test_an_interrupted_search_gives_the_best_so_far():
    path = modes_file(range(FAST, 500))
    journal = Path("journal")
    words = command("tune --json --resume", journal, path)
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while (
            not journal.exists() or journal.read_text().count("\n") < 2
        ):  # A heading and a result.
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        said = json.loads(process.communicate()[0])
    assert process.returncode == -signal.SIGTERM
    assert said["interrupted"]
    assert said["best"]["MODE"] >= FAST
