"""Verifying, timing and tuning a kernel of your own."""

import inspect
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from clproof import _core
from clproof._checking import Case, case_of
from clproof._command import report_of
from clproof._devices import Device
from clproof._kernel_file import write_kernel_file

Size = int | str
Setting = int | float | str


@dataclass(frozen=True)
class Timing:
    seconds: float
    """The median."""
    spread: float
    """The interquartile range, over the median."""
    samples: int
    flops_per_second: float | None
    bytes_per_second: float | None
    ceiling: str | None
    """What limits the kernel on the roofline."""
    share: float | None
    """Of that ceiling."""
    detail: str
    """What the outputs were compared with, if no values were given for them."""


@dataclass(frozen=True)
class Tuning:
    best: dict[str, Setting]
    seconds: float
    candidates: list[dict[str, Any]]
    """A row for each: its parameters, and status, seconds, spread and detail."""
    detail: str
    """What the outputs were compared with, if no values were given for them."""


def _entry(value: Any) -> Any:
    """An argument as a kernel file has it."""
    if isinstance(value, Mapping):
        return dict(value)
    if not hasattr(value, "__array__"):
        return value
    array = np.asarray(value)
    return {"file": array} if array.ndim > 0 or array.dtype.names else array[()]


def _known_value(name: str, value: Any) -> Any:
    """For the reference. It is a copy, in case that works in place."""
    if isinstance(value, Mapping):
        value = value.get("file", value.get("values"))
        if value is None or isinstance(value, str):
            raise TypeError(f"the reference takes {name}, so give that as an array")
    is_array = isinstance(value, list | tuple) or (hasattr(value, "__array__") and np.ndim(value))
    return np.array(value) if is_array else value


def _add_expected(
    entries: dict[str, Any], reference: Callable[..., Any], arguments: Mapping[str, Any]
) -> None:
    wanted = inspect.signature(reference).parameters
    everything = any(each.kind == each.VAR_KEYWORD for each in wanted.values())
    names = [name for name in arguments if everything or name in wanted]
    results = reference(**{name: _known_value(name, arguments[name]) for name in names})
    if not isinstance(results, Mapping) or not results:
        raise TypeError('the reference must return the outputs by name, such as {"y": 2 * x}')
    for name, values in results.items():
        entry = entries.get(name, {})
        if isinstance(entry, list | tuple):
            entry = {"values": entry}
        if not isinstance(entry, dict):
            raise TypeError(f"the reference returns {name}, which is not a buffer")
        array = np.asarray(values)
        is_repeated = array.ndim == 0 and bool(entry) and not array.dtype.names
        entries[name] = entry | {"expect": array[()] if is_repeated else array}


def _holds_records(entry: Mapping[str, Any]) -> bool:
    expected = entry.get("expect")
    return isinstance(expected, np.ndarray) and bool(expected.dtype.names) and "type" not in entry


def _options(options: str | None, code: str) -> str | None:
    """The kernel file is not in the current folder, which is where the caller's paths start."""

    def with_absolute_folder(match: re.Match[str]) -> str:
        return '-I "{}"'.format(os.path.abspath(match[1].strip("\"'")))

    text = re.sub(r"""(?<!\S)-I\s*("[^"]*"|'[^']*'|\S+)""", with_absolute_folder, options or "")
    return (f'{text} -I "{os.getcwd()}"' if "include" in code else text).strip() or None


def _flags(**values: Any) -> list[str]:
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in values.items()
        if value is not None and value is not False
    ]


