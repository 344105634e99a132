"""Saved programs, compiler flags and the cache."""

import os
import subprocess
from pathlib import Path

import pytest
from support import (
    BOOK,
    DRIVER,
    NAME,
    PROGRAM,
    TWO_DEVICES,
    command,
    faults,
    own_cache,
    refusal,
    report,
    run,
    write,
)


def test_a_dumped_program_runs_only_where_it_belongs():
    assert run("price", BOOK, "--dump a.bin").stdout == ""
    no_compiler = faults(find="kernel", build="refuse")
    assert (
        run("price", BOOK, "--load a.bin --no-cache", env=no_compiler).stdout
        == run("price", BOOK).stdout
    )
    assert "another kernel" in refusal("price --greeks --load a.bin")
    assert "another kernel" in refusal("mandelbrot --load a.bin")
    assert "another device" in refusal("price --load a.bin", env=faults({NAME: "Other"}))
    assert "another driver" in refusal("price --load a.bin", env=faults({DRIVER: "0.1"}))
    assert "damaged" in refusal("price --load", write("b.bin", Path("a.bin").read_bytes()[:-1]))


def test_flags_reach_the_compiler():
    flags = write("flags.txt", "-DONE=1\r\n -DTWO=2\n")
    # A build that fails is far quicker than one that succeeds.
    prelude = "#if ONE + TWO == 3\n#error both\n#else\n#error neither\n#endif\n"
    env = faults(find="kernel void price", replace="kernel void price", prelude=prelude)
    assert "both" in run("price -x 1 --no-cache --flags", flags, env=env, code=2).stderr
    assert "neither" in run("price -x 1 --no-cache", env=env, code=1).stderr
    assert "--flags" in refusal("price --flags", write("bad.txt", "-no-such-option"))
    assert "--flags" in refusal("check program/fp64/* -q --flags bad.txt")
    assert "--flags" in run("price --flags", write("bad.txt", "-D total=1+"), code=2).stderr


@pytest.mark.parametrize("name", ["price", "implied-vol", "mandelbrot"])
def test_a_dump_names_its_device_in_json(name):
    said = report(name, "--dump a.bin")
    assert said["command"] == name
    assert said["devices"] == report("price -x 1")["devices"]
    assert Path("a.bin").stat().st_size > 0


def test_a_dump_says_once_that_it_falls_back():
    assert run("price -p 0 --device gpu --dump a.bin").stderr.count("falls back to the CPU") == 1


def test_a_job_of_several_programs_cannot_be_dumped():
    for words in ["implied-vol --greeks", "mandelbrot --frames 3"]:
        assert "drop --dump" in refusal(words, "--dump program.bin")


def test_processes_share_a_cache_unless_told_not_to():
    env = own_cache()
    run("price -x 1 --no-cache", env=env)
    assert not Path("cache/clproof").exists()
    racers = [
        subprocess.Popen(command("price -x 99 -q -e"), env=os.environ | env) for _ in range(4)
    ]
    assert [racer.wait() for racer in racers] == [0] * 4
    assert len(list(Path("cache/clproof").iterdir())) == 1
    run("price -x 1", env=env | faults(find="kernel", build="refuse"))
    run("price -x 1", env=env | faults(binary="refuse"))


def test_a_driver_that_fails_when_asked_for_argument_names_still_builds_a_program():
    env = os.environ | own_cache() | faults(option="-cl-kernel-arg-info")
    assert subprocess.check_output(PROGRAM.with_name("own_kernel"), env=env).startswith(b"Passed!")


def test_the_library_builds_and_caches_in_a_context_of_two_devices():
    words = [PROGRAM.with_name("unit_tests"), "--gtest_filter=*OfASharedContext*"]
    assert "[  PASSED  ] 1 test" in subprocess.check_output(
        words, env=os.environ | TWO_DEVICES, text=True
    )
