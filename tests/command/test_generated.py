"""Generated kernels: finding, reducing and merging faults, and searching for a time."""

from pathlib import Path

from support import MAX_GROUP, cases, faults, refusal, report, reproduce, run, write

# It stands for a compiler that takes one jump for the other.
CONFUSED = {"find": "continue;", "replace": "break;"}


def failures(*words, **options):
    found = cases(*words, "--expect", write("everything.txt", "*"), **options)
    return [name for name, case in found.items() if case["status"] != "pass"]


def test_a_miscompile_is_found_reduced_merged_and_kept_as_a_kernel_file():
    env = faults(**CONFUSED)
    failing = failures("generated/control/*", env=env)
    assert len(failing) >= 2
    said = report("check -j 1 --reproducers out", *failing[:2], env=env, code=1)
    [fault] = said["faults"]
    assert sorted(fault["cases"]) == sorted(failing[:2])
    [folder] = Path("out").iterdir()
    kernel = (folder / "kernel.cl").read_text()
    assert "continue;" in kernel
    assert len(kernel.splitlines()) == fault["kernel_lines"] <= 12
    assert (reproduce(fault, env), reproduce(fault)) == (1, 0)
    run("check out", env=env, code=1)
    assert "1 passed" in run("check out").stdout


def test_a_crash_is_given_the_drivers_last_words_which_merge_it_and_leaves_no_litter():
    env = faults(find="kernel void test", build="abort")
    result = run("check -q -j 1 --reproducers out generated/calls/[12]", env=env, code=1)
    assert "SIGABRT; it had printed: Assertion \\x1b failed" in result.stdout
    assert "One of 2 cases" in result.stdout
    assert result.stderr == ""
    assert list(Path().iterdir()) == [Path("out")]


def test_a_search_goes_on_past_the_listed_kernels_and_any_of_them_can_be_named():
    listed = run("check --list generated/atomics/*").stdout.split()
    found = cases("generated/atomics/* --quick --duration 3")
    assert len(found) > 1
    assert list(found) == [f"generated/atomics/{number + 1}" for number in range(len(found))]
    assert "generated/atomics/5000" not in listed
    assert list(cases("generated/atomics/5000")) == ["generated/atomics/5000"]


def test_the_shards_of_a_search_take_different_kernels():
    first, second = (
        set(cases(f"generated/expressions/[12] --duration 2 --shard {shard}/2")) for shard in (1, 2)
    )
    assert len(first) > 1 and len(second) > 1
    assert not first & second


def test_a_duration_needs_generated_kernels():
    assert "generated/*" in refusal("check --duration 5 half/vload_half/global")
    assert "no case" in refusal("check generated/nothing/5")


def test_the_seed_chooses_the_kernel():
    env = faults(regex="yes", find=r"(out\[.*\] = )", replace="$1 1 + ")
    details = [
        cases("generated/expressions/1 --seed", seed, env=env, code=1)["generated/expressions/1"]
        for seed in (1, 2, 1)
    ]
    assert details[0]["detail"] == details[2]["detail"] != details[1]["detail"]


def test_a_kernel_whose_group_does_not_fit_is_skipped():
    found = cases("generated/atomics/?", env=faults({MAX_GROUP: 1}))
    assert "so large a work-group" in " ".join(case.get("detail", "") for case in found.values())
