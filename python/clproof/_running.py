"""What the long calls share: progress, warnings and Ctrl-C. python/observer.hpp is the C++ half."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

_Results = TypeVar("_Results")


@dataclass(frozen=True)
class Progress:
    stage: str
    """What is being done, such as "Checking"."""
    fraction: float
    """How much of that stage is done, from 0 to 1."""
    detail: str
    """Optional text, such as "412 of 886 cases, 0 failed"."""


ProgressCallback = Callable[[Progress], object]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a call. `results` is what the call would return for the work that was done."""

    def __init__(self, results: Any) -> None:
        super().__init__()
        self.results = results


def unless_interrupted(results: _Results, interrupted: bool) -> _Results:
    if interrupted:
        raise Interrupted(results)
    return results


def warn(message: str) -> None:
    """A binding calls it, so the caller's own code is two frames above."""
    warnings.warn(message, RuntimeWarning, stacklevel=3)
