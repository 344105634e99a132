"""The burn-in test."""

import operator
import os
from dataclasses import dataclass
from typing import Any, Literal

from clproof import _core
from clproof._devices import Device
from clproof._running import ProgressCallback, unless_interrupted


@dataclass(frozen=True)
class LoadError:
    kind: str
    """wrong_bits, stuck_bits, aliased_addresses, lost_work, blind_comparison; or a fault: crash,
    timeout or fail."""
    seconds: float
    """When it was found, counted from the start of the soak."""
    detail: str
    address: int | None = None
    """For the memory load: bytes from the start of the tested memory."""
    work_item: int | None = None


@dataclass(frozen=True)
class LoadReport:
    status: str
    """pass, skip, fail, crash, timeout, error, invalid or internal."""
    passes: int
    wrong_passes: int
    unit: str
    per_second: float | None
    """The sustained rate, if a pass was timed."""
    floor: float | None
    """The minimum rate, from the baseline."""
    samples: list[tuple[float, float]]
    """The rate over time, as pairs of seconds and a rate."""
    errors: list[LoadError]


@dataclass(frozen=True)
class DeviceReport:
    device: Device
    passed: bool
    seconds: float
    memory_bytes: int
    """How much memory was tested."""
    failures: list[str]
    warnings: list[str]
    loads: dict[str, LoadReport]

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True)
class SoakReport:
    passed: bool
    seed: int
    failures: list[str]
    """Every reason that it failed, including a missing device. Each names its device or host."""
    devices: list[DeviceReport]

    def __bool__(self) -> bool:
        return self.passed


def _load_of(fields: tuple[Any, ...]) -> LoadReport:
    status, passes, wrong_passes, unit, per_second, floor, samples, errors = fields
    errors = [LoadError(*each) for each in errors]
    return LoadReport(status, passes, wrong_passes, unit, per_second, floor, samples, errors)


def _device_report_of(fields: tuple[Any, ...]) -> DeviceReport:
    device, passed, seconds, memory_bytes, failures, warnings, loads = fields
    by_name = {name: _load_of(load) for name, load in loads.items()}
    return DeviceReport(Device(*device), passed, seconds, memory_bytes, failures, warnings, by_name)


def _require_range(keyword: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise ValueError(f"{keyword} must be from {low} to {high}, not {value!r}")


def soak(
    *loads: str,
    duration: float,
    device: Device | Literal["cpu", "gpu", "all"] | None = None,
    memory_bytes: int | None = None,
    memory_fraction: float | None = None,
    seed: int | None = None,
    expect_devices: int | None = None,
    baseline: str | os.PathLike[str] | None = None,
    floor: float | None = None,
    timeout: float = 60,
    progress: ProgressCallback | None = None,
) -> SoakReport:
    """Runs the loads that match any of the globs, or all, for `duration` seconds.

    `baseline` is the saved output of `clproof soak --json`. A load fails if its rate is under the
    fraction `floor` (0.9) of its rate there. Ctrl-C raises Interrupted, with the report so far.
    """
    if not isinstance(device, Device) and device not in (None, "cpu", "gpu", "all"):
        raise TypeError("device must be 'cpu', 'gpu', 'all' or one of clproof.devices()")
    if memory_bytes is not None and memory_fraction is not None:
        raise ValueError("give memory_bytes or memory_fraction, not both")
    if floor is not None and baseline is None:
        raise ValueError("floor needs a baseline to be a fraction of")
    memory_bytes, seed, expect_devices = (
        None if each is None else operator.index(each)
        for each in (memory_bytes, seed, expect_devices)
    )
    _require_range("duration", duration, 0.001, 10**7)
    _require_range("timeout", timeout, 0.001, 10**7)
    _require_range("memory_bytes", memory_bytes, 2**20, 2**50)
    _require_range("memory_fraction", memory_fraction, 0.01, 1)
    _require_range("floor", floor, 0.01, 1)
    _require_range("seed", seed, 0, 2**64 - 1)
    _require_range("expect_devices", expect_devices, 1, 2**32 - 1)
    (passed, seed_used, failures, devices), interrupted = _core.soak(
        list(loads),
        float(duration),
        (device.platform, device.index) if isinstance(device, Device) else device or "best",
        memory_bytes,
        memory_fraction,
        seed,
        expect_devices,
        None if baseline is None else os.fsencode(baseline),
        floor,
        float(timeout),
        progress,
    )
    report = SoakReport(passed, seed_used, failures, [_device_report_of(each) for each in devices])
    return unless_interrupted(report, interrupted)
