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
from kernel_files import FAST, HANGS, MALFORMED, MODES, SCALE, modes_file
from support import ROOT, children, write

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
threading.Timer(0.6, os.kill, [os.getpid(), signal.SIGINT]).start()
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


def kernel_text(mode):
    """An expression for a Kernel, in another interpreter."""
    arguments = {"factor": 2, "x": {"fill": 1, "size": 64}, "y": {"size": 64, "expect": 2}}
    keys = {"arguments": arguments, "parameters": {"MODE": mode}}
    return f"clproof.Kernel({SCALE.replace('BODY', MODES)!r}, 'scale', 64, 8, **{keys})"


def test_only_workers_load_the_driver_to_check_bench_and_tune():
    modes_file([FAST])
    result = python(f"""
kernel, device = {kernel_text(FAST)}, clproof.Device(0, 0, "cpu", "", "", 1, 1, True)
assert kernel.tune(device=device, reference_device=device).best and kernel.run()
assert clproof.bench("k.toml")
assert not clproof.check("k.toml", settings={{"MODE": 0}}, reproducers="out", sanitize=False)
print("libpocl" in open("/proc/self/maps").read(), flush=True)
import os
if os.fork() == 0:
    print(len(clproof.devices()) > 0, "libpocl" in open("/proc/self/maps").read())
else:
    os.wait()
""")
    assert (result.stdout, result.stderr) == ("False\nTrue True\n", "")


def test_a_driver_that_crashes_as_it_loads_is_an_error():
    write("crash.c", "__attribute__((constructor)) void load(void) { __builtin_trap(); }")
    subprocess.run(["cc", "-shared", "-fPIC", "crash.c", "-o", "crash.so"], check=True)
    write("crash.icd", os.path.abspath("crash.so"))
    result = python("clproof.check('half/vload_half/global')", OCL_ICD_VENDORS=os.getcwd())
    assert result.returncode == 1
    assert "Error: listing the devices: the process died of SIG" in result.stderr
    result = python(f"{kernel_text(FAST)}.check()", OCL_ICD_VENDORS="absent")
    assert "UnavailableError: no OpenCL driver" in result.stderr


def test_workers_print_nothing_and_do_without_a_cache_folder():
    modes_file([MALFORMED])
    code = """
print(clproof.check("k.toml").cases[0].detail)
print(clproof.bench("k.toml").benchmarks[0].detail)"""
    result = python(code, POCL_CACHE_DIR="/dev/null/cache")
    assert (result.stdout.count("undeclared identifier 'missing'"), result.stderr) == (2, "")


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
    code = f"import clproof\n{kernel_text(HANGS)}.tune()"
    env = os.environ | {"TMPDIR": os.getcwd()}
    with subprocess.Popen([sys.executable, "-c", code], env=env) as process:
        # The search makes its folder after the worker that lists the devices has ended.
        while not (any(Path().glob("clproof-??????")) and (started := workers_of(process.pid))):
            assert process.poll() is None
            time.sleep(0.02)
        worker = os.pidfd_open(started[0])
        process.send_signal(number)
    ended = select.select([worker], [], [], 5)[0]
    if not ended:
        signal.pidfd_send_signal(worker, signal.SIGKILL)
    os.close(worker)
    assert ended
