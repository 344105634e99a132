"""Running, verifying, timing and tuning a kernel of your own."""

import contextlib
import dataclasses
import math
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clproof import _core
from clproof._checking import (
    Case,
    FilePath,
    Finding,
    Setting,
    options_of,
    warn_if_unsanitized,
    with_findings,
)
from clproof._devices import Device
from clproof._kernel_keys import Arguments, joint_constraint, plain_value, setting_of
from clproof._running import ProgressCallback, unless_interrupted

Size = int | str
Constraint = str | Callable[..., object]

_KEYWORDS = {"code": "source", "kernel": "name", "global": "global_size", "local": "local_size"}


@dataclass(frozen=True)
class Timing:
    seconds: float
    """The median time of one run."""
    spread: float
    """The interquartile range, over the median."""
    samples: int
    flops_per_second: float | None
    bytes_per_second: float | None
    ceiling: str | None
    """The peak that limits the kernel on the roofline."""
    share: float | None
    """The fraction of that peak that the kernel reaches."""
    detail: str
    """What the outputs were compared with, if no values were given for them."""


@dataclass(frozen=True)
class Tuning:
    best: dict[str, Setting]
    seconds: float
    """The best one's time. It is NaN if Ctrl-C came before any candidate had passed."""
    candidates: list[dict[str, Any]]
    """A row for each: its parameters, and status, seconds, spread and detail. A parameter with one
    of those four names gets an underscore after it."""
    detail: str
    """What the outputs were compared with, if no values were given for them."""
    findings: list[Finding] = dataclasses.field(default_factory=list)
    """The sanitizer's notes on the best one."""
    sanitized: bool = False
    obstacle: str = ""
    """What kept the sanitizer from the best one."""


