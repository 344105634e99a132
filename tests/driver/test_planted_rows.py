"""Tests the tester: the least error that the specification forbids must fail a built-in's case.

The error is in one lane of one work-item in 61. A seeded sample of cases gets it, or with
CLPROOF_SLOW every case, as scripts/test-rows does.
"""

import math
import random
from collections import defaultdict

import pytest
from planting import SLOW, first_tries, source
from support import faults, run

SUITES = "math convert integer common geometric relational vector operator atomic collective"
SAMPLE = 2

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


@pytest.mark.parametrize("suite", SUITES.split())
def test_the_least_forbidden_error_is_caught(suite):
    chosen = [f"{suite}/*"]
    if not SLOW:
        names = run("check --list", *chosen).stdout.split()
        chosen = random.Random(suite).sample([n for n in names if "half" not in n], SAMPLE)

    clean = first_tries(*chosen)
    runs = defaultdict(list)
    for name, case in clean.items():
        if case["status"] == "pass":
            runs[next(key for key in PLACES if key in name), steps_for(case)].append(name)
    assert runs

    missed = []
    for (place, steps), names in runs.items():
        prelude = f"#define STEPS {steps}\n{PRELUDE}"
        env = faults(prelude=prelude, **source(*PLACES[place]))
        planted = first_tries(*names, env=env)
        missed += [planted[name] for name in names if not is_caught(clean[name], planted[name])]
    print(f"{suite}: {sum(map(len, runs.values()))} planted, {len(missed)} missed")
    assert missed == []
