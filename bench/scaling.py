"""Host-to-host time at ten times the size, which should be ten times as long."""

from functools import partial

from harness import default_device, interleave, ratio, report, show


def seconds(command: str) -> float:
    return float(report(f"clproof {command} -q -t -i 2")["timing"]["host_to_host_seconds"])


def measure(rounds: int) -> None:
    side = 4000 if default_device()["type"] == "gpu" else 1000
    picture = "mandelbrot --double --counts /dev/null -W {} -H {}"
    square = picture.format(side, side)
    larger = picture.format(round(side * 10**0.5), round(side * 10**0.5))
    seahorse = " -x -0.743643887037151 -y 0.13182590420533 -xs 3e-5 --max-iterations 4096"
    inside = f"{square} -x -0.1 -xs 0.1 --brute-force --max-iterations"
    for name, (small, large) in {
        "options": ("price -x 10000000", "price -x 100000000"),
        "pixels of home": (f"{square} -x -0.5 -xs 3", f"{larger} -x -0.5 -xs 3"),
        "pixels of seahorse": (square + seahorse, larger + seahorse),
        "iterations inside": (f"{inside} 4096", f"{inside} 40960"),
    }.items():
        times = interleave(rounds, {"1": partial(seconds, small), "10": partial(seconds, large)})
        show(f"ten times the {name}", ratio(times, "10", "1"), "x")
