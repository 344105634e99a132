"""`check` and `bench` on a user's kernel."""

import platform
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from kernel_files import RIGHT, SCALE, SCALE_ARGUMENTS, checked, kernel_file, scale_file
from support import ROOT, TWO_DEVICES, cases, faults, report, reproduce, run, write

UNJUDGED = "\nfactor = 3\nx = { random = { size = 64 } }\ny = { size = 64 }"
TYPES = {
    **{f"{u}char": f"{u}int8" for u in ("", "u")},
    **{f"{u}short": f"{u}int16" for u in ("", "u")},
    **{f"{u}int": f"{u}int32" for u in ("", "u")},
    **{f"{u}long": f"{u}int64" for u in ("", "u")},
    "float": "float32",
    "double": "float64",
}


def test_the_examples_pass():
    assert set(cases(ROOT / "examples/kernels")) == {"kernel/gemm", "kernel/sum"}


def test_a_stored_file_of_version_1_still_passes():
    assert checked(ROOT / "tests/data/stored/kernel-1/scale.toml") == ""


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("if (i < 63) " + RIGHT, "y[63] was never written; 1 of 64"),
        ("y[i] += factor * x[i];", "if the kernel reads it"),
        (RIGHT + "if (i == 0) y[64] = 0;", "a guard cell, y[64]"),
        (RIGHT + "if (i == 0) y[-1] += 1;", "a guard cell, y[-1]"),
        (RIGHT + "if (i == 0) y[2000] = x[2000];", "a guard cell, y[2000]"),
        (RIGHT + "if (i == 0) ((global float*)x)[64] = 0;", "a guard cell, x[64]"),
        (RIGHT + "if (i == 5) ((global float*)x)[5] = 0;", "the input x[5] was changed from"),
        ("y[i] = factor * x[i] + (i == 63) * x[i + 1];", "y[63] is"),
        ("y[i] = i == 7 ? NAN : factor * x[i];", "y[7] is"),
    ],
)
def test_ordinary_bugs_are_caught(body, said):
    assert said in checked(scale_file(body), status="fail")


@pytest.mark.parametrize(
    ("body", "arguments", "said"),
    [
        ("y[0] = x[0] + y[-1];", "x = [1]\ny.expect = [1]", "depend on memory outside a buffer"),
        ("y[0] = x[0] + x[1];", "x = [1]\ny.expect = [7]", "depend on memory outside"),
        ("y[0] = fmin(x[0], x[1]);", "x = [1]\ny.expect = [1]", "depend on memory outside"),
        ("y[0] = x[0] += 1;", "x.size = 1\ny.expect = [1]", "or on scratch memory"),
        ("y[0] = 1; y[1] = fmax(y[1], 0);", "x = [1]\ny.expect = [1]", "a guard cell, y[1]"),
        ("y[0] = 1; y[1] = fmin(y[1], 6);", "x = [1]\ny.expect = [1]", "a guard cell, y[1]"),
        ("y[0] = x[0] + x[1];", "x = [1]\ny.size = 1", "the reference gave -"),
    ],
)
def test_bugs_that_one_filling_of_the_guards_would_hide(body, arguments, said):
    code = f"kernel void one(global float* x, global float* y) {{ {body} }}"
    assert said in checked(kernel_file(code, "\n" + arguments, top="global = 1"), status="fail")


def test_a_crash_a_hang_and_a_syntax_error_are_results():
    wild = "((global float*)(size_t)(8 * factor))[i] = 1;"
    assert "SIGSEGV" in checked(scale_file(wild), status="crash")
    endless = scale_file("while (((volatile global const float*)x)[i] > 0) {}")
    assert "no answer" in checked(endless, "--timeout 1", status="timeout")
    detail = checked(scale_file("y[i] = missing;"), status="fail")
    assert re.search(r"k\.toml:7:\d+.*undeclared identifier 'missing'", detail)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the kernel reads the x86 clock")
@pytest.mark.parametrize(("change", "status"), [("1", "fail"), ("1e-5f", "pass")])
def test_results_that_vary_between_runs_are_named(change, status):
    body = f"y[i] = factor * x[i] + {change} * (1 + (uint)__builtin_ia32_rdtsc() % 97);"
    path = scale_file(body, SCALE_ARGUMENTS.rstrip("}\n") + ", absolute = 0.01 }")
    assert "the results vary between runs" in checked(path, status=status)


def test_an_in_place_kernel_starts_afresh_for_every_run():
    code = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }"
    path = kernel_file(code, "\nx = { fill = 3, size = 64, expect = 6 }")
    assert checked(path) == ""
    assert report("bench", path)["benchmarks"][0]["samples"] >= 5
    assert "unoptimised" in checked(kernel_file(code, "\nx = { random = { size = 64 } }"))


