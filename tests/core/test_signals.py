"""A signal ends a job, and leaves its files as they were."""

import fcntl
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from mishaps import folder, write_inputs
from support import (
    command,
    faults,
    in_progress,
    write,
)


@pytest.mark.parametrize(("job", "number"), [("check", signal.SIGINT), ("bench", signal.SIGTERM)])
def test_a_signal_leaves_no_temporary_folder(job, number):
    write_inputs()
    Path("tmp/clproof-another").mkdir(parents=True)
    # The worker builds a source that has headers in an empty folder, and hangs there.
    env = os.environ | faults(find="include", build="hang") | {"TMPDIR": "tmp"}
    with subprocess.Popen(command(job, "c.toml --timeout 60"), env=env) as process:
        while not list(Path("tmp").glob("*/*/0/1")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(30) == -number
    assert list(Path("tmp").iterdir()) == [Path("tmp/clproof-another")]


POSTER = "mandelbrot -xs 1e-3 -x -0.75 -W 90000 -H 90000"


@pytest.mark.parametrize("number", [signal.SIGQUIT, signal.SIGTERM, signal.SIGXCPU])
def test_a_signal_ends_the_job_after_the_compiler_has_run(number):
    def prepare():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(number, signal.SIG_DFL)

    write("out", "earlier")
    with in_progress(POSTER, "--no-cache -o out", preexec_fn=prepare) as process:
        process.send_signal(number)
        assert process.wait(30) == -number
    assert folder() == {"out": b"earlier"}


def test_a_signal_in_the_middle_of_a_book_leaves_the_earlier_file():
    write("out", "earlier")
    with subprocess.Popen(command("price - -o out"), stdin=subprocess.PIPE) as process:
        # This is more than a pipe holds, so it returns only once the job is reading.
        process.stdin.write(b"type,spot,strike,time,rate,vol\n" + b"call,1,1,1,0,0.2\n" * 200_000)
        process.stdin.flush()
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == -signal.SIGTERM
    assert folder() == {"out": b"earlier"}


def test_only_a_later_signal_ends_a_job_that_is_stuck_writing_its_report():
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    words = command("soak fp32 --duration 5")  # It logs a line after each tenth.
    process = subprocess.Popen(words, stdout=writer, stderr=subprocess.PIPE)
    with process, open(reader), open(writer, "w"):
        try:
            assert process.stderr.readline().startswith(b"Soaking")
            for seconds in [0.1, 1.2]:
                process.send_signal(signal.SIGTERM)
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(seconds)
            process.send_signal(signal.SIGTERM)
            assert process.wait(30) == -signal.SIGTERM
        finally:
            process.kill()
