"""Findings and blame, from end to end. tests/harness/blame.cpp has the rules."""

import json
from pathlib import Path

from kernel_files import kernel_file
from support import cases, faults, report, run, write

# The tests choose a way at run time, so that they share these programs.
SOUND, RACES, OVERFLOWS, WRITES_INPUT = range(4)
CODE = f"""
kernel void k(int way, global int* x, global int* y, global int* spare) {{
  const int i = get_global_id(0);
  y[i] = 2 * x[i];
  spare[i] = way == {OVERFLOWS} ? x[i] + INT_MAX : 0;
  if (way == {RACES}) spare[0] = i;
  if (way == {WRITES_INPUT}) x[i] = 0;
}}"""
MISCOMPILED = faults(find="= 2 * x[i]", replace="= 3 * x[i]", optimised="1")


def way_file(way, expect=6, spare="scratch = true", tables=""):
    arguments = f"""
    way = "{way}"
    x = {{ fill = 3, size = 8 }}
    y = {{ size = 8, expect = {expect} }}
    spare = {{ size = 8{spare and ", "}{spare} }}"""
    return kernel_file(CODE, arguments, "global = 8\nlocal = 8", tables)


def case_of(*words, code=1, **options):
    [case] = cases(*words, sanitize=True, code=code, **options).values()
    return case


def test_an_error_fails_a_kernel_whose_plain_build_is_never_run():
    flags = "--reproducers out --write-expectations known --resume journal"
    said = run("check", way_file(RACES), flags, sanitize=True, code=1)
    assert "k.toml:10 in k: if (way == 1) spare[0] = i;" in said.stdout
    assert "Blame: kernel" in said.stdout
    assert "reproducer" not in (said.stdout + said.stderr).lower()
    # The journal has it all, so the driver is not needed.
    case = case_of("k.toml --resume journal --expect known", code=0, env=faults(launch="crash"))
    assert (case["status"], case["sanitized"], case["blame"]) == ("fail", True, "kernel")
    assert {(each["kind"], each["severity"]) for each in case["findings"]} >= {("race", "error")}
    assert "value" not in str(case["profile"])


def test_a_note_fails_a_strict_check_and_keeps_the_blame_from_the_driver():
    case = case_of(way_file(OVERFLOWS), "--strict")
    assert (case["blame"], case["profile"]) == ("kernel", {"symptom": ["signed-overflow"]})
    said = run("check k.toml", sanitize=True, code=1, env=MISCOMPILED).stdout
    assert "note: signed-overflow" in said
    assert "Blame: unknown; mend the notes" in said
    assert "cures it" not in said


def test_a_clean_kernel_blames_the_driver_only_if_another_build_disagrees():
    said = report("check", way_file(SOUND), sanitize=True, code=1, env=MISCOMPILED)
    assert (said["cases"][0]["blame"], said["faults"][0]["cured_by_opt_disable"]) == (
        "driver",
        True,
    )
    case = case_of(way_file(SOUND, expect=7))
    assert (case["blame"], case["findings"]) == ("unknown", [])
    assert "an unoptimised build agrees" in case["blame_reason"]
    assert case_of(way_file(WRITES_INPUT))["blame"] == "kernel"


def test_an_output_that_nothing_reads_is_not_taken_for_scratch_memory():
    assert case_of(way_file(SOUND, spare=""))["detail"].startswith(
        "spare is written and never read"
    )


def test_a_crash_in_the_sanitizer_is_an_obstacle_and_not_the_kernels_failure():
    env = faults(find="clp_", build="crash")
    summary = run("check", way_file(SOUND), sanitize=True, env=env).stdout.splitlines()[-1]
    assert summary.startswith("Passed!")
    assert "kernel/k was not sanitized" in summary
    assert "SIGSEGV" in summary
    case = case_of("k.toml --strict", env=env)
    assert (case["sanitized"], case["blame"]) == (False, "unknown")


def test_tune_rejects_the_fastest_for_a_finding_and_recommends_the_next():
    path = way_file("WAY", tables=f"[parameters]\nWAY = [{RACES}, {SOUND}]")
    run("tune --resume journal", path)
    # These times decide the order, though the fastest is timed again.
    header, *lines = map(json.loads, Path("journal").read_text().splitlines())
    for seconds, line in enumerate(lines, 1):
        line["samples"]["median"] = seconds
    write("journal", "".join(json.dumps(each) + "\n" for each in [header, *lines]))

    [said] = report("tune --resume journal", path, sanitize=True)["workloads"]
    assert (said["best"], said["sanitized"]) == ({"WAY": SOUND}, True)
    rejected = said["candidates"][0]
    assert (rejected["findings"][0]["kind"], rejected["blame"]) == ("race", "kernel")
    assert report("tune --resume journal", path)["best"] == {"WAY": RACES}
    said = run(f"tune --resume journal --set WAY={RACES}", path, sanitize=True, code=1)
    assert "no candidate passed; the fastest: race at" in said.stdout
