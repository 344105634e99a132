"""A reproducer fails while its fault is there, passes once it is gone, and is small.

plans.cpp tests how the C programs judge their outputs.
"""

import os
import shutil
from pathlib import Path

import pytest
from kernel_files import kernel_file, scale_file
from planting import if_slow, swap
from support import NAME, SWAPPED, faults, report, reproduce, run


def only_fault(*words, **options):
    [fault] = report("check --reproducers out", *words, code=1, **options)["faults"]
    return fault


@pytest.mark.parametrize(
    ("name", "orders"),
    [
        ("half/vload_half2/global", SWAPPED),
        ("half/vload_half2/global", {"launch": "fail"}),
        ("half/vload_half/global", {"find": "vload_half", "build": "refuse"}),
        ("program/binary/reload", {"binary": "refuse"}),
        ("api/clEnqueueMapBuffer/sub-buffer", {"arguments": "clEnqueueMapBuffer 4 & -2"}),
        ("api/clGetEventProfilingInfo/times", {"clock": "slow"}),
        ("api/clCreateSubBuffer/error/no-size", {"status": "-30"}),
        ("image/write_imagef/RGBA/HALF_FLOAT", swap("in[i])", "-in[i])")),
        ("image/read_imagef/BGRA/UNORM_INT8/repeat/linear", {"arguments": "clCreateSampler 3 ^ 1"}),
        ("workload/pricing/price", swap("sqrt(m.time)", "sqrt(m.time + 1e-14)")),
        *if_slow(
            (
                "half/vstore_half/global/float",
                swap("vstore_half(", "vstore_half(0.0f, 0, out - 9); vstore_half("),
            ),
            ("half/vstore_half_rtp/local/double", swap("_rtp(", "_rtn(")),
            ("api/clCompileProgram/headers", swap("FACTOR 7", "FACTOR 8")),
            ("api/clSetKernelArg/error/no-value", {"status": "0"}),
            ("workload/mandelbrot/float", swap(".steps) + done", ".steps)")),
            ("half/vstorea_half3_rtp/private/float", swap("_rtp(", "_rtn(")),
            ("--exhaustive half/vstore_half4_rtp/*exhaustive", swap("_rtp(", "_rtn(")),
            ("program/fp64/arithmetic", swap("sqrt(b)", "b")),
            ("program/memory/constant", swap("table[last]", "table[last & 15]")),
            ("api/clEnqueueCopyBuffer/past-2-GiB", {"arguments": "clEnqueueCopyBuffer 4 & -2"}),
            (
                "workload/pricing/price",
                swap("write_double(price, value", "write_double(price, -value"),
            ),
            ("workload/pricing/greeks", swap("WRITE(vega, plain", "WRITE(vega, -plain")),
            ("workload/mandelbrot/float", swap(".steps) + done", ".steps) + done + 1")),
            ("workload/mandelbrot/antialias", swap("encoding[level.x]", "9")),
            ("workload/mandelbrot/deep", swap("count += best_length", "count += 1 + best_length")),
        ),
    ],
)
def test_it_fails_with_the_fault_and_passes_without(name, orders):
    env = faults({NAME: 'Evil "*/ \\ %s ??/'}, **orders)
    fault = only_fault(name, env=env)
    assert fault["reproducer_compiled"]
    assert reproduce(fault, env) == 1
    assert reproduce(fault) == 0


def test_one_cause_gets_one_entry_and_one_small_reproducer():
    env = faults(optimised="yes", **SWAPPED)
    said = report(
        "check half/vload_half[24]/global half/vload_half[24]/*/invariant* --reproducers out",
        env=env,
        code=1,
    )
    [fault] = said["faults"]
    failed = [case for case in said["cases"] if case["status"] != "pass"]
    assert fault["cases"] == [case["name"] for case in failed]
    assert len(failed) == 3
    [folder] = Path("out").iterdir()
    assert {case["reproducer"] for case in failed} == {str(folder)}
    assert len((folder / "kernel.cl").read_text().splitlines()) == fault["kernel_lines"] <= 12
    assert "global[] = {1}" in (folder / "reproduce.c").read_text()
    assert fault["cured_by_opt_disable"]


def test_it_is_said_when_opt_disable_is_no_cure():
    output = run("check --verbose half/vload_half2/global", env=faults(**SWAPPED), code=1).stdout
    assert "-cl-opt-disable does not cure it" in output


def test_a_fault_that_needs_its_batch_keeps_just_the_cases_that_it_needs():
    env = faults(also="vloada_half8(", **SWAPPED)
    fault = only_fault("half/vload_half[24]/constant half/vloada_half8/constant", env=env)
    assert Path(fault["reproducer"], "kernel.cl").read_text().count("case ") == 2
    assert (reproduce(fault, env), reproduce(fault)) == (1, 0)


def test_the_compilers_flags_are_in_it():
    Path("flags.txt").write_text("-DSWAP=1")
    env = faults(**SWAPPED | {"replace": f"(SWAP ? {SWAPPED['replace']} : 0.0f)"})
    fault = only_fault("half/vload_half2/global --flags flags.txt", env=env)
    assert "lane" in fault["detail"]
    assert '"-DSWAP=1"' in Path(fault["reproducer"], "reproduce.c").read_text()


def test_without_a_c_compiler_it_says_that_only_the_plan_was_run():
    Path("bin").mkdir()
    Path("bin/ld").symlink_to(shutil.which("ld"))
    env = faults(**SWAPPED) | {"PATH": os.path.abspath("bin")}
    output = run("check half/vload_half2/global --reproducers out", env=env, code=1).stdout
    assert "cc could not compile it here" in output


@pytest.mark.parametrize("body", ["y[i] = x[i];", "y[i] = undeclared;"])
def test_it_is_not_said_of_a_users_own_mistake(body: str) -> None:
    output = run("check", scale_file(body), code=1).stdout
    assert "fail kernel/k" in output
    assert "-cl-opt-disable" not in output


def test_large_arrays_are_files_beside_a_small_program() -> None:
    # Each result is off, but within a tolerance that crosses zero for half of them.
    code = """
    kernel void k(global const float* x, global float* y) {
      y[get_global_id(0)] = x[get_global_id(0)] - 0.4f;
    }"""
    count = 20_000
    values = [index / count for index in range(count)]
    arguments = f"\nx = {{ values = {values} }}\ny = {{ expect = {values}, absolute = 0.5 }}"
    env = faults(find="0.4f", replace=f"(get_global_id(0) == {count - 1} ? 0.6f : 0.4f)")
    fault = only_fault(kernel_file(code, arguments, f"global = [{count}]"), env=env)
    folder = Path(fault["reproducer"])
    assert (folder / "reproduce.c").stat().st_size < 16_000
    assert sum(path.stat().st_size for path in folder.iterdir()) < 12 * 4 * count
    assert (reproduce(fault, env), reproduce(fault)) == (1, 0)
    (folder / "y_after.bin").unlink()
    assert reproduce(fault) == 2


def test_names_that_differ_in_a_dot_get_two_folders() -> None:
    Path("kernels/a").mkdir(parents=True)
    bodies = {"kernels/a/b.toml": "y[i] = 1;", "kernels/a.b.toml": "y[i] = 3;"}
    for name, body in bodies.items():
        scale_file(body, name=name)
    run("check kernels --reproducers out", code=1)
    sources = [path.read_text() for path in Path("out").glob("*/kernel.cl")]
    assert [sum(body in source for source in sources) for body in bodies.values()] == [1, 1]
