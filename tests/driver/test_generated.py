"""Generated kernels: finding, reducing and merging faults, and searching for a time."""

import os
import re
import signal
import subprocess
from itertools import islice
from pathlib import Path

from planting import first_tries, source
from support import MAX_GROUP, cases, command, faults, refusal, report, reproduce, run

# It stands for a compiler that loses the body of a kernel with a for loop. Most steps of a
# reduction then give the driver a program that it has already compiled.
EMPTIED = source(r"(kernel void test\(.*\)) \{[\s\S]*", "$1 {}") | {"only": "for ("}


def test_a_miscompile_is_found_reduced_merged_and_kept_as_a_kernel_file():
    env = faults(**EMPTIED)
    failing = ["generated/control/6", "generated/control/7"]
    said = report("check -j 1 --reproducers out", *failing, env=env, code=1)
    [fault] = said["faults"]
    assert sorted(fault["cases"]) == sorted(failing)
    [folder] = Path("out").iterdir()
    kernel = (folder / "kernel.cl").read_text()
    assert "for (" in kernel
    assert len(kernel.splitlines()) == fault["kernel_lines"] <= 12
    assert (reproduce(fault, env), reproduce(fault)) == (1, 0)
    run("check out", env=env, code=1)
    assert "1 passed" in run("check out").stdout


def test_a_crash_is_given_the_drivers_last_words_which_merge_it_and_leaves_no_litter():
    env = faults(find="kernel void test", build="abort")
    result = run("check -q -j 1 --reproducers out generated/calls/[12]", env=env, code=1)
    assert "SIGABRT; it had printed: Assertion \\x1b failed" in result.stdout
    assert "generated/calls/1 and 1 more" in result.stdout
    assert result.stderr == ""
    assert list(Path().iterdir()) == [Path("out")]


def first_searched(words, count):
    """The numbers of the first kernels that a search runs, which is then interrupted."""
    search = command("check --duration 600 -j 1 --verbose", words)
    with subprocess.Popen(
        search,
        env=os.environ | faults({MAX_GROUP: 1}),  # Most are then skipped, and not compiled.
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job ignores the signal, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        ended = (re.match(r"(?:pass|skip) +generated/\w+/(\d+)", line) for line in child.stderr)
        numbers = [int(match[1]) for match in islice(filter(None, ended), count)]
        child.send_signal(signal.SIGINT)
        assert child.communicate()[0].splitlines()[-1].startswith("Interrupted: ")
    return numbers


def test_a_search_goes_on_past_the_chosen_kernels_and_shards_take_turns():
    assert first_searched("generated/atomics/1[12] --exclude generated/atomics/14", 4) == [
        11,
        12,
        13,
        15,
    ]
    assert first_searched("generated/atomics/1[12] --shard 1/2", 3) == [11, 14, 16]
    assert first_searched("generated/atomics/1[12] --shard 2/2", 3) == [12, 13, 15]


def test_a_search_ends_by_itself_and_any_kernel_can_be_named():
    assert "generated/atomics/5000" not in run("check --list generated/*").stdout
    assert "generated/atomics/5000" in cases("generated/atomics/5000 --duration 0.1")


def test_a_duration_needs_generated_kernels():
    assert "generated/*" in refusal("check --duration 5 half/vload_half/global")
    assert "no case" in refusal("check generated/nothing/5")


def test_a_search_goes_on_past_the_last_number():
    assert first_searched("generated/calls/4294967295", 2) == [4294967295, 0]


def test_the_seed_chooses_the_kernel():
    case = "generated/expressions/1"
    env = faults(**source(r"out\[.*\] = .*", "\n#error $&"))  # The log then quotes the kernel.
    logs = [first_tries(case, "--seed", seed, env=env)[case]["build_log"] for seed in (1, 16, 1)]
    first, other, again = (re.findall(r"out\[.*", log) for log in logs)
    assert first == again != other


def test_a_kernel_whose_group_does_not_fit_is_skipped():
    found = cases("generated/atomics/?", env=faults({MAX_GROUP: 1}), code=3)
    assert "so large a work-group" in " ".join(case.get("detail", "") for case in found.values())
