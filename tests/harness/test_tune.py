import json
from pathlib import Path

import pytest
from support import DRIVER, EXTENSIONS, faults, refusal, report, run

OWN = {"XDG_CONFIG_HOME": "."}
TUNE = "tune pricing/price --scale 0.001"


def stored_file():
    [path] = Path("clproof/tunings").iterdir()
    return path


def test_a_wrong_candidate_is_rejected_and_the_winner_stored():
    wrong = "sqrt(m.time) * (get_local_size(0) == 256 ? 1 : 1.001)"
    [workload] = report(TUNE, env=OWN | faults(find="sqrt(m.time)", replace=wrong))["workloads"]
    for candidate in workload["candidates"]:
        assert ("rejected" in candidate) == (candidate["settings"]["group_size"] != 256)
    assert len(workload["candidates"]) >= 6
    assert json.loads(stored_file().read_text())["workloads"] == {"pricing/price": workload["best"]}

    stored_file().write_text('{"version": 1, "workloads": {"pricing/price": {"width": 1}}}')
    refuses_scalars = OWN | faults(find="#define WIDTH 1\n", build="refuse")
    run("price -x 9 --no-cache", env=refuses_scalars, code=1)
    run("price -x 9 --no-cache --no-tuning", env=refuses_scalars)
    run("price -x 9 --no-cache", env=refuses_scalars | faults({DRIVER: "newer"}))

    for text, cause in [
        ('{"version": 1, "workloads": {"pricing/price": {"width": 5}}}', "width to 5"),
        ('{"version": 2}', "later clproof"),
        ("{", "damaged"),
    ]:
        stored_file().write_text(text)
        assert cause in refusal("price", env=OWN)


@pytest.mark.parametrize(("how", "cause"), [("crash", "SIGSEGV"), ("hang", "no answer")])
def test_a_candidate_that_breaks_the_compiler_is_passed_over(how, cause):
    env = OWN | faults(find="#define WIDTH 8\n", build=how)
    [workload] = report(TUNE, "--timeout 10 --evaluations 3", env=env)["workloads"]
    rejected = [c for c in workload["candidates"] if "rejected" in c]
    assert [(c["settings"]["width"], cause in c["rejected"]) for c in rejected] == [(8, True)]
    assert workload["best"]["width"] != 8


def test_nothing_is_stored_for_a_device_that_is_wrong():
    assert "Failed" in run(TUNE, env=OWN | faults(launch="drop"), code=1).stdout
    assert list(Path("clproof/tunings").iterdir()) == []


def test_skipping_every_workload_is_no_pass() -> None:
    said = report(TUNE, "--dry-run", env=faults({EXTENSIONS: "none"}), code=3)
    assert ([each["status"] for each in said["workloads"]], said["passed"]) == (["skip"], False)


def test_a_workloads_search_can_be_limited_and_resumed():
    [first] = report(TUNE, "--dry-run --evaluations 2 --resume journal")["workloads"]
    [later] = report(TUNE, "--dry-run --evaluations 3 --resume journal")["workloads"]
    assert (len(first["candidates"]), later["resumed"], len(later["candidates"])) == (2, 2, 3)
