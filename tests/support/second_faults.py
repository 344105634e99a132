"""A known failure of each suite, and a second fault to plant in the same case."""

from planting import source
from support import KNOWN_FAILURES, cases, faults

ONE_WORK_ITEM = source(r"r\[i\] = [^;]*;", "$& if (i == 100) r[i] = 77;")
EVERY_OUTPUT = source(r"out\[.*\] = ", "$& 1 + ")

# By case: the drivers on which it is a known failure, and the second fault.
SECOND_FAULTS = {
    "math/tanh/float/1": ("pocl3 pocl5 pocl6 pocl7", ONE_WORK_ITEM),
    "geometric/normalize/float/1": ("pocl3 pocl5 pocl6 pocl7 rusticl nvidia", ONE_WORK_ITEM),
    "collective/get_num_groups/uint": (
        "pocl3 pocl5 pocl6",
        source(r"get_num_groups\(", "(get_global_id(0) == 7) + $&"),
    ),
    "half/vstore_half8/global/float/invariant-shifted": (
        "pocl3 pocl5 pocl6 pocl7",
        {"find": "vstore_half8(", "build": "crash"},
    ),
    "api/clEnqueueMapBuffer/error/read-and-invalidate": (
        "pocl3 pocl5 pocl6 pocl7 intel nvidia",
        {"arguments": "clEnqueueMapBuffer 1 = 0"},
    ),
    # Only the last of this case's three plans has integer coordinates.
    "image/read_imagef/R/FLOAT/clamp/nearest": (
        "pocl3 pocl5 pocl6 pocl7",
        source(r"(int2\* at[^=]*= )", "$1 (float4)(1, 0, 0, 0) + "),
    ),
    "generated/barriers/7": ("pocl7", EVERY_OUTPUT),
    "generated/structs/13": ("rusticl nvidia", EVERY_OUTPUT),
    "convert/convert_uint_sat/float": ("intel", ONE_WORK_ITEM),
    "integer/mad_sat/long/1": ("intel nvidia", ONE_WORK_ITEM),
    "common/step/float/1": ("intel", ONE_WORK_ITEM),
    "vector/shuffle/long/4/from-4": ("intel", source(r"r\[i\] = [^;]*;", "$& r[i].x += 1;")),
    "operator/multiply/float/1/y=0": ("rusticl", ONE_WORK_ITEM),
    "program/struct/nested-loops": ("rusticl", source(r"= z\.y;", "= z.y + 7;")),
}


def known_on(driver):
    return [name for name, (drivers, _) in SECOND_FAULTS.items() if driver in drivers.split()]


def assert_second_fault_is_new(name, *words, **options):
    expecting = [name, "--expect", KNOWN_FAILURES, *words]
    assert cases(*expecting, **options)[name]["status"] != "skip"
    env = faults(**SECOND_FAULTS[name][1])
    planted = cases(*expecting, env=env, code=1, **options)[name]
    assert "beyond_known" in planted
    assert "known" not in planted
    # A fault that does not compile would be caught for the wrong reason.
    assert "build_log" not in planted
