"""Tests the tester: printf, extensions and the families of generated kernels fail under a fault."""

import pytest
from planting import JOBS, SLOW, first_tries, if_slow, source
from support import KNOWN_FAILURES, ROOT, cases, faults, report, reproduce

DRIVERS = [[], *if_slow(*([each] for each in sorted(ROOT.glob("build/drivers/*/run"))))]


def passing(patterns, under):
    found = cases(patterns, JOBS, "--expect", KNOWN_FAILURES, under=under, code=None)
    return [name for name, case in found.items() if case["status"] == "pass"]


@pytest.mark.parametrize("under", DRIVERS)
def test_each_printf_case_sees_a_wrong_character(under):
    names = passing("printf/*" if SLOW else "printf/work-items", under)
    planted = first_tries(
        *names, JOBS, env=faults(find='printf("', replace='printf("0'), under=under
    )
    assert {case["profile"]["symptom"][0] for case in planted.values()} == {"wrong-value"}


def test_a_wrong_format_is_named_and_reproduced_alone():
    env = faults(find="%3c|", replace="%2c|")
    [fault] = report("check printf/text/characters --reproducers out", env=env, code=1)["faults"]
    assert fault["detail"] == "for '%3c|%-3c|', it printed ' a|b  |', not '  a|b  |'"
    assert fault["kernel_lines"] == 3
    assert (reproduce(fault, env), reproduce(fault)) == (1, 0)


def test_a_device_that_prints_elsewhere_is_not_accused():
    [case] = cases("printf/text/plain", env=faults(find="printf(", replace="("), code=3).values()
    assert "standard output" in case["detail"]


@pytest.mark.parametrize("under", DRIVERS)
def test_each_language_case_sees_a_function_that_does_not_link(under):
    names = passing("language/*" if SLOW else "language/CL3.0/cl_khr_int64_extended*", under)
    env = faults(
        prelude="uint missing(void);",
        **source(r"return;\n[\s\S]*AT.*\n", "$& *has_run = missing();\n"),
    )
    planted = first_tries(*names, JOBS, env=env, under=under)
    assert [name for name, case in planted.items() if case["status"] == "pass"] == []


def test_a_missing_function_is_named_and_reproduced_alone():
    env = faults(find="atom_xor(", replace="atom_missing(")
    name = "language/CL1.1/cl_khr_local_int32_extended_atomics"
    said = report("check --reproducers out", name, env=env, code=1)
    assert "atom_missing" in said["cases"][0]["build_log"]
    assert said["faults"][0]["kernel_lines"] <= 10
    assert (reproduce(said["faults"][0], env), reproduce(said["faults"][0])) == (1, 0)


# Each fault is in what its family is about.
FAMILY_FAULTS = {
    "floats": source(r"\(-", "(+"),
    "doubles": source(r"\bdouble (v\d+) = ", "double $1 = 0.25 + "),
    "halves": source(r"\bhalf (v\d+) = ", "half $1 = (half)0.25f + "),
    "exits": source(r">= sizes\[.\]", "$& * 0"),
    "noinline": source(r"(noinline\)\) \w+3 [^{]*\{[\s\S]*?return )([^;]*)", "$1($2).yxz"),
    "tables": source(r"&(c\d+)\[\d\]", "&$1[0]"),
    "packed": source(r"(packed\)\) \{ )\w+", "$1char"),
    "sub-groups": source("scan_exclusive", "scan_inclusive"),
}


@pytest.mark.parametrize("under", DRIVERS)
@pytest.mark.parametrize("family", FAMILY_FAULTS if SLOW else ["exits"])
def test_a_family_sees_a_fault_in_its_subject(family, under):
    names = passing(f"generated/{family}/{'?' if SLOW else '[12]'}", under)
    if not names:
        pytest.skip("the driver lacks what it needs, or fails it already")
    planted = first_tries(*names, JOBS, env=faults(**FAMILY_FAULTS[family]), under=under)
    assert any(case["status"] == "fail" and "build_log" not in case for case in planted.values())
