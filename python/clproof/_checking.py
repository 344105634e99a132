"""Testing a driver, and measuring a device."""

import dataclasses
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clproof import _core
from clproof._devices import Device
from clproof._running import ProgressCallback, unless_interrupted

Setting = int | float | str
FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Finding:
    """Undefined behaviour that the sanitizer found in a kernel."""

    kind: str
    """Such as out-of-bounds or race."""
    severity: str
    """Either error or note."""
    file: str
    line: int
    work_item: tuple[int, ...]
    """The global id of one work-item that did it."""
    message: str
    other_line: int | None
    """The line of a race's other access, or of the other end of an uninitialised value's way."""
    report: str = dataclasses.field(repr=False)
    """The lines that the command prints, with the source's text and the calls that led there."""

    def __str__(self) -> str:
        return self.report.rstrip()


@dataclass(frozen=True)
class Case:
    name: str
    status: str
    """One of pass, advisory, fail, crash, timeout, error, flaky, internal and skip."""
    detail: str
    expected: bool
    """Whether the file of known failures excuses it."""
    max_ulp: float | None = None
    allowed_ulp: float | None = None
    build_log: str = ""
    """The compiler's log, if the program did not build."""
    beyond_known: str | None = None
    """How the failure exceeds the known failure of this case, if there is one."""
    reproducer: Path | None = None
    """The folder of a C program that shows the failure, if one was asked for."""
    findings: list[Finding] = dataclasses.field(default_factory=list, hash=False)
    sanitized: bool = False
    obstacle: str = ""
    """What kept the sanitizer from a kernel of your own."""
    blame: str | None = None
    """For a failure of your own kernel: kernel, driver or unknown."""
    blame_reason: str = ""
    """The evidence for that, or what would settle it."""

    @property
    def passed(self) -> bool:
        """An advisory case met the specification, though not one of its recommendations."""
        return self.status in ("pass", "advisory")

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """A failed assert shows only so much, so this leaves out what is empty or repeated."""
        left_out = ["sanitized", "blame_reason", *([] if self.passed else ["findings"])]
        shown = (
            f"{key}={value!r}"
            for key, value in vars(self).items()
            if value not in (None, "", []) and value is not False and key not in left_out
        )
        return f"Case({', '.join(shown)})"

    def __str__(self) -> str:
        lines = [f"{self.status} {self.name}: {self.detail}".removesuffix(": ")]
        lines += map(str, self.findings)
        if self.obstacle:
            lines.append(f"Not sanitized: {self.obstacle}")
        if self.blame:
            lines.append(f"Blame: {self.blame}; {self.blame_reason}")
        return "\n".join(lines)


@dataclass(frozen=True)
class CheckReport:
    passed: bool
    """Whether something was verified, and nothing failed that was not expected."""
    cases: list[Case]

    def __bool__(self) -> bool:
        return self.passed

    @property
    def failures(self) -> list[Case]:
        """The failures that were not expected."""
        return [c for c in self.cases if not (c.passed or c.expected or c.status == "skip")]


@dataclass(frozen=True)
class Benchmark:
    """Only a benchmark that passed has a rate and a time."""

    name: str
    status: str
    detail: str
    unit: str | None = None
    per_second: float | None = None
    """The rate, in that unit."""
    seconds: float | None = None
    """The median time of one run."""
    spread: float | None = None
    """The interquartile range, over the median."""
    samples: int = 0
    flops_per_second: float | None = None
    bytes_per_second: float | None = None
    """Only a kernel file has these two rates."""
    ceiling: str | None = None
    """The peak that limits it on the roofline."""
    share: float | None = None
    """The fraction of that peak that it reaches."""


@dataclass(frozen=True)
class BenchReport:
    passed: bool
    """Whether something was measured, and every result was verified."""
    benchmarks: list[Benchmark]
    """The chosen benchmarks, after the peaks that they are compared with."""

    def __bool__(self) -> bool:
        return self.passed


