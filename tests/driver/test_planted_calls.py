"""Tests the tester: each case of the API and of images fails under a fault in what it is about.

With CLPROOF_SLOW, as in scripts/test-rows, every case gets its fault, and it also takes the other
drivers that are set up, because each advertises other formats.
"""

import functools
import random
from fnmatch import fnmatchcase

import pytest
from planting import JOBS, SLOW, first_tries, if_slow, source, together
from support import EXTENSIONS, KNOWN_FAILURES, ROOT, cases, faults

OTHERS = if_slow(*sorted(ROOT.glob("build/drivers/*/run")))


def arguments(*changes):
    return {"arguments": ",".join(changes)}


def cut(*functions):
    """Their offsets lose all but 32 bits."""
    return arguments(*(f"clEnqueue{function} & {2**32 - 1}" for function in functions))


ROW_PITCH = 0x1112
NO_WAITING = arguments("clEnqueueNDRangeKernel 6 = 0", "clEnqueueNDRangeKernel 7 = 0")
READ_FLOATS, READ_INTEGERS = (rf"out\[i\] = read_image{kind}\(.*\)" for kind in ("f", "u?i"))
WRITE_FLOATS, WRITE_INTEGERS = (rf"write_image{kind}\(.*in\[i\]" for kind in ("f", "u?i"))

# A case gets the first fault whose pattern it matches. Only a command under test has an odd offset.
FAULTS = {
    "*/error/*": {"status": "-9999"},
    "api/*/failed*": arguments("clSetUserEventStatus 1 = 0"),
    "api/*/terminated-command": arguments("clSetUserEventStatus 1 = 0"),
    "api/clSetEventCallback/*": arguments("clSetEventCallback 1 = 2"),
    "api/clCreateImage/*-ptr": arguments("clCreateImage 4 ^ 4"),
    "api/clCreateImage/*": arguments("clCreateBuffer 3 ^ 4"),
    "api/clGetImageInfo/*": arguments(f"clGetImageInfo 1 = {ROW_PITCH}"),
    "api/clEnqueue*Image*/*": arguments(
        *(f"clEnqueue{verb} 3 *& -2" for verb in ("ReadImage", "WriteImage", "FillImage")),
        *(f"clEnqueue{verb} 3 *& -2" for verb in ("CopyImage", "CopyImageToBuffer")),
        *(f"clEnqueue{verb} 4 *& -2" for verb in ("CopyBufferToImage", "MapImage")),
    ),
    "api/clEnqueueReadBuffer/*": arguments("clEnqueueReadBuffer 3 & -2"),
    "api/clEnqueueWriteBuffer/*": arguments("clEnqueueWriteBuffer 3 & -2"),
    "api/clEnqueueCopyBuffer/*": arguments("clEnqueueCopyBuffer 3 & -2"),
    "api/clEnqueueFillBuffer/*": arguments("clEnqueueFillBuffer 3 = 1"),
    "api/clEnqueue*Rect/*": arguments(
        *(f"clEnqueue{verb}BufferRect 3 *^ 1" for verb in ("Read", "Write", "Copy"))
    ),
    "api/clEnqueue*ap[BM]*": arguments("clEnqueueMapBuffer 4 & -2"),
    "api/clEnqueueNDRangeKernel/?d/offset*": arguments("clEnqueueNDRangeKernel 3 = 0"),
    "api/clEnqueueNDRangeKernel/?d*": source(r"= get_global_id\(d\)", "= get_local_id(d)"),
    "api/clEnqueueNDRangeKernel/*": source("% 251", "% 250"),
    "api/clSetKernelArg/struct/*": source(r"= (value\.[ab]\S*);", "= $1 ^ 1;"),
    "api/clSetKernelArg/local": source(r"b\[other\]", "b[i]"),
    "api/clSetKernelArg/null": source("b == 0", "0"),
    "api/clSetKernelArg/after-launch": source(r"\*out = value", "*out = 33"),
    "api/clSetKernelArg/most": source("= x126", "= x125"),
    "api/clSetKernelArg/*": source(r"\(x3,", "(x3.xzy,"),
    "api/clEnqueueBarrierWithWaitList/two-queues": arguments(
        "clEnqueueBarrierWithWaitList 1 = 0", "clEnqueueBarrierWithWaitList 2 = 0"
    ),
    "api/clGetEventProfilingInfo/*": {"clock": "slow"},
    "api/*Program/*": source(r"\b100(?=[;}])", "101"),
    "api/*": NO_WAITING,
    "image/clCreateImage/*": arguments("clCreateImage 1 ^ 1"),
    "image/get_*": source(r"\*out\+\+ =", "$& 1 +"),
    "image/*/[123]d*": source(r"points\[get_global_id\(0\)", "$& / 2"),
    "image/*/linear": arguments("clCreateSampler 3 ^ 1"),
    "image/*/linear/constant": source("LINEAR", "NEAREST"),
    "image/*/nearest*": source(r"at\[get_global_id\(0\)\]", "$&.yx"),
    "image/read_imagef/s*": source(READ_FLOATS, "$& * 1.02f"),
    # The least that is over 1.5 ULP from any answer that is within it.
    "image/read_imagef/*": source(READ_FLOATS, "$& * (1 + 0x1p-21f)"),
    "image/read_*": source(READ_INTEGERS, "$& ^ (uchar)(get_global_id(0) == 777)"),
    "image/*/nan": source(r"in\[i\]\)", "fmax(in[i], 0.01f))"),
    "image/write_imagef/*": source(WRITE_FLOATS, "$& * 1.004f"),
    "image/write_*": source(WRITE_INTEGERS, "$& - (in[i] >> 31 << 1) - 1"),
}
# The other faults in sources touch only their own cases' kernels, so one run can have them all.
OVERLAPPING = ["image/*/linear/constant", "image/*/nan", "image/read_imagef/s*"]

