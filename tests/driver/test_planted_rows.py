"""Tests the tester: the least error that the specification forbids must fail a built-in's case.

The error is in one lane of one work-item in 61. A sample of cases gets it, or with
CLPROOF_SLOW every case, as scripts/test-rows does.
"""

import math
from collections import defaultdict
from fnmatch import fnmatchcase

import pytest
from planting import JOBS, SLOW, first_tries, source
from support import KNOWN_FAILURES, faults, run

SUITES = "math convert integer common geometric relational vector operator atomic collective"

# Cases that pass in `check --quick`, so that they need no run without the error. Those of one suite
# that get the same error share a program. A number is a bound in ULP; an absolute one is infinite.
SAMPLE = {
    "math/asin/double/3": 4,
    "math/erfc/float/2/zero-sign": None,
    "convert/convert_int3_sat/ushort": None,
    "convert/convert_uchar8_rte/double": None,
    "convert/convert_double2_rtp/double/zero-sign": None,
    "integer/min/int/8/scalar": None,
    "integer/rotate/short/2": None,
    "common/max/float/1": None,
    "common/smoothstep/float/2": math.inf,
    "geometric/length/float/4": 4.75,
    "relational/islessequal/double/16": None,
    "relational/all/char/3": None,
    "vector/swizzle/int/4/assign-even": None,
    "vector/vload3/int/local": None,
    "operator/divide/int/3/y=7": None,
    "operator/modulo/int/1/assign": None,
    "atomic/atomic_add/uint/global": None,
    "atomic/atom_max/long/local": None,
    "collective/async_work_group_strided_copy/double/2": None,
}

PRELUDE = """
void nudge(private uchar* lane, size_t size) {
  ulong bits = 0;
  for (size_t k = 0; k < size; ++k) bits |= (ulong)lane[k] << 8 * k;
  const ulong sign = 1UL << (8 * size - 1);
  if (STEPS == 0 && (bits & ~sign) == 0) bits ^= sign;
  if (get_global_id(0) % 61 == 7) bits += STEPS;
  for (size_t k = 0; k < size; ++k) lane[k] = bits >> 8 * k;
}
#define NUDGED(value) ({ __auto_type w = value; const size_t size = sizeof w / vec_step(w); \\
  nudge((private uchar*)&w + vec_step(w) / 2 * size, size); w; })
"""

# The first of these that is in a case's name says where its kernel has the built-in's result.
PLACES = {
    "_xchg/": (r"old = ([^;]*);", "old = NUDGED($1);"),
    "atomic/": (r"old = (atom(ic)?_(?!xchg)[^;]*);", "old = NUDGED($1);"),
    "/vstore": (r"(vstore\d+)\(x\[i\]", "$1(NUDGED(x[i])"),
    "/async_": (r"out\[k\] = ([^;]*);", "out[k] = NUDGED($1);"),
    "/work_group_": (r"result = ([^;]*);", "result = NUDGED($1);"),
    "/sub_group_": (r"result = ([^;]*);", "result = NUDGED($1);"),
    # PoCL 3.1 crashes on the usual fault here.
    "/get_work_dim/": (r"get_work_dim\(\)", "get_work_dim() + (get_global_id(0) == 7)"),
    "": (r"(r\[i\] \S*= [^;]*;)(?!\s*r\[i\])", "$1 r[i] = NUDGED(r[i]);"),
}
# For results with no bound in ULP.
FAR = 2**20


def steps_for(case):
    """In ULP, or 0 to change the sign of a zero."""
    if case["name"].endswith("/zero-sign"):
        return 0
    if "/nan/" in case["name"]:
        return 2 ** (52 if "double" in case["name"] else 23)  # Any smaller step gives a NaN.
    if "allowed_ulp" not in case:
        return FAR if "max_ulp" in case else 1
    bound = case["allowed_ulp"]
    if (4 * bound).is_integer() and bound < FAR:
        return math.floor(bound) + 1
    # An absolute bound, which in ULP differs from input to input.
    return FAR * (2**29 if "double" in case["name"] else 1)


def is_caught(clean, planted):
    if "max_ulp" in clean and "allowed_ulp" not in clean and planted["status"] == "pass":
        return planted["max_ulp"] > clean["max_ulp"] or clean["max_ulp"] > FAR / 2
    # A fault that does not compile would be caught for the wrong reason.
    return planted["status"] == "fail" and "clBuildProgram" not in planted["detail"]


def assert_all_caught(clean):
    runs = defaultdict(list)
    for name, case in clean.items():
        runs[next(key for key in PLACES if key in name), steps_for(case)].append(name)
    assert runs

    missed = []
    for (place, steps), names in runs.items():
        prelude = f"#define STEPS {steps}\n{PRELUDE}"
        env = faults(prelude=prelude, **source(*PLACES[place]))
        planted = first_tries(*names, JOBS, env=env)
        missed += [planted[name] for name in names if not is_caught(clean[name], planted[name])]
    print(f"{len(clean)} planted, {len(missed)} missed")
    assert missed == []


def test_the_sample_passes_in_a_quick_check():
    assert SAMPLE.keys() <= set(run("check --list --quick").stdout.split())
    known = [line.split()[0] for line in KNOWN_FAILURES.read_text().splitlines() if line.strip()]
    assert [name for name in SAMPLE for pattern in known if fnmatchcase(name, pattern)] == []


def test_the_least_forbidden_error_is_caught_in_a_sample():
    assert_all_caught(
        {
            name: {"name": name} | ({"allowed_ulp": float(bound)} if bound else {})
            for name, bound in SAMPLE.items()
        }
    )


@pytest.mark.skipif(not SLOW, reason="scripts/test-rows runs it")
@pytest.mark.parametrize("suite", SUITES.split())
def test_the_least_forbidden_error_is_caught_in_every_case(suite):
    found = first_tries(f"{suite}/*")
    assert_all_caught({name: case for name, case in found.items() if case["status"] == "pass"})
