"""The verdicts that need a command or NumPy. verdicts.cpp has the rest."""

import shutil
from pathlib import Path

import numpy as np
from kernel_files import checked, kernel_file
from support import DATA, MAX_GROUP, faults, report, run, write

KERNELS = DATA / "kernels"


def test_a_check_that_cannot_fail_is_an_error_in_every_command():
    for command in ("check", "bench", "tune"):
        message = run(command, KERNELS / "wide-tolerance.toml", code=2).stderr
        assert "this check cannot fail" in message
        assert "zeros would pass" in message


def test_a_reference_that_crashes_on_moved_inputs_does_not_end_a_search():
    code = """kernel void k(global const float* x, global float* y) {
      if (x[0] != 1) *(volatile global float*)8 = 0;
      y[0] = x[0] + BUG; }"""
    tables = "[parameters]\nBUG = [0, 1, 2]"
    said = report("tune -j 1", kernel_file(code, "\nx = [1]\ny.size = 1", "global = 1", tables))
    assert said["best"] == {"BUG": 0}
    assert all("y[0] is" in each["rejected"] for each in said["candidates"][1:])


def test_a_buffer_that_is_never_written_is_not_taken_for_scratch_memory():
    said = run("check", KERNELS / "scratch-output.toml", code=1).stdout
    assert "count[0] was never written" in said
    assert "cures it" not in said
    text = (KERNELS / "scratch-output.toml").read_text()
    checked(write("k.toml", text.replace("size = 1", "size = 1, scratch = true")))


def test_tune_recommends_only_what_check_passes():
    said = report("tune", KERNELS / "tune-best.toml")
    assert said["best"] == {"SAFE": 1}
    assert [each["status"] for each in said["candidates"]] == ["pass", "fail"]


def test_records_must_be_as_large_as_their_struct():
    said = run("check", KERNELS / "packed-records.toml", code=2).stderr
    assert "struct has 8 bytes, but 'packed-records.npy' holds records of 5 bytes" in said
    records = np.load(KERNELS / "packed-records.npy")
    np.save("packed-records.npy", records.astype(np.dtype(records.dtype.descr, align=True)))
    checked(Path(shutil.copy(KERNELS / "packed-records.toml", ".")))


def test_a_kernel_may_have_a_higher_limit_than_its_device():
    path = KERNELS / "amd-reqd-512.toml"
    checked(path, env=faults({MAX_GROUP: 256}))
    run("tune", path, env=faults({MAX_GROUP: 256}))