class Kernel:
    """A kernel with its arguments and its launch. The keys of a kernel file have the same meanings.

    `source` is OpenCL C, or the path of a file of it. Sizes may be expressions in the parameters.
    `arguments` has numbers, NumPy arrays, or dictionaries of a kernel file's keys. `reference`
    takes any of them by name, and returns the expected outputs by name. The tolerances apply to
    every output that has none of its own.
    """

    def __init__(
        self,
        source: str | os.PathLike[str],
        name: str,
        global_size: Size | Sequence[Size],
        local_size: Size | Sequence[Size] | None = None,
        *,
        arguments: Mapping[str, Any],
        reference: Callable[..., Mapping[str, Any]] | None = None,
        absolute: float | None = None,
        relative: float | None = None,
        ulps: float | None = None,
        parameters: Mapping[str, Iterable[Setting]] | None = None,
        constraints: Sequence[str] | None = None,
        options: str | None = None,
        flops: float | str | None = None,
        bytes: float | str | None = None,
    ) -> None:
        if not name.isidentifier():
            raise ValueError(f"{name!r} is not a kernel's name")
        entries = {key: _entry(value) for key, value in arguments.items()}
        if reference is not None:
            _add_expected(entries, reference, arguments)
        bounds = {"absolute": absolute, "relative": relative, "ulps": ulps}
        bounds = {key: bound for key, bound in bounds.items() if bound is not None}
        tables = [entry for entry in entries.values() if isinstance(entry, dict)]
        outputs = [entry for entry in tables if "expect" in entry or entry.get("output")]
        if bounds and not outputs:
            raise ValueError('a tolerance needs a reference, or an argument with "output": True')
        for entry in outputs:
            if not entry.keys() & {"absolute", "relative", "ulps"} and not _holds_records(entry):
                entry.update(bounds)

        is_code = isinstance(source, str) and "{" in source
        self._name = name
        self._keys: dict[str, Any] = {
            "version": 1,
            "code" if is_code else "source": source if is_code else os.path.abspath(source),
            "kernel": name,
            "options": _options(options, str(source) if is_code else ""),
            "global": global_size,
            "local": local_size,
            "flops": flops,
            "bytes": bytes,
            "constraints": constraints,
            "arguments": entries,
            "parameters": {
                key: [values] if isinstance(values, str) else list(values)
                for key, values in (parameters or {}).items()
            },
        }

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Writes it as a kernel file, with its arrays, and gives that file's path."""
        keys = dict(self._keys)
        Path(folder).mkdir(parents=True, exist_ok=True)
        if "code" in keys:
            keys["source"] = f"{self._name}.cl"
            Path(folder, keys["source"]).write_text(keys.pop("code"), encoding="utf-8")
        return write_kernel_file(Path(folder), self._name, keys)

    def _report(
        self,
        command: str,
        settings: Mapping[str, Setting] | None,
        device: Device | None,
        reference_device: Device | None,
        **flags: Any,
    ) -> Any:
        words = _flags(**flags)
        words += [f"--set={key}={value}" for key, value in (settings or {}).items()]
        if reference_device is not None:
            words.append(f"--reference-device={reference_device.platform}:{reference_device.index}")
        with tempfile.TemporaryDirectory() as folder:
            try:
                return report_of(command, words, [str(self.save(folder))], device)
            except _core.InputError as error:
                # The caller has never seen the file, so its name and lines would mean nothing.
                message = re.sub(r"^'.*?[.]toml'(, line \d+,|:) ", "", str(error))
                message = re.sub(r"'[^']*[.]npy' holds", "the array holds", message)
                raise _core.InputError(message) from None

    def check(
        self,
        settings: Mapping[str, Setting] | None = None,
        *,
        device: Device | None = None,
        reference_device: Device | None = None,
        timeout: float | None = None,
    ) -> Case:
        """Verifies it, with the parameters' first values unless `settings` has others."""
        report = self._report("check", settings, device, reference_device, timeout=timeout)
        return case_of(report["cases"][0])

    def bench(
        self,
        settings: Mapping[str, Setting] | None = None,
        *,
        cold_cache: bool = False,
        device: Device | None = None,
        reference_device: Device | None = None,
        timeout: float | None = None,
    ) -> Timing:
        """Verifies and times it. A wrong kernel has no time, so that raises Error."""
        entry = self._report(
            "bench", settings, device, reference_device, cold_cache=cold_cache, timeout=timeout
        )["benchmarks"][-1]
        if entry["status"] != "pass":
            raise _core.Error(entry["detail"])
        optional = ["flops_per_second", "bytes_per_second", "ceiling", "share"]
        return Timing(
            entry["seconds"],
            entry["spread"],
            entry["samples"],
            detail=entry.get("detail", ""),
            **{key: entry.get(key) for key in optional},
        )

    def tune(
        self,
        settings: Mapping[str, Setting] | None = None,
        *,
        budget: float | None = None,
        evaluations: int | None = None,
        resume: str | os.PathLike[str] | None = None,
        cold_cache: bool = False,
        device: Device | None = None,
        reference_device: Device | None = None,
        timeout: float | None = None,
    ) -> Tuning:
        """Finds the fastest parameters that are right, or raises Error if none is.

        It tries them all, unless it has a `budget` in seconds or a number of `evaluations`.
        """
        found = self._report(
            "tune",
            settings,
            device,
            reference_device,
            budget=budget,
            evaluations=evaluations,
            resume=resume and os.fspath(resume),
            cold_cache=cold_cache,
            timeout=timeout,
        )["workloads"][0]
        rows = [
            each["settings"]
            | {
                "status": each["status"],
                "seconds": each.get("seconds"),
                "spread": each.get("spread"),
                "detail": each.get("rejected", ""),
            }
            for each in found["candidates"]
        ]
        if "best" not in found:
            raise _core.Error(found.get("detail") or f"no candidate passed: {rows[0]['detail']}")
        return Tuning(found["best"], found["seconds"], rows, found.get("detail", ""))
