"""`check` and `bench` on a user's kernel."""

import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from kernel_files import HANGS, SCALE, SCALE_ARGUMENTS, checked, kernel_file, modes_file, scale_file
from support import ROOT, TWO_DEVICES, cases, faults, report, reproduce, run, write

WRONG = SCALE_ARGUMENTS.replace("factor = 2", "factor = 3")
UNJUDGED = "\nfactor = 3\nx = { random = { size = 64 } }\ny = { size = 64 }"


def test_a_stored_file_of_version_1_still_passes():
    assert checked(ROOT / "tests/data/stored/kernel-1/scale.toml") == ""


def test_a_crash_a_hang_and_a_syntax_error_are_results():
    code = """kernel void k(int way, global int* y) { *(way ? (global int*)(size_t)way : y) = 1; }
    kernel void plain(global int* y) { *(global int*)(size_t)(8 + *y) = 1; }"""
    path = kernel_file(code, "\nway = 8\ny.expect = [1]", "global = 1")
    assert "SIGSEGV" in checked(path, status="crash")
    reference = '[reference]\nkernel = "plain"\nglobal = 1'
    path = kernel_file(
        code, "\nway = 0\ny = { values = [0], output = true }", "global = 1", reference
    )
    assert "in the reference, which is the kernel plain" in checked(path, status="crash")
    assert "no answer" in checked(modes_file([HANGS]), "--timeout 0.5", status="timeout")
    detail = checked(scale_file("y[i] = missing;"), status="fail")
    assert re.search(r"k\.toml:7:\d+.*undeclared identifier 'missing'", detail)


def test_with_no_expected_values_it_says_what_it_compared_with():
    path = scale_file(arguments=UNJUDGED)
    assert "an unoptimised build of the same kernel" in run("check", path).stdout
    assert "with the same kernel on " in checked(path, "--reference-device 0:1", env=TWO_DEVICES)
    assert "an unoptimised build" in checked(path, "--reference-device 0:0")
    write("flags", "-cl-opt-disable")
    assert "cannot fail" in run("check --flags flags", path, code=2).stderr


def test_vectors_typedefs_structs_and_local_and_constant_memory():
    code = """typedef float real; typedef uint2 pair; typedef struct { int a; float b; } both;
    kernel void mixed(real k, float3 v, both s, constant pair* p, global const both* t,
                      local real* shared, global float3* y, ulong big) {
      const size_t i = get_global_id(0);
      shared[i] = k + s.b + t[i].a + p[i].y + (big == ULONG_MAX);
      y[i] = v * shared[i];
    }"""
    records = np.array([(10, 0.5), (20, 0.25)], [("a", "i4"), ("b", "f4")])
    np.save("s.npy", records[0])
    np.save("t.npy", records)
    arguments = """
    k = 2
    v = [1, 2, "k + 1"]
    s.file = "s.npy"
    p.values = [[0, 100], [0, 200]]
    t.file = "t.npy"
    shared.size = 2
    y.expect = [[113.5, 227, 340.5], [223.5, 447, 670.5]]
    big = "18446744073709551615"
    """
    checked(kernel_file(code, arguments, top="global = 2\nlocal = 2"))
    wrong = kernel_file(code, arguments.replace("447", "448"), top="global = 2\nlocal = 2")
    # `check` would go on to build it without the optimiser.
    [own] = report("bench", wrong, code=1)["benchmarks"]
    assert (own["status"], own["detail"][:4], "seconds" in own) == ("fail", "y[4]", False)


def test_arrays_mean_the_same_however_numpy_saved_them():
    x = np.arange(1, 65, dtype=np.float32).reshape(2, 4, 8)
    forms = {
        "big-endian": x.astype(">f4"),
        "fortran": np.asfortranarray(x),
        "complex": x.view("c8"),
    }
    for name, saved in forms.items():
        np.save(name, saved)
        arguments = re.sub("values = .*]", f'file = "{name}.npy"', SCALE_ARGUMENTS)
        scale_file(arguments=arguments, name=f"{name}.toml")
    assert [case["status"] for case in cases("-j 1 .").values()] == 3 * ["pass"]