def with_findings(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a Case or a Tuning, with a Finding for each of the binding's dictionaries."""
    return {**fields, "findings": [Finding(**each) for each in fields.get("findings", ())]}


def warn_if_unsanitized(name: str, obstacle: str) -> None:
    """A pass is true either way, and no summary is printed that would tell the two apart."""
    if obstacle:
        warnings.warn(f"{name} was not sanitized: {obstacle}", RuntimeWarning, stacklevel=3)


def options_of(settings: Mapping[str, Setting] | None, **keywords: object) -> _core.Options:
    """The options of a call. A keyword that is None keeps its default."""
    keywords["settings"] = {
        name: str(int(value) if isinstance(value, bool) else value)
        for name, value in (settings or {}).items()
    }
    options = _core.Options()
    for keyword, value in keywords.items():
        given = _core.Address(value.platform, value.index) if isinstance(value, Device) else value
        try:
            if given is not None:
                setattr(options, keyword, given)
        except TypeError:
            hint = "; give one of clproof.devices()" if keyword.endswith("device") else ""
            raise TypeError(f"{keyword} cannot be {value!r}{hint}") from None
    return options


def check(
    *patterns: FilePath,
    expect: FilePath | None = None,
    device: Device | None = None,
    quick: bool = False,
    exclude: str | Iterable[str] = (),
    exhaustive: bool = False,
    shard: tuple[int, int] = (1, 1),
    seed: int | None = None,
    duration: float | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    resume: FilePath | None = None,
    reproducers: FilePath | None = None,
    compiler_flags: str = "",
    settings: Mapping[str, Setting] | None = None,
    reference_device: Device | None = None,
    sanitize: bool = True,
    strict: bool = False,
    progress: ProgressCallback | None = None,
) -> CheckReport:
    """Runs the cases that match any of the globs, or all; with `quick`, a sample of them.

    A path is a kernel file, or a folder of them. `expect` is a file of known failures. The other
    keywords are the flags of `clproof check`: `shard=(1, 4)` is `--shard 1/4`, `settings` is
    `--set`, and `sanitize=False` is `--no-sanitize`.
    """
    options = options_of(
        settings,
        device=device,
        reference_device=reference_device,
        timeout=timeout,
        compiler_flags=compiler_flags,
        jobs=jobs,
        resume=resume,
        seed=seed,
        sanitize=sanitize,
        strict=strict,
    )
    paths = [os.fspath(each) for each in patterns]
    excluded = [exclude] if isinstance(exclude, str) else list(exclude)
    passed, cases, interrupted = _core.check(
        paths, options, excluded, quick, exhaustive, shard, duration, expect, reproducers, progress
    )
    report = CheckReport(passed, [Case(**with_findings(each)) for each in cases])
    for case in filter(None, report.cases):
        warn_if_unsanitized(case.name, case.obstacle)
    return unless_interrupted(report, interrupted)


def bench(
    *patterns: FilePath,
    device: Device | None = None,
    scale: float = 1,
    timeout: float | None = None,
    compiler_flags: str = "",
    settings: Mapping[str, Setting] | None = None,
    cold_cache: bool = False,
    reference_device: Device | None = None,
    progress: ProgressCallback | None = None,
) -> BenchReport:
    """Verifies and times the benchmarks that match any of the globs, or all.

    A path is a kernel file, or a folder of them, and only those use `settings`, `cold_cache` and
    `reference_device`. `scale` multiplies the size of each built-in problem.
    """
    options = options_of(
        settings,
        device=device,
        reference_device=reference_device,
        timeout=timeout,
        compiler_flags=compiler_flags,
        cold_cache=cold_cache,
    )
    paths = [os.fspath(each) for each in patterns]
    passed, results, interrupted = _core.bench(paths, options, scale, progress)
    report = BenchReport(passed, [Benchmark(**each) for each in results])
    return unless_interrupted(report, interrupted)
