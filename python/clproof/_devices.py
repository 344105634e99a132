"""Choosing devices, and keeping their engines warm."""

import functools
import os
import threading
from dataclasses import dataclass, field

from clproof import _core

_process_of_driver: int | None = None


@dataclass(frozen=True)
class Device:
    platform: int
    index: int
    type: str
    name: str
    driver_version: str
    compute_units: int
    global_memory_bytes: int
    fp64: bool
    host: str = field(default="", compare=False)
    platform_version: str = field(default="", compare=False)
    pci_address: str = field(default="", compare=False)
    uuid: str = field(default="", compare=False)


def require_own_driver() -> None:
    """A driver's threads do not survive a fork, so a child that used it would hang."""
    global _process_of_driver
    if _process_of_driver not in (None, os.getpid()):
        raise _core.Error(
            "OpenCL was started before this process forked, and cannot be used in it; "
            "use multiprocessing's 'spawn' or 'forkserver' method, or fork before the first call"
        )
    _process_of_driver = os.getpid()


def _described(every: bool, fp64_only: bool) -> list[Device]:
    require_own_driver()
    return [Device(*fields) for fields in _core.devices(every, fp64_only)]


def devices() -> list[Device]:
    """Every device, best first. Raises UnavailableError if there is no driver."""
    return _described(every=True, fp64_only=False)


def _indices(device: Device | None, fp64: bool) -> list[tuple[int, int]]:
    if not isinstance(device, Device | None):
        raise TypeError("device must be one of clproof.devices()")
    chosen = _described(every=False, fp64_only=fp64) if device is None else [device]
    return [(each.platform, each.index) for each in chosen]


@functools.cache
def turn(engine: _core.Pricer | _core.Renderer) -> threading.Lock:
    """Calls to one engine take turns. Ctrl-C can end a wait for this lock, but not for its own."""
    return threading.Lock()


@functools.cache
def pricer(device: Device | None) -> _core.Pricer:
    return _core.Pricer.on(_indices(device, fp64=True))


@functools.cache
def _renderer_on(indices: tuple[tuple[int, int], ...]) -> _core.Renderer:
    return _core.Renderer.on(list(indices))


@functools.cache
def renderer(device: Device | None, fp64: bool) -> _core.Renderer:
    return _renderer_on(tuple(_indices(device, fp64)))
