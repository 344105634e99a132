"""A kernel file passes only by a check that could have failed, and fails only for its faults."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from kernel_files import checked, kernel_file, scale_file
from support import DATA, MAX_GROUP, cases, faults, report, run, write

KERNELS = DATA / "kernels"


def test_whole_numbers_are_exact_and_keys_may_come_in_any_order():
    assert checked(KERNELS / "false-pass.toml", status="fail").startswith("y[384] is 99")
    for name in ("ceil-div", "exact-div", "log2"):
        checked(KERNELS / f"{name}.toml")
    text = (KERNELS / "later-scalar.toml").read_text()
    checked(write("k.toml", text.replace("{ size = 4 }", "{ size = 4, expect = 0.0625 }")))
    circle = run("check", write("k.toml", text.replace("2^3", "1 / dt")), code=2).stderr
    assert "it depends on itself: dt needs steps needs n needs dt" in circle
    assert "has no value" in run("check", write("k.toml", text.replace("2^3", "0")), code=2).stderr


@pytest.mark.parametrize(
    ("name", "said"), [("wide-tolerance", "zeros would pass"), ("own-reference", "the same kernel")]
)
def test_a_check_that_cannot_fail_is_an_error_in_every_command(name, said):
    for command in ("check", "bench", "tune"):
        message = run(command, KERNELS / f"{name}.toml", code=2).stderr
        assert "this check cannot fail" in message
        assert said in message


@pytest.mark.parametrize(
    ("body", "arguments", "said"),
    [
        ("y[0] = sqrt(-x[0]);", "x = [1]\ny.size = 1", "only NaNs"),
        ("y[0] = sqrt(-x[0]);", 'x = [1]\ny.expect = "nan.npy"', "only NaNs"),
        ("y[0] = sqrt(-x[0]);", "x = [1]\ny.expect = [nan]", None),
        ("y[0] = x[0];", "x = [1]\ny = { expect = [1], relative = 1 }", "zeros would pass"),
        ("y[0] = x[0] - 1;", "x = [1]\ny = { expect = [0], absolute = 1e-6 }", None),
        ("y[0] = x[0];", "x = [1]\ny = { expect = [0], absolute = 1e39 }", "allows every value"),
        ("", "x = [1]\ny.random.size = 4", "a kernel that does nothing would pass"),
        ("", "x = [1]\ny = { values = [2], expect = [2] }", "a kernel that does nothing"),
        ("y[0] = x[0];", "x = { values = [1], expect = [1] }\ny.expect = [1]", None),
    ],
)
def test_only_checks_that_prove_nothing_are_refused(body, arguments, said):
    np.save("nan.npy", [np.nan])
    code = f"kernel void one(global float* x, global float* y) {{ {body} }}"
    path = kernel_file(code, "\n" + arguments, top="global = 1")
    result = run("check", path, code=2 if said else 0)
    assert (said or "Passed!") in result.stderr + result.stdout


def test_the_tested_device_is_no_second_opinion():
    path = scale_file(arguments="\nfactor = 3\nx.random.size = 64\ny.size = 64")
    assert "an unoptimised build" in checked(path, "--reference-device 0:0")
    write("flags", "-cl-opt-disable")
    assert "cannot fail" in run("check --flags flags", path, code=2).stderr


def test_small_values_do_not_hide_behind_large_ones():
    detail = checked(KERNELS / "wide-range.toml", status="fail")
    assert "400 of 1000 values wrong" in detail
    assert "would pass" not in detail


SUMS = """
kernel void backward(global const float* x, global const float* use, global float* y, int bug) {
  const int row = get_global_id(0);
  float sum = 0;
  for (int k = 255; k >= 0; --k) sum += x[row * 256 + k];
  y[row] = use[row] == 1 && row != bug ? sum : 0;
}
kernel void forward(global const float* x, global const float* use, global float* y) {
  const int row = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < 256; ++k) sum += x[row * 256 + k];
  y[row] = use[row] == 1 || row < 60 ? sum : 0;
}"""


@pytest.mark.parametrize(("bug", "status"), [(-1, "pass"), (50, "fail"), (63, "fail")])
def test_a_sum_that_cancels_passes_and_a_tiny_or_masked_one_that_is_wrong_does_not(bug, status):
    x = np.random.default_rng(1).uniform(-1, 1, (64, 256))
    x[:40] -= x[:40].mean(axis=1, keepdims=True)
    x[50] *= 1e-20
    np.save("x.npy", x.astype(np.float32))
    arguments = f'\nx.file = "x.npy"\nuse = {{ fill = 1, size = 64 }}\ny.size = 64\nbug = {bug}'
    path = kernel_file(SUMS, arguments, tables='[reference]\nkernel = "forward"\nglobal = 64')
    detail = checked(path, status=status)
    assert bug < 0 or (detail.startswith(f"y[{bug}]") and "1 of 64 values wrong" in detail)
    if bug < 0:
        run("bench", path)
        run("tune", path)


@pytest.mark.parametrize(
    ("tested", "reference", "status"),
    [
        ("(x[i] - x[i + 2]) * 0.1f + (x[i + 1] - x[i + 2]) * 0.2f", "FILTER", "pass"),
        ("x[i] > 50 ? 0 : exp(-0.5f * x[i])", "exp(-0.5f * x[i])", "fail"),
        ("fma(i, 0.1f, -3)", "(i - 30) * 0.1f", "pass"),
    ],
)
def test_terms_may_cancel_that_come_from_integers_or_from_no_input(tested, reference, status):
    reference = reference.replace("FILTER", "x[i] * 0.1f + x[i + 1] * 0.2f - x[i + 2] * 0.3f")
    head = "(global const uchar* x, global float* y) { const int i = get_global_id(0); y[i] ="
    code = f"kernel void k{head} {tested}; }}\nkernel void plain{head} {reference}; }}"
    x = "x.random.size = 4098" if "x[i]" in tested else "x = [0]"
    tables = '[reference]\nkernel = "plain"\nglobal = 4096'
    checked(kernel_file(code, f"\n{x}\ny.size = 4096", "global = 4096", tables), status=status)


def test_small_differences_of_large_inputs_may_not_be_lost():
    head = "(global const float* x, global float* y) { const int i = get_global_id(0); y[i] ="
    code = f"kernel void k{head} 0; }}\nkernel void plain{head} x[i + 1] - x[i]; }}"
    arguments = "\nx.random = { size = 65, low = 1e6, high = 1000001 }\ny.size = 64"
    tables = '[reference]\nkernel = "plain"\nglobal = 64'
    checked(kernel_file(code, arguments, tables=tables), status="fail")


def test_a_reference_that_crashes_on_moved_inputs_does_not_end_a_search():
    code = """kernel void k(global const float* x, global float* y) {
      if (x[0] != 1) *(volatile global float*)8 = 0;
      y[0] = x[0] + BUG; }"""
    tables = "[parameters]\nBUG = [0, 1, 2]"
    said = report("tune -j 1", kernel_file(code, "\nx = [1]\ny.size = 1", "global = 1", tables))
    assert said["best"] == {"BUG": 0}
    assert all("y[0] is" in each["rejected"] for each in said["candidates"][1:])


def test_a_negative_zero_reaches_the_kernel():
    code = "kernel void k(float a, global float* y) { *y = 1 / a; }"
    checked(kernel_file(code, "\na = -0.0\ny.expect = [-inf]", top="global = 1"))


def test_a_buffer_that_is_never_written_is_not_taken_for_scratch_memory():
    said = run("check", KERNELS / "scratch-output.toml", code=1).stdout
    assert "count[0] was never written" in said
    assert "cures it" not in said
    text = (KERNELS / "scratch-output.toml").read_text()
    checked(write("k.toml", text.replace("size = 1", "size = 1, scratch = true")))


def test_tune_recommends_only_what_check_passes():
    text = (KERNELS / "tune-best.toml").read_text().replace("4096", "64")
    said = report("tune", write("k.toml", text))
    assert said["best"] == {"SAFE": 1, "V": 1}
    assert [each["status"] for each in said["candidates"]] == ["pass"] + 34 * ["fail"]


def test_folders_behind_links_are_run_once():
    Path("suite").mkdir()
    Path("elsewhere").mkdir()
    scale_file(name="suite/good.toml")
    scale_file("y[i] = 0;", name="elsewhere/bad.toml")
    Path("suite/more").symlink_to("../elsewhere")
    Path("elsewhere/back").symlink_to("../suite")
    Path("suite/again").symlink_to(".")
    found = {name: case["status"] for name, case in cases("suite", code=1).items()}
    assert found == {"kernel/good": "pass", "kernel/more/bad": "fail"}


def test_names_of_built_in_functions_can_be_arguments_and_kernels():
    checked(KERNELS / "argument-named-length.toml")
    code = "kernel void step(global int* min) { *min = 1; }"
    checked(kernel_file(code, "\nmin.expect = [1]", top="global = 1"))


def test_records_must_be_as_large_as_their_struct():
    said = run("check", KERNELS / "packed-records.toml", code=2).stderr
    assert "struct has 8 bytes, but 'packed-records.npy' holds records of 5 bytes" in said
    records = np.load(KERNELS / "packed-records.npy")
    np.save("packed-records.npy", records.astype(np.dtype(records.dtype.descr, align=True)))
    checked(Path(shutil.copy(KERNELS / "packed-records.toml", ".")))


def test_a_kernel_may_have_a_higher_limit_than_its_device():
    path = KERNELS / "amd-reqd-512.toml"
    checked(path, env=faults({MAX_GROUP: 256}))
    run("tune", path, env=faults({MAX_GROUP: 256}))


def test_no_tolerance_is_advised_for_a_wrong_integer():
    code = "kernel void one(global int* y) { *y = 1001; }"
    path = kernel_file(code, "\ny.expect = [1000]", top="global = 1")
    assert "would pass" not in checked(path, status="fail")