class Kernel:
    """A kernel with its arguments and its launch. The keys of a kernel file have the same meanings.

    `source` is OpenCL C, or the path of a file of it. Sizes may be expressions in the parameters.
    `arguments` has numbers, NumPy arrays, or dictionaries of a kernel file's keys. `reference`
    takes any of them by name, and returns the expected outputs by name. The tolerances apply to
    every output that has none of its own. A constraint is an expression, or a function that takes
    any of the parameters by name. `then` lists later launches, each a dictionary of the keys of a
    kernel file's [[then]].
    """

    def __init__(
        self,
        source: FilePath,
        name: str,
        global_size: Size | Sequence[Size],
        local_size: Size | Sequence[Size] | None = None,
        *,
        arguments: Mapping[str, Any],
        offset: Size | Sequence[Size] | None = None,
        then: Sequence[Mapping[str, Any]] | None = None,
        reference: Callable[..., Mapping[str, Any]] | None = None,
        absolute: float | None = None,
        relative: float | None = None,
        ulps: float | None = None,
        parameters: Mapping[str, Setting | Iterable[Setting]] | None = None,
        constraints: Constraint | Sequence[Constraint] | None = None,
        options: str | None = None,
        flops: float | str | None = None,
        bytes: float | str | None = None,
    ) -> None:
        if not name.isidentifier():
            raise ValueError(f"{name[:40]!r} is not a kernel's name; the source comes first")
        self._name = name
        self._folder = Path.cwd()
        self._arguments = Arguments(arguments)
        if reference is not None:
            self._arguments.expect_from(reference, arguments)
        bounds = {"absolute": absolute, "relative": relative, "ulps": ulps}
        self._arguments.add_tolerances({key: b for key, b in bounds.items() if b is not None})
        self._parameters: dict[str, Sequence[Setting]] = {
            key: [values] if isinstance(values, Setting) else list(values)
            for key, values in (parameters or {}).items()
        }
        if isinstance(constraints, str) or callable(constraints):
            constraints = [constraints]
        functions = [each for each in constraints or () if callable(each)]
        self._allows = joint_constraint(functions, self._parameters) if functions else None
        is_code = isinstance(source, str) and "{" in source
        self._keys: dict[str, Any] = {
            "version": 2,
            "code" if is_code else "source": source,
            "kernel": name,
            "options": options,
            "global": global_size,
            "local": local_size,
            "offset": offset,
            "then": then,
            "flops": flops,
            "bytes": bytes,
            "constraints": [each for each in constraints or () if not callable(each)],
            "parameters": self._parameters,
        }

    def _keys_with_arrays_in(self, array_folder: Path) -> _core.Keys:
        keys = self._keys | {
            "arguments": self._arguments.with_arrays_saved(array_folder, self._name)
        }
        return _core.Keys.of(
            {
                key: plain_value(value, _KEYWORDS.get(key) or key)
                for key, value in keys.items()
                if value is not None
            },
            _KEYWORDS | self._arguments.key_names,
            self._folder,
            array_folder,
            self._allows,
        )

    @contextlib.contextmanager
    def _saved_keys(self) -> Iterator[_core.Keys]:
        """Workers read the arrays from files, which last as long as the call."""
        with tempfile.TemporaryDirectory() as folder:
            yield self._keys_with_arrays_in(Path(folder).absolute())

    def save(self, folder: FilePath) -> Path:
        """Writes it as a kernel file, with its arrays, and gives that file's path."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        return self._keys_with_arrays_in(Path(folder).absolute()).save(folder)

    def run(
        self,
        settings: Mapping[str, Setting] | None = None,
        *,
        device: Device | None = None,
        timeout: float | None = None,
        seed: int | None = None,
    ) -> dict[str, NDArray[Any]]:
        """Runs it once, and gives its outputs by name. They are not verified.

        It raises Error if the kernel does not build, crashes, hangs, or writes outside its outputs.
        """
        options = options_of(settings, device=device, timeout=timeout, seed=seed)
        with self._saved_keys() as keys, tempfile.TemporaryDirectory() as folder:
            names, interrupted = keys.run(options, folder)
            outputs = {
                name: self._arguments.shaped_as_given(name, np.load(Path(folder, f"{name}.npy")))
                for name in names
            }
        return unless_interrupted(outputs, interrupted)

    def check(
        self,
        settings: Mapping[str, Setting] | None = None,
        *,
        device: Device | None = None,
        reference_device: Device | None = None,
        timeout: float | None = None,
        seed: int | None = None,
        sanitize: bool = True,
        strict: bool = False,
        progress: ProgressCallback | None = None,
    ) -> Case:
        """Sanitizes and verifies it, with the parameters' first values or else `settings`.

        If `strict`, a note fails, and so does a kernel that could not be sanitized.
        """
        options = options_of(
            settings,
            device=device,
            reference_device=reference_device,
            timeout=timeout,
            seed=seed,
            sanitize=sanitize,
            strict=strict,
        )
        with self._saved_keys() as keys:
            fields, interrupted = keys.check(options, progress)
        case = Case(**with_findings(fields))
        if case:
            warn_if_unsanitized(case.name, case.obstacle)
        return unless_interrupted(case, interrupted)

    def bench(
        self,
        settings: Mapping[str, Setting] | None = None,
        *,
        cold_cache: bool = False,
        device: Device | None = None,
        reference_device: Device | None = None,
        timeout: float | None = None,
        progress: ProgressCallback | None = None,
    ) -> Timing:
        """Verifies and times it. A wrong kernel has no time, so that raises Error."""
        options = options_of(
            settings,
            device=device,
            reference_device=reference_device,
            timeout=timeout,
            cold_cache=cold_cache,
        )
        with self._saved_keys() as keys:
            fields, interrupted = keys.bench(options, progress)
        if fields["status"] != "pass":
            raise KeyboardInterrupt() if interrupted else _core.Error(fields["detail"])
        timing: dict[str, Any] = {f.name: fields.get(f.name) for f in dataclasses.fields(Timing)}
        return unless_interrupted(Timing(**timing), interrupted)

    def tune(
        self,
        settings: Mapping[str, Setting] | None = None,
        *,
        budget: float | None = None,
        evaluations: int | None = None,
        resume: FilePath | None = None,
        cold_cache: bool = False,
        device: Device | None = None,
        reference_device: Device | None = None,
        timeout: float | None = None,
        jobs: int | None = None,
        sanitize: bool = True,
        strict: bool = False,
        progress: ProgressCallback | None = None,
    ) -> Tuning:
        """Finds the fastest parameters that are right, or raises Error if none is.

        It tries them all, unless it has a `budget` in seconds or a number of `evaluations`. It
        sanitizes the best, as `check` does.
        """
        options = options_of(
            settings,
            device=device,
            reference_device=reference_device,
            timeout=timeout,
            cold_cache=cold_cache,
            budget=budget,
            evaluations=evaluations,
            jobs=jobs,
            resume=resume,
            sanitize=sanitize,
            strict=strict,
        )
        with self._saved_keys() as keys:
            candidates, best, detail, of_best, interrupted = keys.tune(options, progress)
        if best is None and not interrupted:
            raise _core.Error(detail)
        rows = [
            {key + "_" * (key in fields): value for key, value in self._settings_of(macros).items()}
            | fields
            for macros, fields in candidates
        ]
        if best is None:
            tuning = Tuning({}, math.nan, rows, detail)
        else:
            macros, fields = candidates[best]
            tuning = Tuning(
                self._settings_of(macros), fields["seconds"], rows, detail, **with_findings(of_best)
            )
            warn_if_unsanitized("the best candidate", tuning.obstacle)
        return unless_interrupted(tuning, interrupted)

    def _settings_of(self, macros: Mapping[str, str]) -> dict[str, Any]:
        return {name: setting_of(macros[name]) for name in self._parameters}
