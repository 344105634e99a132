"""Tests the tester: each planted fault must be caught by the case that is there for it."""

import re

import pytest
from support import EXTENSIONS, LOCAL_BYTES, PROFILE, SINGLE_CONFIG, cases, faults, refusal, write

HALVES = "((global ushort*)p)"
INPUT = "((global const ushort*)p)"
STORE = "vstore_half(v, i, p)"


def load(case, body):
    """`body` is an expression of the offset i, the pointer p and the right value v."""
    function = case.split("/")[0]
    macro = (
        f"#define PLANTED(i, p) ({{ __typeof__({function}(i, p)) v = {function}(i, p); {body}; }})"
    )
    return "half/" + case, {"find": function + "(", "replace": "PLANTED(", "prelude": macro}


def store(case, body):
    function = case.split("/")[0]
    names = "__typeof__((value) + 0) v = value; size_t i = at"
    macro = f"#define PLANTED(value, at, p) ({{ {names}; {body}; }})"
    return "half/" + case, {"find": function + "(", "replace": "PLANTED(", "prelude": macro}


FAULTS = {
    "one value": load("vload_half/global", f"{INPUT}[i] == 0x3555 ? 0.333f : v"),
    "one value in one lane": load("vload_half16/global", "if (v.sb == 1025) v.sb = 1024; v"),
    "two lanes swapped": load("vloada_half4/constant", "v.xywz"),
    "flushed subnormals": load("vload_half2/local", "fabs(v) < 0x1p-14f ? v * 0 : v"),
    "negative zero lost": load("vload_half/private", "v == 0 ? 0.0f : v"),
    "NaN loaded as infinity": load("vload_half/constant", "v != v ? INFINITY : v"),
    "private offset ignored": load("vload_half4/private", "vload_half4(0, p)"),
    "large offset cut short": load("vload_half/global", "vload_half(i & 0xfff, p)"),
    "load takes alignment": load("vload_half8/global", "vload_half8(i, p - (size_t)p / 2 % 8)"),
    "three as four": load(
        "vload_half3/local", "vload_half3(0, p + 4 * (i - 1) + 3 - (i > 9 ? i / 2 : 0))"
    ),
    "aligned three as three": load("vloada_half3/global", "vload_half3(i, p)"),
    "NaN loads unwritten": (
        "half/vload_half/global",
        {
            "find": "out[to] = vload_half(from, in);",
            "replace": "{ float v = vload_half(from, in); if (v == v) out[to] = v; }",
        },
    ),
    "widening folded into half": (
        "half/vload_half/global/arithmetic",
        {"find": "* factor + term", "replace": "* as_float(as_uint(factor) & 0xffffe000) + term"},
    ),
    "default truncates": store("vstore_half2/global/float", "vstore_half2_rtz(v, i, p)"),
    "ties away from zero": store(
        "vstore_half_rte/local/float",
        "vstore_half_rte(isfinite(v) ? as_float(as_uint(v) | 1) : v, i, p)",
    ),
    "upward as downward below zero": store(
        "vstore_half_rtp/private/float",
        "if (v < 0) vstore_half_rtn(v, i, p); else vstore_half_rtp(v, i, p)",
    ),
    "truncation overflows": store(
        "vstore_half_rtz/global/float", "vstore_half_rtz(v >= 65536 ? INFINITY : v, i, p)"
    ),
    "tiny values not rounded up": store(
        "vstore_half_rtp/global/double", "vstore_half_rtp(fabs(v) < 1e-300 ? v * 0 : v, i, p)"
    ),
    "double rounding": store(
        "vstore_half4_rte/global/double", "vstore_half4_rte(convert_float4(v), i, p)"
    ),
    "low NaN becomes infinity": store(
        "vstore_half/global/float", "vstore_half(v != v ? as_float(as_uint(v) & ~0x1fff) : v, i, p)"
    ),
    "overrun by one": store(
        "vstore_half3/global/float", "vstore_half4((float4)(v, 0), 0, p + 3 * i)"
    ),
    "underrun in private": store(
        "vstore_half2/private/float", "vstore_half2(v, i, p); vstore_half(1.0f, 2 * i - 1, p)"
    ),
    "zeros unwritten": store("vstore_half/local/float", f"if (v != 0) {STORE}"),
    "last lane unwritten": store("vstorea_half4/global/float", "vstorea_half3(v.xyz, i, p)"),
    "store takes alignment": store(
        "vstore_half4/global/float/shifted", "vstore_half4(v, i, p - (size_t)p / 2 % 4)"
    ),
    "word shared with a neighbour": store(
        "vstore_half/global/float/adjacent",
        f"{STORE}; if ((size_t)(p + i) % 4 && i) {HALVES}[i - 1] = 0x5a5b",
    ),
    "hoisted store made once": (
        "half/vstore_half8_rtn/global/float/invariant",
        {"find": "k < repeats; ++k", "replace": "k < repeats; k += 8"},
    ),
    "two roundings folded": (
        "half/vstore_half/global/double/arithmetic",
        {"find": "convert_float(", "replace": "("},
    ),
    "lone work-item skipped": store(
        "vstore_half/global/float/tiny", f"if (get_global_size(0) > 1) {STORE}"
    ),
    "barrier ignored": (
        "half/vload_half2/local",
        {"find": "barrier(CLK_LOCAL_MEM_FENCE);", "replace": ";"},
    ),
    "launch dropped": ("half/vloada_half2/global", {"launch": "drop"}),
    "compiler refuses": ("half/vloada_half2/global", {"find": "vloada_half2", "build": "refuse"}),
    "doubles done in floats": (
        "program/fp64/arithmetic",
        {"find": "a / b", "replace": "(float)a / (float)b"},
    ),
    "fp16 only advertised": (
        "program/fp16/arithmetic",
        {f"text_{EXTENSIONS}": "cl_khr_fp16", "find": "cl_khr_fp16", "build": "refuse"},
    ),
    "local memory overstated": (
        "program/memory/local",
        {f"number_{LOCAL_BYTES}": "65536", "find": "shared[k]", "replace": "shared[k % 8192]"},
    ),
    "struct not updated": (
        "program/struct/nested-loops",
        {"find": "z = step_of(z)", "replace": "z.y = step_of(z).y"},
    ),
    "write before the buffer": store(
        "vstorea_half2/global/float",
        "vstorea_half2(v, i, p); if (i == 1) vstore_half(1.0f, 0, p - 1)",
    ),
    "resumed samples restart their count": (
        "workload/mandelbrot/double",
        {"find": ".steps) + done", "replace": ".steps)"},
    ),
    "last short vector lost": (
        "workload/pricing/greeks",
        {"find": "lane < count; ++lane", "replace": "lane + 1 < count; ++lane"},
    ),
    "vol stops early": (
        "workload/pricing/implied-vol",
        {"find": "STEP_TOLERANCE 3e-4", "replace": "STEP_TOLERANCE 0.3"},
    ),
    "boundary stops early": (
        "workload/pricing/american-price",
        {"find": "BOUNDARY_TOLERANCE 5e-4", "replace": "BOUNDARY_TOLERANCE 0.9"},
    ),
    "wrong square root": (
        "workload/pricing/price",
        {"find": "sqrt(m.time)", "replace": "sqrt(m.time + 1e-14)"},
    ),
}
FATAL = {
    "kernel crashes": (
        *store("vstore_half/global/float", "*(volatile global int*)(size_t)(i & 4) = v"),
        "crash",
    ),
    "kernel hangs": (
        *load("vload_half/global", "while (((volatile global const ushort*)p)[i] == 7); v"),
        "timeout",
    ),
    "compiler crashes": (
        "half/vload_half/global",
        {"find": "vload_half", "build": "crash"},
        "crash",
    ),
    "compiler hangs": (
        "half/vload_half/global",
        {"find": "vload_half", "build": "hang"},
        "timeout",
    ),
    "event fails": ("half/vload_half/global", {"launch": "fail"}, "error"),
    "own binary refused": ("program/binary/reload", {"binary": "refuse"}, "error"),
    "group size overstated": ("program/work_group/x", {"launch": "small"}, "error"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_wrong_result_is_caught(name):
    case, orders = FAULTS[name]
    # Expecting it spares the retry and the diagnosis.
    result = cases(case, "--expect", write("everything.txt", "*"), env=faults(**orders))[case]
    assert result["status"] == "fail"
    # A fault that does not compile would be caught for the wrong reason.
    assert ("clBuildProgram" in result["detail"]) == ("build" in orders), result


@pytest.mark.parametrize("name", FATAL)
def test_a_crash_hang_or_api_error_is_caught_and_called_that(name):
    case, orders, status = FATAL[name]
    timeout = "--timeout 2" if status == "timeout" else ""
    assert cases(case, timeout, env=faults(**orders), code=1)[case]["status"] == status


def test_a_failure_names_input_lane_expected_and_actual():
    case, orders = FAULTS["one value in one lane"]
    detail = cases(case, env=faults(**orders), code=1)[case]["detail"]
    assert re.match(
        r"input 0x6401 \(1025\), lane 11: expected 0x44802000 .*actual 0x44800000", detail
    )


def test_a_fault_in_one_address_space_is_pinned_to_it():
    _, orders = load("vload_half2/local", "v.yx")
    found = cases("half/vload_half2/*", env=faults(only="local uint8", **orders), code=1)
    assert [name for name in found if found[name]["status"] != "pass"] == ["half/vload_half2/local"]


def test_only_the_exhaustive_sweep_finds_one_float_in_four_billion():
    case, orders = store(
        "vstore_half_rtz/global/float", "vstore_half_rtz(as_uint(v) == 0x01234567 ? 1 : v, i, p)"
    )
    found = cases(case, "--exhaustive", env=faults(**orders), code=1)
    assert found[case]["status"] == "pass"
    assert "input 0x01234567" in found[case + "/exhaustive"]["detail"]


def test_any_case_of_a_store_brings_its_sweep():
    names = list(cases("--list --exhaustive half/vstore_half4_rtp/local/double"))
    assert "half/vstore_half4_rtp/global/float/exhaustive" in names
    assert "no chosen case" in refusal("check --exhaustive half/vload*")


def test_the_embedded_profile_may_flush_and_truncate():
    for name, device in [
        ("flushed subnormals", {PROFILE: "EMBEDDED_PROFILE"}),
        ("default truncates", {PROFILE: "EMBEDDED_PROFILE", SINGLE_CONFIG: 8}),
    ]:
        case, orders = FAULTS[name]
        assert cases(case, env=faults(device, **orders))[case]["status"] == "pass"
