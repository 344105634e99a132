"""What distance estimates cost, and deep zoom in floats beside deep zoom in doubles."""

from collections.abc import Callable
from functools import partial

from drawing import LOCATIONS, POSTER, command_for
from harness import default_device, fresh_seconds, interleave, ratio, report, show, typical

SHADED = "--shading both"


def kernel_seconds(command: str) -> float:
    return float(report(f"{command} -t -i 2 -o /dev/null")["timing"]["kernel_seconds"])


def compare(rounds: int, name: str, command: str, flags: str, most: float | None) -> None:
    """The command with more flags against itself, as a whole process and by kernel time."""
    calls: dict[str, Callable[[], float]] = {
        "whole": partial(fresh_seconds, command, "plain.png"),
        "other whole": partial(fresh_seconds, f"{command} {flags}", "other.png"),
        "kernels": partial(kernel_seconds, command),
        "other kernels": partial(kernel_seconds, f"{command} {flags}"),
    }
    times = interleave(rounds, calls)
    show(f"{name}, kernels", typical(times, "kernels") * 1000, "ms")
    show(f"  with {flags}, kernels", ratio(times, "other kernels", "kernels"), "x", most=most)
    show(f"  with {flags}, whole process", ratio(times, "other whole", "whole"), "x", most=most)


def measure(rounds: int) -> None:
    gpu = default_device()["type"] == "gpu"
    shallow = "-W 3840 -H 2160" if gpu else "-W 1920 -H 1080"
    # Floats cannot resolve the poster's own width.
    for precision, size in [("float", 0.4), ("double", 0.0065)]:
        command = f"{POSTER} -xs {size} {shallow} --precision {precision} --palette ocean"
        compare(rounds, f"{size} wide in {precision}", command, SHADED, most=1.6)
    for name in LOCATIONS:
        command = command_for(name, *((3840, 2160) if gpu else (640, 360)))
        compare(rounds, name, command, SHADED, most=1.6)
        compare(rounds, name, command, "--precision deep-float", most=1 if gpu else None)
