import mpmath
import numpy as np
import pytest
from support import DATA, refusal, report


@pytest.mark.parametrize(
    ("words", "period"),
    [
        (["-x -1.7 -xs 0.3"], 3),
        (["-x -0.75 -y 0.1 -xs 0.05"], 27),  # Among bulbs of lower period.
        ([DATA / "pictures/minibrot-1e40.kfr", "-xs 1e-30"], 54),
        (["-y 1 -xs 1e-200 --rotate 30 --imaginary down"], 535),
    ],
)
def test_a_minibrot_is_found_and_framed(words, period):
    said = report("mandelbrot --find-minibrot -W 64 -H 48 --counts c.npy", *words)
    scene = said["scene"]
    assert said["period"] == period
    with mpmath.workdps(500):
        z, derivative, c = 0, 0, mpmath.mpc(scene["xpos"], scene["ypos"])
        for _ in range(period):
            z, derivative = z * z + c, 2 * z * derivative + 1
        assert abs(z / derivative) < mpmath.mpf(scene["xsize"]) * 1e-6
    inside = np.load("c.npy") == scene["max_iterations"]
    # The set's area is 1.5, and the frame's is 4.5 by 6.
    assert inside.mean() == pytest.approx(1.5 / 27, rel=0.3)
    assert inside[24, 32]
    assert not inside[[0, -1]].any()


def test_a_view_with_none_is_refused():
    assert "no minibrot" in refusal("mandelbrot --find-minibrot -x 1 -xs 0.1")


def test_one_past_the_limit_is_refused_by_its_size():
    assert "1e-10000" in refusal("mandelbrot --find-minibrot -y 1 -xs 1e-5100")
