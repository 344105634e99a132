"""How promptly a long rendering yields, and what a second, slower device does to a job."""

import signal
import subprocess
import time

from harness import default_device, interleave, ratio, report, seconds_of, show, typical

INSIDE = "clproof mandelbrot -x -0.1 -xs 0.1 --brute-force --double --counts /dev/null -t -q"


def seconds_to_stop(command: str) -> float:
    # A background job ignores Ctrl-C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command.split(), stdout=subprocess.DEVNULL) as process:
        time.sleep(4)
        if process.poll() is not None:
            raise RuntimeError(f"it ended before it could be stopped: {command}")
        process.send_signal(signal.SIGINT)
        return seconds_of(process.wait)


def measure(rounds: int) -> None:
    gpu = default_device()["type"] == "gpu"
    side = 512 if gpu else 48
    timing = report(f"{INSIDE} -W {side} -H {side} --max-iterations 100000000")["timing"]
    show("longest launch, limit 100 million", timing["longest_launch_seconds"], "s", most=0.5)
    for name, flags in {
        "a limit of 100 million": "-W 4000 -H 4000 --max-iterations 100000000",
        "a poster": "-W 200000 -H 200000 -o poster.png",
    }.items():
        show(f"Ctrl-C during {name}", seconds_to_stop(f"{INSIDE} {flags}"), "s", most=1)
    if not gpu:
        return

    def host_to_host(devices: str) -> float:
        flags = f"-W 8192 -H 8192 --max-iterations 65536 --device {devices}"
        return float(report(f"{INSIDE} {flags}")["timing"]["host_to_host_seconds"])

    times = interleave(
        rounds, {"gpu": lambda: host_to_host("gpu"), "all": lambda: host_to_host("all")}
    )
    show("a job on the GPU alone", typical(times, "gpu"), "s")
    show("its time with the CPU too", ratio(times, "all", "gpu"), "x", most=1.05)
