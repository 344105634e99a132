"""The built-ins' cases: what they cover, what they allow, and the faults that their inputs find."""

import re

import pytest
from support import PROFILE, SINGLE_CONFIG, cases, faults, report, reproduce, run, write

WIDTHS = [1, 2, 3, 4, 8, 16]
INTEGERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"]
FLOATS = ["half", "float", "double"]
FLUSHING = {SINGLE_CONFIG: 6}  # CL_FP_INF_NAN and CL_FP_ROUND_TO_NEAREST alone.


def instead(expression):
    """A driver with `expression` for the result, which may use the right one, v."""
    replace = f"{{ __auto_type v = $1; r[i] = {expression}; }}"
    return {"regex": "yes", "find": r"r\[i\] = ([^;]*);", "replace": replace}


def status(case, *words, device=None, **orders):
    expecting = ["--expect", write("everything.txt", "*")]
    result = cases(case, *words, *expecting, env=faults(device, **orders))[case]
    assert "clBuildProgram" not in result.get("detail", "")
    return result["status"]


def test_functions_are_listed_at_every_type_and_width():
    names = set(run("check --list").stdout.split())
    for function, types in [
        ("math/remquo", FLOATS),
        ("math/half_powr", ["float"]),
        ("math/native_tan", ["float"]),
        ("integer/mad_sat", INTEGERS),
        ("common/smoothstep", FLOATS),
        ("relational/select", INTEGERS + FLOATS),
        ("operator/divide", INTEGERS + FLOATS),
        ("collective/async_work_group_strided_copy", INTEGERS + FLOATS),
    ]:
        assert {f"{function}/{t}/{width}" for t in types for width in WIDTHS} <= names
    assert {
        f"convert/convert_{to}{width if width > 1 else ''}{saturated}{rounding}/{source}"
        for to in INTEGERS + FLOATS
        for width in WIDTHS
        for saturated in (["", "_sat"] if to in INTEGERS else [""])
        for rounding in ["", "_rte", "_rtz", "_rtp", "_rtn"]
        for source in INTEGERS + FLOATS
    } <= names


def test_a_case_gives_its_worst_error_with_the_input_and_the_bound():
    found = cases("math/log/float/4 math/native_log/float/4 integer/abs/int/4")
    assert (
        0.4 < found["math/log/float/4"]["max_ulp"] <= found["math/log/float/4"]["allowed_ulp"] == 3
    )
    assert re.fullmatch(r"x 0x\w{8} \(.*\)", found["math/log/float/4"]["worst_input"])
    assert found["math/native_log/float/4"].keys() & {"max_ulp", "allowed_ulp"} == {"max_ulp"}
    assert "max_ulp" not in found["integer/abs/int/4"]


# Each is wrong only for inputs that uniform random bits almost never give.
RARE = {
    "a small lane beside a huge one": (
        "math/atan/float/4",
        "x[i].w > 1e30f && fabs(x[i].x) < 1e-9f ? v * 2 : v",
    ),
    "just under overflow": ("math/exp/float/1", "v > 3.4027e38f ? INFINITY : v"),
    "a zero that is no round number": ("math/lgamma/double/1", "x[i] == 2 ? 1e-17 : v"),
    "too few digits of pi": ("math/cos/double/1", "x[i] > 1e200 && fabs(v) < 1e-18 ? v * 1.01 : v"),
    "two special values": ("math/hypot/float/1", "isnan(x[i]) && isinf(y[i]) ? NAN : v"),
    "an unfused fma": ("math/fma/float/1", "(float)((double)x[i] * y[i] + z[i])"),
    "ties away from zero": ("convert/convert_int_rte/double", "(int)round(x[i])"),
    "double rounding": ("convert/convert_float/long", "(float)(volatile double){x[i]}"),
    "the edge of saturation": ("convert/convert_int_sat/float", "x[i] == 0x1p31f ? INT_MIN : v"),
    "one past the limit": ("integer/add_sat/long/1", "x[i] + y[i] == LONG_MIN ? LONG_MIN : v"),
    "a constant divisor": ("operator/divide/int/1/y=-8", "x[i] == INT_MIN ? -v : v"),
    "a length that overflows": ("geometric/length/float/2", "sqrt(dot(x[i], x[i]))"),
}


@pytest.mark.parametrize("name", RARE)
def test_a_rare_fault_is_found(name):
    case, expression = RARE[name]
    assert status(case, **instead(expression)) == "fail"
    assert status(case, **instead("v")) == "pass"


def test_the_sign_of_a_zero_is_a_case_of_its_own():
    env = faults(**instead("v == 0 ? 0 : v"))
    found = cases("math/asin/float/1 math/asin/float/1/zero-sign", env=env, code=1)
    assert [case["status"] for case in found.values()] == ["pass", "fail"]


def test_only_a_device_that_says_so_may_flush():
    orders = instead("fabs(v) < FLT_MIN ? 0 : v")
    assert status("math/exp2/float/1", **orders) == "fail"
    assert status("math/exp2/float/1", device=FLUSHING, **orders) == "pass"
    assert status("math/exp2/double/1", device=FLUSHING, **instead("v < DBL_MIN ? 0 : v")) == "fail"


def test_the_embedded_profile_has_its_own_bounds():
    [case] = report("check math/log1p/float/1", env=faults({PROFILE: "EMBEDDED_PROFILE"}))["cases"]
    assert case["allowed_ulp"] == 4


def test_only_a_sweep_finds_one_float_and_its_reproducer_shows_it():
    env = faults(**instead("as_uint(v) == 0x01234567 ? 1 : v"))
    said = report("check math/fabs/float/1 --exhaustive --reproducers out", env=env, code=1)
    assert [case["status"] for case in said["cases"]] == ["pass", "fail"]
    [fault] = said["faults"]
    assert fault["detail"].startswith("x 0x01234567")
    assert (reproduce(fault, env), reproduce(fault)) == (1, 0)


def test_a_hang_gets_the_whole_timeout_only_once():
    env = faults(find="r[i] = abs(", replace="while (*(volatile global char*)x | 1); r[i] = abs(")
    found = cases("integer/abs/int/[23] --timeout 4 -j 1", env=env, code=1)
    assert [case["detail"] for case in found.values()] == ["no answer in 4 s", "no answer in 0.2 s"]
