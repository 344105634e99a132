"""Python with threads, signals, forks and other processes."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, children

import clproof


def python(code, **env):
    return subprocess.run(
        [sys.executable, "-c", "import clproof\n" + code],
        env=os.environ | env,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize("rows", [1, 2_000_000])
def test_python_exits_cleanly_while_a_daemon_thread_prices(rows):
    result = python(
        "import numpy, threading, time\n"
        f"spots = numpy.full({rows}, 100.0)\n"
        "def work():\n"
        "    while True: clproof.price(spots, 100, 1, 0.2)\n"
        "clproof.price(spots, 100, 1, 0.2)\n"
        "threading.Thread(target=work, daemon=True).start()\n"
        "time.sleep(0.2)"
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_threads_keep_their_own_results():
    def intrinsic(spot):
        return set(clproof.price(np.full(5000, spot), 1, 0, 0))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(intrinsic, range(1, 60))) == [{value} for value in range(59)]


def test_several_threads_may_make_the_first_call():
    result = python("""
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(4) as pool:
    print(*pool.map(lambda spot: clproof.price(spot, 1, 0, 0), range(2, 6)))
""")
    assert result.stdout == "1.0 2.0 3.0 4.0\n", result.stderr


def test_ctrl_c_from_another_thread_ends_an_endless_job():
    result = python("""
import os, signal, threading
clproof.mandelbrot(size=1e-6, width=1, height=1)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    clproof.mandelbrot(-1.9, "-1.220703125e-10", "1e-6", 4096, 1, max_iterations=2**32 - 1)
except KeyboardInterrupt:
    print(clproof.mandelbrot(width=1, height=1).counts.shape)
""")
    assert result.stdout == "(1, 1)\n", result.stderr


def test_ctrl_c_ends_a_wait_behind_another_threads_call():
    endless = "mandelbrot(-1.9, '-1.220703125e-10', '1e-6', 4096, 1, max_iterations=2**32 - 1)"
    waiting = "mandelbrot(size=1e-6, width=1, height=1)"
    result = python(f"""
import os, signal, threading, time
clproof.{waiting}
threading.Thread(target=lambda: clproof.{endless}, daemon=True).start()
threading.Timer(1.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    while True:
        clproof.{waiting}
        time.sleep(0.01)
except KeyboardInterrupt:
    print("interrupted", flush=True)
    os._exit(0)
""")
    assert result.stdout == "interrupted\n", result.stderr


def test_a_fork_works_before_first_use_and_raises_after():
    result = python("""
import os, sys
def in_child():
    if os.fork() == 0:
        try:
            print(clproof.price(3, 1, 0, 0))
        except clproof.Error as error:
            print(error)
        sys.exit()
    assert os.wait()[1] == 0
in_child()
clproof.price(1, 1, 1, 1)
in_child()
""")
    first, second = result.stdout.splitlines()
    assert (first, result.returncode) == ("2.0", 0)
    assert "spawn" in second


def test_no_driver_says_how_to_get_one():
    Path("empty").mkdir()
    last_line = python("clproof.price(1, 1, 1, 1)", OCL_ICD_VENDORS="empty").stderr.splitlines()[-1]
    assert "UnavailableError" in last_line
    assert "pocl-opencl-icd" in last_line


def test_the_dask_example():
    output = subprocess.check_output(
        [sys.executable, ROOT / "examples/dask_book.py"], text=True, timeout=300
    )
    assert output == "100001 options; at the money: 10.450584\n"


def workers_of(process):
    """A driver may start other children, and they and its threads may end at any time."""
    with contextlib.suppress(OSError):
        found = children(process)
        return [
            each
            for each in found
            if b"worker" in Path(f"/proc/{each}/cmdline").read_bytes().split(b"\0")
        ]
    return []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_worker_ends_with_the_interpreter(number: int) -> None:
    code = """import clproof
source = "kernel void k(global int* y) { while (*(volatile global int*)y) {} }"
arguments = {"y": {"values": [1], "expect": [0]}}
clproof.Kernel(source, "k", 1, arguments=arguments).tune()"""
    env = os.environ | {"TMPDIR": os.getcwd()}
    with subprocess.Popen([sys.executable, "-c", code], env=env) as process:
        while not (started := workers_of(process.pid)):
            assert process.poll() is None
            time.sleep(0.02)
        worker = os.pidfd_open(started[0])
        process.send_signal(number)
    ended = select.select([worker], [], [], 5)[0]
    if not ended:
        signal.pidfd_send_signal(worker, signal.SIGKILL)
    os.close(worker)
    assert ended