# Faults that only one kind of memory can show.
USE, COPY = 8, 32
MEMORY_FAULTS = {
    "*[de]Buffer/past-4-GiB": cut("ReadBuffer 3", "WriteBuffer 3"),
    "*WriteBuffer/past-2-GiB": arguments(f"clEnqueueWriteBuffer 3 & {2**31 - 1}"),
    "*CopyBuffer/past-4-GiB": cut("CopyBuffer 3"),
    "*FillBuffer/past-4-GiB": cut("FillBuffer 4"),
    "*MapBuffer/past-4-GiB": cut("MapBuffer 4"),
    "*Kernel/past-4-GiB": source(r"bytes\[first", "bytes[(uint)first"),
    "*Buffer/sub-buffer*": arguments("clCreateSubBuffer 3 *= 0"),
    "*WriteBuffer/use-host-ptr*": arguments(f"clCreateBuffer 1 ^ {USE | COPY}"),
    "*ReadBuffer/copy-host-ptr": arguments(f"clCreateBuffer 1 ^ {USE | COPY}"),
}


# Each of these needs a program of its own, and a case like it remains.
LEFT_FOR_SLOW = [
    "api/clSetKernelArg/[cdfiu]*",
    "api/clSetKernelArg/struct/[antuv]*",
    "image/*/clamp*/constant",
    "image/*/mirrored*/constant",
    "image/*/none/*/constant",
    "image/*/[12]d*",
]


def is_caught(case):
    if case["name"].endswith("/nan") and case["status"] == "advisory":
        return True
    # A fault that does not compile would be caught for the wrong reason.
    return case["status"] in ("fail", "error") and "while building" not in case["detail"]


@functools.cache
def without_faults(*under):
    excluded = [] if SLOW else [f"--exclude {pattern}" for pattern in LEFT_FOR_SLOW]
    return cases("api/* image/*", JOBS, "--expect", KNOWN_FAILURES, *excluded, under=under)


@pytest.mark.parametrize("under", [[], *([each] for each in OTHERS)])
def test_every_case_that_passes_fails_under_its_fault(under):
    clean = without_faults(*under)
    left = {name for name, case in clean.items() if case["status"] == "pass"}
    assert len(left) > 500
    print(f"{under}: {len(left)} pass")
    runs, shared = [], {}
    for pattern, orders in FAULTS.items():
        names = sorted(name for name in left if fnmatchcase(name, pattern))
        left -= set(names)
        if not names:
            continue
        if SLOW or "find" not in orders:
            runs.append((names, orders))
        elif pattern in OVERLAPPING:  # One case is enough, as each may need a new program.
            runs.append((names[-1:], orders))
        else:
            shared[names[-1]] = orders
    if shared:
        runs.append((shared, together(*shared.values())))
    missed = []
    for names, orders in runs:
        planted = first_tries(*names, JOBS, env=faults(**orders), under=under)
        missed += [case for case in planted.values() if not is_caught(case)]
    assert (missed, left) == ([], set())


def test_a_format_that_is_advertised_but_missing_fails_its_cases():
    images = {name: case for name, case in without_faults().items() if name.startswith("image/")}
    names = [
        name for name, case in images.items() if case["status"] == "skip" and "DEPTH" not in name
    ]
    if not SLOW:
        names = random.Random(0).sample(names, 10)
    env = faults({EXTENSIONS: "cl_khr_srgb_image_writes"}, formats="all")
    planted = first_tries(*names, env=env)
    print(f"{len(planted)} planted")
    assert [case for case in planted.values() if not is_caught(case)] == []


@pytest.mark.parametrize("pattern", MEMORY_FAULTS)
def test_a_fault_of_one_kind_of_memory_is_caught_there(pattern):
    found = first_tries(f"api/{pattern}", env=faults(**MEMORY_FAULTS[pattern]), code=None)
    ran = [case for case in found.values() if case["status"] != "skip"]
    if not ran:
        pytest.skip("the device has no buffers so large")
    assert [case for case in ran if case["status"] != "fail"] == []


# No real driver gives that error, so this shows that the cases can pass.
@pytest.mark.parametrize("function", ["ReadBuffer", "WriteBuffer", "MapBuffer"])
def test_a_blocking_call_passes_if_it_reports_a_failed_event(function):
    env = faults(status="-14", **arguments(f"clEnqueue{function} 1 = 0"))
    [case] = cases(f"api/clEnqueue{function}/failed-event", env=env).values()
    assert case["status"] == "pass"
