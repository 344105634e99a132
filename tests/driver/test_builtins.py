"""The built-ins' cases: what they cover, what they report, and what they allow a device."""

import re

from planting import first_tries, source
from support import PROFILE, SINGLE_CONFIG, cases, faults, report, reproduce, run

WIDTHS = [1, 2, 3, 4, 8, 16]
INTEGERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"]
FLOATS = ["half", "float", "double"]
LOGARITHMS = "math/log/float/4 math/native_log/float/4 math/ilogb/float/4"
FLUSHING = {SINGLE_CONFIG: 6}  # CL_FP_INF_NAN and CL_FP_ROUND_TO_NEAREST alone.


def instead(expression):
    """A driver with `expression` for the result, which may use the right one, v."""
    return source(r"r\[i\] = ([^;]*);", f"{{ __auto_type v = $1; r[i] = {expression}; }}")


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
    found = cases(LOGARITHMS)
    assert (
        0.4 < found["math/log/float/4"]["max_ulp"] <= found["math/log/float/4"]["allowed_ulp"] == 3
    )
    assert re.fullmatch(r"x 0x\w{8} \(.*\)", found["math/log/float/4"]["worst_input"])
    assert found["math/native_log/float/4"].keys() & {"max_ulp", "allowed_ulp"} == {"max_ulp"}
    assert "max_ulp" not in found["math/ilogb/float/4"]


def test_only_a_device_that_says_so_may_flush_and_the_sign_of_a_zero_is_a_case_of_its_own():
    def statuses(device):
        env = faults(device, **instead("fabs(v) < FLT_MIN ? 0 : v"))
        found = first_tries("math/asin/float/1 math/asin/float/1/zero-sign", env=env)
        return [case["status"] for case in found.values()]

    assert statuses(None) == ["fail", "fail"]
    assert statuses(FLUSHING) == ["pass", "fail"]


def test_the_embedded_profile_has_its_own_bounds():
    found = cases(LOGARITHMS, env=faults({PROFILE: "EMBEDDED_PROFILE"}))
    assert found["math/log/float/4"]["allowed_ulp"] == 4


def test_only_a_sweep_finds_one_float_and_its_reproducer_shows_it():
    env = faults(**instead("as_uint(v) == 0x00412345 ? 1 : v"))
    said = report("check math/fabs/float/1 --exhaustive --reproducers out", env=env, code=1)
    assert [case["status"] for case in said["cases"]] == ["pass", "fail"]
    [fault] = said["faults"]
    assert fault["detail"].startswith("x 0x00412345")
    assert (reproduce(fault, env), reproduce(fault)) == (1, 0)


def test_a_hang_gets_the_whole_timeout_only_once():
    env = faults(find="r[i] = abs(", replace="while (*(volatile global char*)x | 1); r[i] = abs(")
    found = cases("integer/abs/int/[23] --timeout 2 -j 1", env=env, code=1)
    assert [case["detail"] for case in found.values()] == ["no answer in 2 s", "no answer in 0.1 s"]
