import json
import resource

import pytest
from support import EXTENSIONS, UNIFIED_MEMORY, faults, refusal, report, run, write

SMALL = "--scale 0.002"


def measured(*words, **options):
    return {
        entry["name"]: entry for entry in report("bench", SMALL, *words, **options)["benchmarks"]
    }


def test_every_benchmark_runs_and_each_workload_has_a_share():
    found = measured(env=faults({UNIFIED_MEMORY: 0}))
    assert list(found) == run("bench --list").stdout.split()
    for entry in found.values():
        assert entry["status"] == "pass"
        assert entry["samples"] >= 5
    inside = found["mandelbrot/inside/double"]
    assert inside["share"] == pytest.approx(
        4 * inside["per_second"] / found[inside["ceiling"]]["per_second"]
    )
    assert inside["per_second"] * inside["seconds"] == pytest.approx(45 * 45 * 1024)


def test_what_a_device_cannot_run_is_skipped():
    found = measured("arithmetic/fp64 link/to-device", env=faults({EXTENSIONS: "none"}), code=3)
    assert [entry["status"] for entry in found.values()] == ["skip", "skip"]


def test_ceilings_alone_do_not_pass_a_skipped_workload() -> None:
    env = faults({EXTENSIONS: "none"})
    said = report("bench pricing/price", SMALL, env=env, code=3)
    assert {entry["status"] for entry in said["benchmarks"]} == {"pass", "skip"}
    assert not said["passed"]


def test_a_device_that_does_nothing_gets_no_rate():
    found = measured(
        "half/* launch/* memory/* arithmetic/fp32 pricing/price", env=faults(launch="drop"), code=1
    )
    assert {entry["status"] for entry in found.values()} == {"fail"}
    assert not any("per_second" in entry for entry in found.values())


def test_a_benchmark_that_crashes_leaves_the_rest():
    env = faults(find="kernel void chains", build="crash")
    found = measured("arithmetic/fp32 launch/* --no-cache", env=env, code=1)
    assert [entry["status"] for entry in found.values()] == ["crash", "pass"]
    assert "SIGSEGV" in found["arithmetic/fp32"]["detail"]


def test_compare():
    old = report("bench launch/*", SMALL)
    old["benchmarks"][0]["per_second"] *= 1e-6
    old["benchmarks"][0]["spread"] = 0
    [now] = measured("launch/* --compare", write("old.json", json.dumps(old))).values()
    assert now["change"] == "faster"


def test_compare_refuses_another_kind_of_file():
    assert "bench --json" in refusal(
        "bench --compare", write("old.json", run("devices --json").stdout)
    )


def test_compare_refuses_a_run_with_nothing_in_common() -> None:
    old = write("old.json", run("bench launch/* --json", SMALL).stdout)
    assert "measured none" in refusal("bench arithmetic/fp32", SMALL, "--compare", old)


def test_a_refusal_under_a_limit_on_address_space_is_not_blamed_on_the_device() -> None:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 40, 1 << 40))

    # The layer turns a bad offset into CL_OUT_OF_HOST_MEMORY.
    env = faults(arguments="clEnqueueReadBuffer 3 = 1099511627776", status="-6")
    words = ["bench launch/*", SMALL]
    assert "CL_OUT_OF_HOST_MEMORY" in run(*words, env=env, code=1).stdout
    assert "ulimit -v" in run(*words, env=env, preexec_fn=limit, code=2).stderr