def test_a_folder_with_headers_gives_junit_expectations_and_a_reproducer():
    Path("my tests/deep/inc").mkdir(parents=True)
    write("my tests/pyproject.toml", "[project]")
    write("my tests/._k.toml", b"\0\5")
    write("my tests/deep/twice.h", '#pragma once\n#include "twice.h"\nconstant float two = 2;')
    write("my tests/deep/inc/more.h", "#define SAME(x) (x)")
    headers = '#include "twice.h"\r\n/*\n#include "twice.h"\n*/ #define A\n#include "twice.h"\n'
    source = headers + "#include <more.h>\n" + SCALE.replace("BODY", "y[i] = two * SAME(x[i]);")
    write("my tests/deep/scale.cl", "\ufeff" + source)
    head = 'version = 1\nsource = "scale.cl"\nkernel = "scale"\nglobal = [64]\noptions = "-I inc"'
    write("my tests/deep/a b.toml", f"{head}\n[arguments]{SCALE_ARGUMENTS}")
    scale_file(name="my tests/good.toml")
    folder, env = Path("my tests"), faults(find="two * SAME", replace="3 * SAME")

    flags = "--junit out.xml --write-expectations known.txt --reproducers out"
    found = cases(folder, "half/vload_half2/global", flags, env=env, code=1)
    assert {name: case["status"] for name, case in found.items()} == {
        "kernel/deep/a_b": "fail",
        "kernel/good": "pass",
        "half/vload_half2/global": "pass",
    }
    assert len(ET.parse("out.xml").findall(".//failure")) == 1
    run("check --expect known.txt", folder, env=env)
    assert list(cases(folder, "--exclude */deep/*")) == ["kernel/good"]
    folder.rename("gone")
    assert reproduce(found["kernel/deep/a_b"], env) == 1
    assert reproduce(found["kernel/deep/a_b"]) == 0


def test_a_journal_does_not_vouch_for_a_file_that_has_changed():
    checked(scale_file(), "--resume journal")
    assert "Resuming after 1 case" in run("check k.toml --resume journal").stdout
    checked(scale_file(arguments=WRONG), "--resume journal", status="fail")


def test_a_missing_extension_is_a_skip():
    path = scale_file(top='global = [64]\nextensions = ["cl_khr_fp64", "cl_none"]')
    assert checked(path, status="skip") == "the device lacks cl_none"
    for command in ("bench", "tune"):
        assert "lacks cl_none" in run(command, path, code=3).stdout


def test_bench_gives_rates_a_ceiling_and_a_comparison():
    path = scale_file(top='global = [64]\nbytes = "64 * 8"\nflops = 64')
    write("before.json", run("bench --scale 0.001 --json", path).stdout)
    said = report("bench --scale 0.001 --cold-cache --compare before.json", path)
    *ceilings, own = said["benchmarks"]
    assert [each["name"] for each in ceilings] == ["memory/read", "memory/copy", "arithmetic/fp32"]
    assert own["flops_per_second"] == pytest.approx(64 / own["seconds"])
    assert own["bytes_per_second"] == pytest.approx(512 / own["seconds"])
    assert own["ceiling"] in ("memory", "arithmetic/fp32")
    assert own["change"] in ("faster", "slower", "unclear")


def test_a_driver_that_cannot_give_argument_names_is_told_from_a_kernel_that_does_not_compile():
    env = faults(option="-cl-kernel-arg-info")
    assert "not with -cl-kernel-arg-info" in checked(scale_file(), status="error", env=env)
    [own] = report("bench", scale_file("y[i] = missing;"), code=1, env=env)["benchmarks"]
    assert (own["status"], "CL_BUILD_PROGRAM_FAILURE" in own["detail"]) == ("fail", True)


def test_a_comma_in_a_files_name_does_not_spoil_its_expectation():
    path = scale_file(arguments=WRONG).rename("a,b.toml")
    run("check --write-expectations known.txt", path, code=1)
    assert cases("--expect known.txt", path)["kernel/a_b"]["expected"]
