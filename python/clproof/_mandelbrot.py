"""The Mandelbrot set."""

import operator
import os
import warnings
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from clproof import _core, _devices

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


def _count(name: str, value: int) -> int:
    if not 1 <= operator.index(value) < 2**32:
        raise ValueError(f"{name} is too {'small' if value < 1 else 'large'}: {value}")
    return operator.index(value)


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
) -> Picture:
    """Renders the view of width `size` about x + iy. Give a deep view's numbers as text."""
    _devices.require_own_driver()
    width, height = _count("width", width), _count("height", height)
    antialias = _count("antialias", antialias)
    cap = None if max_iterations == "auto" else _count("max_iterations", max_iterations)
    scene = _core.Scene.of(
        str(x),
        str(y),
        str(size),
        width,
        height,
        rotate,
        cap,
        precision,
        fma,
        antialias,
        os.fspath(palette),
        shading,
    )
    if not scene.is_resolved:
        warnings.warn(f"{precision} precision cannot resolve this view; 'auto' would", stacklevel=2)
    counts = np.empty((height * antialias, width * antialias), np.uint32)
    rgb = np.empty((height, width, 3), np.uint8)
    estimates = np.empty(counts.shape, np.float32) if distances else None
    renderer = _devices.renderer(device, scene.uses_fp64)
    with _devices.turn(renderer):
        resolved = renderer.draw(scene, counts, rgb, estimates)
    return Picture(counts, rgb, resolved.max_iterations, resolved.precision, estimates)
