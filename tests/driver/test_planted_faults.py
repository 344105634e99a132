"""Tests the tester: each planted fault must be caught by the case that is there for it."""

import re

import pytest
from planting import JOBS, first_tries, source, together
from support import EXTENSIONS, LOCAL_BYTES, PROFILE, SINGLE_CONFIG, cases, faults, refusal


def planted(bodies):
    """A driver in which each case's function is an expression of i and p, its offset and pointer,
    and v, the right value of a load or the operand of a store."""
    functions = {case.split("/")[1]: body for case, body in bodies.items()}
    assert len(functions) == len(bodies)
    prelude = ""
    for name, body in functions.items():
        if "load" in name:
            start = f"(i, p) ({{ __typeof__({name}(i, p)) v = {name}(i, p)"
        else:
            start = "(value, at, p) ({ __typeof__((value) + 0) v = value; size_t i = at"
        prelude += f"#define planted_{name}{start}; {body}; }})\n"
    return source(rf"\b({'|'.join(functions)})\(", "planted_$1(") | {"prelude": prelude}


# No two have the same function, so that all can be planted at once, and share programs.
HALF_FAULTS = {
    # One value, and one value in one lane.
    "half/vload_half/global": "((global const ushort*)p)[i] == 0x3555 ? 0.333f : v",
    "half/vload_half16/global": "if (v.sb == 1025) v.sb = 1024; v",
    # Swapped lanes, flushed subnormals, a lost negative zero, and a NaN loaded as infinity.
    "half/vloada_half4/constant": "v.xywz",
    "half/vload_half2/local": "fabs(v) < 0x1p-14f ? v * 0 : v",
    "half/vloada_half2/private": "v == 0 ? 0.0f : v",
    "half/vloada_half8/constant": "v != v ? INFINITY : v",
    # An offset that is ignored, or cut short.
    "half/vload_half4/private": "vload_half4(0, p)",
    "half/vloada_half16/global": "vloada_half16(i & 0xfff, p)",
    # Alignment is assumed.
    "half/vload_half8/global": "vload_half8(i, p - (size_t)p / 2 % 8)",
    "half/vstore_half4/global/float/shifted": "vstore_half4(v, i, p - (size_t)p / 2 % 4)",
    # Three halves are taken to be as far apart as four, and the reverse.
    "half/vload_half3/local": "vload_half3(0, p + 4 * (i - 1) + 3 - (i > 9 ? i / 2 : 0))",
    "half/vloada_half3/global": "vload_half3(i, p)",
    # The wrong rounding: always, for ties, below zero, at overflow, for tiny values, or twice.
    "half/vstore_half2/global/float": "vstore_half2_rtz(v, i, p)",
    "half/vstore_half_rte/local/float": (
        "vstore_half_rte(isfinite(v) ? as_float(as_uint(v) | 1) : v, i, p)"
    ),
    "half/vstore_half_rtp/private/float": (
        "if (v < 0) vstore_half_rtn(v, i, p); else vstore_half_rtp(v, i, p)"
    ),
    "half/vstore_half_rtz/global/float": "vstore_half_rtz(v >= 65536 ? INFINITY : v, i, p)",
    "half/vstore_half2_rtp/global/double": "vstore_half2_rtp(fabs(v) < 1e-300 ? v * 0 : v, i, p)",
    "half/vstore_half4_rte/global/double": "vstore_half4_rte(convert_float4(v), i, p)",
    # A NaN whose payload is all in its low bits becomes infinity.
    "half/vstore_half/global/float": (
        "vstore_half(v != v ? as_float(as_uint(v) & ~0x1fff) : v, i, p)"
    ),
    # A write past the vector, before it, before the buffer, or to the other half of its word.
    "half/vstore_half3/global/float": "vstore_half4((float4)(v, 0), 0, p + 3 * i)",
    "half/vstore_half2_rtz/private/float": (
        "vstore_half2_rtz(v, i, p); vstore_half(1.0f, 2 * i - 1, p)"
    ),
    "half/vstorea_half2/global/float": (
        "vstorea_half2(v, i, p); if (i == 1) vstore_half(1.0f, 0, p - 1)"
    ),
    "half/vstore_half3_rte/global/float/adjacent": (
        "vstore_half3_rte(v, i, p);"
        "if ((size_t)(p + 3 * i) % 4 && i) ((global ushort*)p)[3 * i - 1] = 0x5a5b"
    ),
    # No write of zeros, of the last lane, or by a lone work-item.
    "half/vstore_half_rtn/local/float": "if (v != 0) vstore_half_rtn(v, i, p)",
    "half/vstorea_half4/global/float": "vstorea_half3(v.xyz, i, p)",
    "half/vstore_half8/global/float/tiny": "if (get_global_size(0) > 1) vstore_half8(v, i, p)",
    # A store is hoisted out of its loop, and two roundings are folded into one.
    "half/vstore_half8_rtn/global/float/invariant": "if (k % 8 == 0) vstore_half8_rtn(v, i, p)",
    "half/vstorea_half8/global/double/arithmetic": (
        "vstorea_half8(vload8(from, in) * (double)factor, i, p)"
    ),
}
# Those have used up the loads, so these need another run.
MORE_HALF_FAULTS = {
    # A NaN is not written, and a product is rounded as for halves.
    "half/vload_half/global": "if (v != v) return; v",
    "half/vload_half2/global/arithmetic": "factor = as_float(as_uint(factor) & 0xffffe000); v",
}
# These share programs with faults, which must not make them fail.
SOUND = ["half/vstore_half16/global/float", "half/vstore_half16_rtz/local/float"]

