"""A known failure excuses only itself, and only what the specification requires can fail a run."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from planting import first_tries, source
from second_faults import assert_second_fault_is_new, known_on
from support import (
    KNOWN_FAILURES,
    NAME,
    cases,
    faults,
    report,
    reproduce,
    run,
    write,
)

VERSION = 0x102F


@pytest.mark.parametrize("name", known_on("pocl3"))
def test_a_second_fault_in_a_known_case_is_new(name):
    assert_second_fault_is_new(name)


def test_sinh_is_not_taken_for_the_known_fault_of_tanh():
    words = ["check math/tanh/float/1 --junit out.xml --expect", KNOWN_FAILURES]
    said = run(*words, "--flags", write("flags", "-D_cl_tanh=_cl_sinh"), code=1).stdout
    for text in (said, Path("out.xml").read_text()):
        assert "Not the known failure: x is " in text
        assert "not within -inf,inf; ulp is " in text
        assert "A known fault" not in text


def test_written_expectations_hold_under_other_seeds_but_not_for_more():
    name = "math/log2/float/1"

    def wrong_where(condition):
        return faults(**source(r"r\[i\] = [^;]*;", f"$& if ({condition}) r[i] += 0.001f;"))

    known = wrong_where("x[i] > 2 && x[i] < 4")
    run("check --write-expectations known.txt", name, env=known, code=1)
    for seed in (16, 1):
        assert cases(name, "--expect known.txt --seed", seed, env=known)[name]["expected"]
    more = wrong_where("x[i] > 2 && x[i] < 4 || x[i] == 1024")
    found = cases(name, "--expect known.txt", env=more, code=1)
    assert found[name]["beyond_known"].startswith("x is ")


def test_a_fault_in_a_second_output_is_not_hidden_by_one_in_the_first():
    name = "math/modf/float/1"
    first = "$& if (i == 100) r[i] = 77;"

    def planted(replace):
        return faults(**source(r"r\[i\] = [^;]*;", replace))

    run("check --write-expectations known.txt", name, env=planted(first), code=1)
    both = planted("$& if (i == 100) r[i] = 77; if (i == 200) s[i] = 77;")
    both["FAULT_FIND"] = r"s\[i\] = [^;]*;"
    found = cases(name, "--expect known.txt", env=both, code=1)
    assert "buffer is s, not within r" in found[name]["beyond_known"]


def test_the_plans_after_a_crash_still_run():
    name = "api/clEnqueueNDRangeKernel/plain"
    # The first plan's kernel crashes, and the second's is wrong.
    env = faults(once="struck", launch="crash", arguments="clEnqueueNDRangeKernel 4 *= 1")
    profile = first_tries(name, env=env)[name]["profile"]
    assert profile["symptom"] == ["crash", "wrong-value"]


def test_generated_kernels_are_not_merged_without_evidence():
    env = faults(**source(r"out\[.*\] = ", "$& 1 + "))
    found = report("check generated/expressions/[12]", env=env, code=1)["faults"]
    assert [len(fault["cases"]) for fault in found] == [1, 1]


def test_a_kernel_is_not_called_known_because_it_crashes_like_one_that_is():
    words = "Could not find a dominating alternative variable."
    env = faults({NAME: "PoCL 7.1"}, find="kernel void test", build="abort", words=words)
    said = report("check generated/barriers/5[01] -j 1 --reproducers out", env=env, code=1)
    assert sorted((fault["cases"], "known" in fault) for fault in said["faults"]) == [
        (["generated/barriers/50"], False),
        (["generated/barriers/51"], True),
    ]


def test_a_generated_kernels_line_holds_only_for_its_seed():
    env = faults(**source(r"out\[.*\] = ", "$& 1 + "))
    run("check generated/expressions/1 --write-expectations known.txt", env=env, code=1)
    run("check generated/expressions/1 --expect known.txt", env=env)
    run("check generated/expressions/1 --expect known.txt --seed 1", env=env, code=1)


def test_a_journals_timeout_is_reused_only_without_more_time():
    words = "check program/fp64/* --resume run.jsonl --expect", write("all.txt", "*"), "--timeout"

    def status(seconds, **options):
        return report(*words, seconds, **options)["cases"][0]["status"]

    assert status(0.3, env=faults(launch="hang")) == "timeout"
    assert [status(0.3), status(0.2), status(20)] == ["timeout", "timeout", "pass"]


def test_a_nan_that_does_not_saturate_to_zero_fails_only_from_opencl_3_1():
    name = "convert/convert_int_sat/float"
    plant = source(r"r\[i\] = [^;]*;", "$& if (isnan(x[i])) r[i] = INT_MIN;")
    older = faults({VERSION: "OpenCL 3.0 Old"}, **plant)
    said = run("check --junit out.xml", name, env=older).stdout
    assert f"the run:\n  {name}: a NaN should become 0" in said
    assert "Passed! 0 passed, 1 advisory, 0 failed" in said
    test = ElementTree.parse("out.xml").find("*/testcase")
    assert [(each.tag, "advisory: " in each.text) for each in test] == [("system-out", True)]
    newer = faults({VERSION: "OpenCL 3.1 New"}, **plant)
    assert cases(name, env=newer, code=1)[name]["profile"]["x"] == ["nan"]
    older["FAULT_REPLACE"] = "$& if (!isfinite(x[i])) r[i] = 7;"
    assert cases(name, env=older, code=1)[name]["status"] == "fail"


@pytest.mark.parametrize("test", ["isnan", "isinf"])
def test_a_nan_or_infinity_in_a_normalised_image_is_advisory(test):
    env = faults(find="in[i])", replace=f"select(in[i], (float4)0.5f, {test}(in[i])))")
    said = report("check image/write_imagef/RGBA/UNORM_INT8*", env=env)
    assert [case["status"] for case in said["cases"]] == ["pass", "advisory"]
    assert (said["passed"], said["faults"]) == (True, [])


def test_an_invalid_binary_may_be_reported_by_the_build():
    name = "api/clCreateProgramWithBinary/error/nonsense"
    assert cases(name, env=faults(binary="defer"))[name]["status"] == "pass"
    never = faults(binary="accept")
    [fault] = report("check --reproducers out", name, env=never, code=1)["faults"]
    assert fault["detail"] == "clBuildProgram succeeded, and should give CL_INVALID_BINARY"
    assert [reproduce(fault, env) for env in (never, faults(binary="defer"), None)] == [1, 0, 0]


def test_a_failed_build_is_not_accused_of_the_wrong_error():
    name = "api/clBuildProgram/error/unknown-option"
    assert cases(name, env=faults(status="-11"))[name]["status"] == "pass"


def test_a_source_with_several_errors_shows_them_all():
    lines = "".join(f"  y[0] = missing_{name};\n" for name in ("one", "two", "three"))
    kernel = write(
        "k.toml",
        f"version = 1\nkernel = 'k'\nglobal = [1]\ncode = '''kernel void k(global int* y) {{\n"
        f"{lines}}}'''\n[arguments]\ny = {{ expect = [1] }}\n",
    )
    text = run("check --junit out.xml", kernel, code=1).stdout
    [case] = json.loads(run("check --json", kernel, code=1).stdout)["cases"]
    for shown in (text, case["build_log"], ElementTree.parse("out.xml").find("*/*/failure").text):
        assert all(f"missing_{name}" in shown for name in ("one", "two", "three"))


def test_a_retry_that_fails_as_expected_does_not_hide_the_first_failure():
    name = "math/tanh/float/1"
    env = faults(once="struck", find="tanh(", build="crash")
    found = cases(name, "--expect", KNOWN_FAILURES, env=env, code=1)
    assert (found[name]["status"], found[name]["first_status"]) == ("flaky", "crash")
