"""`check` and `bench` on a user's kernel."""

import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from kernel_files import SCALE, SCALE_ARGUMENTS, checked, kernel_file, scale_file
from support import ROOT, TWO_DEVICES, cases, faults, report, reproduce, run, write

WRONG = SCALE_ARGUMENTS.replace("factor = 2", "factor = 3")
UNJUDGED = "\nfactor = 3\nx = { random = { size = 64 } }\ny = { size = 64 }"


def test_the_examples_pass():
    assert set(cases(ROOT / "examples/kernels")) == {"kernel/gemm", "kernel/sum"}


def test_a_stored_file_of_version_1_still_passes():
    assert checked(ROOT / "tests/data/stored/kernel-1/scale.toml") == ""


def test_a_crash_a_hang_and_a_syntax_error_are_results():
    code = """kernel void k(int way, global int* y) {
      if (way == 8) *(global int*)(size_t)way = 1;
      while (way == 1 && *(volatile global int*)y == 0) {}
      *y = 1; }
    kernel void plain(global int* y) { *(global int*)(size_t)(8 + *y) = 1; }"""

    def path(way, y="expect = [1]", tables=""):
        return kernel_file(
            code, f"\nway = {way}\ny = {{ values = [0], {y} }}", "global = 1", tables
        )

    assert "SIGSEGV" in checked(path(8), status="crash")
    assert "no answer" in checked(path(1), "--timeout 0.5", status="timeout")
    crash = path(0, "output = true", '[reference]\nkernel = "plain"\nglobal = 1')
    assert "in the reference, which is the kernel plain" in checked(crash, status="crash")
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
    assert checked(wrong, status="fail").startswith("y[4]")


@pytest.mark.parametrize(
    "saved",
    [lambda x: x.astype(">f4"), np.asfortranarray, lambda x: x.view(np.complex64)],
    ids=["big-endian", "fortran", "complex"],
)
def test_arrays_mean_the_same_however_numpy_saved_them(saved):
    np.save("x.npy", saved(np.arange(1, 65, dtype=np.float32).reshape(2, 4, 8)))
    checked(scale_file(arguments=re.sub("values = .*]", 'file = "x.npy"', SCALE_ARGUMENTS)))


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
    found = cases(folder, "program/struct/*", flags, env=env, code=1)
    assert {name: case["status"] for name, case in found.items()} == {
        "kernel/deep/a_b": "fail",
        "kernel/good": "pass",
        "program/struct/nested-loops": "pass",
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
    assert "while building" in checked(scale_file("no such code"), status="fail", env=env)


def test_a_comma_in_a_files_name_does_not_spoil_its_expectation():
    path = scale_file(arguments=WRONG).rename("a,b.toml")
    run("check --write-expectations known.txt", path, code=1)
    assert cases("--expect known.txt", path)["kernel/a_b"]["expected"]


def test_bench_gives_a_wrong_kernel_no_time():
    [own] = report("bench", scale_file(arguments=WRONG), code=1)["benchmarks"]
    assert own["status"] == "fail"
    assert "seconds" not in own