# Each of these is in a kernel of its own, so they share a run.
SOURCE_FAULTS = {
    # A barrier is ignored, doubles are done in floats, and a struct is not updated.
    "half/vload_half2/local": source(r"barrier\(CLK_LOCAL_MEM_FENCE\);\s+(?=const size_t to)", ""),
    "program/fp64/arithmetic": source("a / b", "(float)a / (float)b"),
    "program/struct/nested-loops": source(r"z = step_of\(z\)", "z.x = 2"),
    # Local and constant memory are overstated.
    "program/memory/local": source(r"shared\[k\]", "shared[k % 8192]"),
    "program/memory/constant": source(r"table\[last\]", "table[last & 15]"),
    # Resumed samples restart their count, and a search for a vol stops early.
    "workload/mandelbrot/double": source(r"\.steps\) \+ done", ".steps)"),
    "workload/pricing/implied-vol": source("STEP_TOLERANCE 3e-4", "STEP_TOLERANCE 0.3"),
}
FAULTS = {
    "launch dropped": ("half/vload_half2/global", {"launch": "drop"}),
    "compiler refuses": ("half/vloada_half2/global", {"find": "vloada_half2", "build": "refuse"}),
    "fp16 only advertised": (
        "program/fp16/arithmetic",
        {f"text_{EXTENSIONS}": "cl_khr_fp16", "find": "cl_khr_fp16", "build": "refuse"},
    ),
    "last short vector lost": (
        "workload/pricing/greeks",
        {"find": "lane < count; ++lane", "replace": "lane + 1 < count; ++lane"},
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
LOAD, STORE = "half/vload_half/global", "half/vstore_half/global/float"
FATAL = {
    "kernel crashes": (
        STORE,
        planted({STORE: "*(volatile global int*)(size_t)(i & 4) = v"}),
        "crash",
    ),
    "kernel hangs": (
        LOAD,
        planted({LOAD: "while (((volatile global const ushort*)p)[i] == 7); v"}),
        "timeout",
    ),
    "compiler crashes": (LOAD, {"find": "vload_half", "build": "crash"}, "crash"),
    "compiler hangs": (LOAD, {"find": "vload_half", "build": "hang"}, "timeout"),
    "event fails": ("half/vload_half2/global", {"launch": "fail"}, "error"),
    "own binary refused": ("program/binary/reload", {"binary": "refuse"}, "error"),
    "group size overstated": ("program/work_group/x", {"launch": "small"}, "error"),
}


def test_each_wrong_half_is_caught_and_named():
    found = first_tries(*HALF_FAULTS, *SOUND, JOBS, env=faults(**planted(HALF_FAULTS)))
    statuses = {name: case["status"] for name, case in found.items()}
    assert statuses == dict.fromkeys(HALF_FAULTS, "fail") | dict.fromkeys(SOUND, "pass")
    # A fault that does not compile would be caught for the wrong reason.
    assert [name for name in found if "build_log" in found[name]] == []
    assert re.match(
        r"input 0x6401 \(1025\), lane 11: expected 0x44802000 .*actual 0x44800000",
        found["half/vload_half16/global"]["detail"],
    )


def test_a_lost_or_narrowed_load_is_caught():
    found = first_tries(*MORE_HALF_FAULTS, env=faults(**planted(MORE_HALF_FAULTS)))
    assert [(case["status"], "build_log" in case) for case in found.values()] == [
        ("fail", False)
    ] * 2


def test_the_embedded_profile_may_flush_and_truncate():
    env = faults({PROFILE: "EMBEDDED_PROFILE", SINGLE_CONFIG: 8}, **planted(HALF_FAULTS))
    # Whole batches keep the programs that are already compiled.
    batches = r"load.*/(global|local)|store.*/global/float(?!/tiny)"
    found = first_tries(
        *(case for case in [*HALF_FAULTS, *SOUND] if re.search(batches, case)), env=env
    )
    assert found["half/vload_half2/local"]["status"] == "pass"
    assert found["half/vstore_half2/global/float"]["status"] == "pass"
    assert found["half/vload_half/global"]["status"] == "fail"


def test_each_miscompiled_kernel_is_caught():
    env = faults({LOCAL_BYTES: 65536}, **together(*SOURCE_FAULTS.values()))
    found = first_tries(*SOURCE_FAULTS, JOBS, env=env)
    outcomes = {name: (case["status"], "build_log" in case) for name, case in found.items()}
    assert outcomes == dict.fromkeys(SOURCE_FAULTS, ("fail", False))


@pytest.mark.parametrize("name", FAULTS)
def test_a_wrong_result_is_caught(name):
    case, orders = FAULTS[name]
    result = first_tries(case, env=faults(**orders))[case]
    assert result["status"] == "fail"
    assert ("clBuildProgram" in result["detail"]) == ("build" in orders), result


@pytest.mark.parametrize("name", FATAL)
def test_a_crash_hang_or_api_error_is_caught_and_called_that(name):
    case, orders, status = FATAL[name]
    timeout = {"kernel hangs": "--timeout 2", "compiler hangs": "--timeout 0.1"}.get(name, "")
    assert first_tries(case, timeout, env=faults(**orders))[case]["status"] == status


def test_a_fault_in_one_address_space_is_pinned_to_it():
    sound, wrong = "half/vload_half2/global", "half/vload_half2/local"
    found = first_tries(sound, wrong, env=faults(only="local uint8", **planted({wrong: "v.yx"})))
    assert (found[sound]["status"], found[wrong]["status"]) == ("pass", "fail")


def test_only_the_exhaustive_sweep_finds_one_float_in_four_billion():
    case = "half/vstore_half16/global/float"
    orders = planted({case: "vstore_half16(as_uint16(v) == 0x01234567 ? 1.0f : v, i, p)"})
    found = first_tries(case, "--exhaustive", env=faults(**orders))
    assert found[case]["status"] == "pass"
    assert "input 0x01234567" in found[case + "/exhaustive"]["detail"]


def test_any_case_of_a_store_brings_its_sweep():
    names = list(cases("--list --exhaustive half/vstore_half4_rtp/local/double"))
    assert "half/vstore_half4_rtp/global/float/exhaustive" in names
    assert "no chosen case" in refusal("check --exhaustive half/vload*")
