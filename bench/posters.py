"""The memory of very large pictures. pngcheck inflates all of each."""

from harness import MIB, cost, output, show


def measure(_rounds: int) -> None:
    for side, most in [(16_000, 512), (70_000, 1024)]:
        poster = cost(f"clproof mandelbrot -q -x -0.5 -xs 3 -W {side} -H {side} -o poster.png")
        output("pngcheck poster.png")
        show(f"{side:,} x {side:,}, valid", poster.seconds, "s")
        show("its memory", poster.peak_bytes / MIB, "MiB", most=most)