def test_scratch_memory_is_guarded_but_not_judged():
    code = """kernel void copy(global int* work, global int* y) {
      work[get_global_id(0) + SHIFT] = 7; y[get_global_id(0)] = 7; }"""
    arguments = "\nwork = { size = 64 }\ny = { size = 64, expect = 7 }"
    path = kernel_file(code, arguments, tables="[parameters]\nSHIFT = [0]")
    assert "work has no expected values, and was taken as scratch" in checked(path)
    assert "work[64]" in checked(path, "--set SHIFT=1", status="fail")


def test_with_no_expected_values_it_says_what_it_compared_with():
    path = scale_file(arguments=UNJUDGED)
    assert "an unoptimised build of the same kernel" in run("check", path).stdout
    assert "with the same kernel on " in checked(path, "--reference-device 0:1", env=TWO_DEVICES)
    optimised_badly = "y[i] = factor * x[i]\n#ifdef __OPTIMIZE__\n+ (i == 9)\n#endif\n;"
    detail = checked(scale_file(optimised_badly, UNJUDGED), status="fail")
    assert re.match(r"y\[9\].*against an unoptimised build", detail)
    unwritten = scale_file("if (i > 0) " + RIGHT, UNJUDGED)
    assert "y[0] was never written" in checked(unwritten, status="fail")


def test_a_reference_kernel_judges_and_its_own_crash_is_called_its_own():
    def with_reference(body):
        code = SCALE.replace("BODY", RIGHT) + (
            "\nkernel void plain(float factor, global const float* x, global double* y) "
            f"{{ for (int i = 0; i < 64; ++i) {body} }}"
        )
        tables = '[reference]\nkernel = "plain"\nglobal = 1'
        return kernel_file(code, UNJUDGED.removesuffix("}") + ", ulps = 0.5 }", tables=tables)

    assert checked(with_reference("y[i] = (double)factor * x[i];")) == ""
    assert "against the kernel plain" in checked(with_reference("y[i] = x[i];"), status="fail")
    lazy = checked(with_reference("if (i > 0) y[i] = (double)factor * x[i];"), status="fail")
    assert "so it leaves this unwritten" in lazy
    stray = run("check", with_reference("y[i + 1] = 0;"), code=2).stderr
    assert "reference.kernel: in this reference, a guard cell, y[64]" in stray
    crash = with_reference("((global float*)(size_t)(8 * factor))[i] = 1;")
    assert "in the reference, which is the kernel plain" in checked(crash, status="crash")


@pytest.mark.parametrize("key", ["ulps", "relative", "absolute"])
def test_the_suggested_tolerance_passes_and_half_of_it_does_not(key):
    x = np.random.default_rng(1).random(64, np.float32) + 1
    np.save("x.npy", x)
    np.save("y.npy", 2.000003 * x.astype(float))

    def path(bound=""):
        return scale_file(
            arguments=f'\nfactor = 2\nx.file = "x.npy"\ny = {{ expect = "y.npy"{bound} }}'
        )

    needed = float(re.search(rf"{key} = (\S+)", checked(path(), status="fail"))[1])
    checked(path(f", {key} = {needed}"))
    checked(path(f", {key} = {needed / 2}"), status="fail")


def test_every_element_type_is_exact_to_its_last_bit():
    declared = ", ".join(f"{t} k_{t}, global const {t}* x_{t}, global {t}* y_{t}" for t in TYPES)
    body = "".join(f"y_{t}[i] = x_{t}[i] - k_{t};" for t in TYPES)
    code = f"""kernel void every({declared}, global const half* x_half, global half* y_half) {{
      const size_t i = get_global_id(0); {body}
      vstore_half(vload_half(i, x_half) - 1, i, y_half); }}"""
    arguments = "".join(f"\nk_{name} = 1" for name in TYPES)
    right = {}
    for name, dtype in (TYPES | {"half": "float16"}).items():
        x = np.array([1, np.iinfo(dtype).max if "int" in dtype else 2.5], dtype)
        np.save(f"x_{name}.npy", x)
        np.save(f"y_{name}.npy", right.setdefault(name, x - x.dtype.type(1)))
        arguments += f'\nx_{name}.file = "x_{name}.npy"\ny_{name}.expect = "y_{name}.npy"'
    path = kernel_file(code, arguments, top="global = [2]")
    checked(path)
    for name, y in right.items():
        np.save(f"y_{name}.npy", (y.view(f"u{y.itemsize}") ^ np.uint8([0, 1])).view(y.dtype))
        assert checked(path, status="fail").startswith(f"y_{name}[1]")
        np.save(f"y_{name}.npy", y)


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
    checked(scale_file("y[i] = 0;"), "--resume journal", status="fail")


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
    path = scale_file("y[i] = x[i];").rename("a,b.toml")
    run("check --write-expectations known.txt", path, code=1)
    assert cases("--expect known.txt", path)["kernel/a_b"]["expected"]


def test_bench_gives_a_wrong_kernel_no_time():
    [own] = report("bench", scale_file("y[i] = x[i];"), code=1)["benchmarks"]
    assert own["status"] == "fail"
    assert "seconds" not in own
