"""The Mandelbrot set."""

import operator
import os
import warnings
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from clproof import _core, _devices
from clproof._running import ProgressCallback

Coordinate = str | float | Decimal


@dataclass(frozen=True)
class Picture:
    counts: NDArray[np.uint32]
    """One for each sample: the shape is (height, width), times the antialias."""
    rgb: NDArray[np.uint8]
    max_iterations: int
    precision: str
    distances: NDArray[np.float32] | None = None
    """If asked for: each sample's distance estimate in pixels, and 0 at the limit."""


@dataclass(frozen=True)
class Minibrot:
    x: str
    y: str
    """The nucleus, as decimals with all the digits that its view needs."""
    size: str
    """The width of a view that shows all of it."""
    period: int
    max_iterations: int
    """An iteration limit at which its outline is clear."""


def _count(name: str, value: int) -> int:
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not 1 <= value < 2**32:
        raise ValueError(f"{name} is too {'small' if value < 1 else 'large'}: {value}")
    return operator.index(value)


def _view(
    x: Coordinate, y: Coordinate, size: Coordinate, width: int, height: int, rotate: float
) -> _core.View:
    if not isinstance(rotate, SupportsFloat):
        raise TypeError(f"rotate must be a number, not {rotate!r}")
    sides = _count("width", width), _count("height", height)
    return _core.View.of(str(x), str(y), str(size), *sides, float(rotate))


def find_minibrot(
    x: Coordinate = 0,
    y: Coordinate = 0,
    size: Coordinate = 4,
    width: int = 1024,
    height: int = 1024,
    *,
    rotate: float = 0,
) -> Minibrot | None:
    """The minibrot of lowest period whose nucleus is in a view, if any. It uses no device."""
    found = _core.find_minibrot(_view(x, y, size, width, height, rotate))
    return None if found is None else Minibrot(*found)


def mandelbrot(
    x: Coordinate = 0,
    y: Coordinate = 0,
    size: Coordinate = 4,
    width: int = 1024,
    height: int = 1024,
    *,
    max_iterations: int | Literal["auto"] = 1024,
    precision: Literal["auto", "float", "double", "deep", "deep-float"] = "auto",
    fma: bool | None = None,
    antialias: int = 1,
    palette: str | os.PathLike[str] = "classic",
    shading: Literal["none", "distance", "slope", "both"] = "none",
    distances: bool = False,
    rotate: float = 0,
    device: _devices.Device | None = None,
    progress: ProgressCallback | None = None,
) -> Picture:
    """Renders the view of width `size` about x + iy. Give a deep view's numbers as text.

    `progress` is called with a `Progress` as rows finish. If it raises, rendering stops.
    """
    _devices.require_own_driver()
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function, not {progress!r}")
    scene = _core.Scene.of(
        _view(x, y, size, width, height, rotate),
        None if max_iterations == "auto" else _count("max_iterations", max_iterations),
        precision,
        fma,
        _count("antialias", antialias),
        os.fspath(palette),
        shading,
    )
    if not scene.is_precise_enough:
        warnings.warn(f"{precision} precision cannot resolve this view; 'auto' would", stacklevel=2)
    counts = np.empty((int(height) * int(antialias), int(width) * int(antialias)), np.uint32)
    rgb = np.empty((height, width, 3), np.uint8)
    estimates = np.empty(counts.shape, np.float32) if distances else None
    renderer = _devices.renderer(device, scene.uses_fp64)
    with _devices.turn(renderer):
        resolved = renderer.draw(scene, counts, rgb, estimates, progress)
    return Picture(counts, rgb, resolved.max_iterations, resolved.precision, estimates)
