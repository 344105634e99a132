"""The driver check."""

import os
from dataclasses import dataclass
from typing import Any

from clproof._command import report_of
from clproof._devices import Device


@dataclass(frozen=True)
class Case:
    name: str
    status: str
    """pass, advisory, fail, crash, timeout, error, flaky, internal or skip."""
    detail: str
    expected: bool
    max_ulp: float | None = None
    allowed_ulp: float | None = None
    build_log: str = ""
    """The compiler's log, if the program did not build."""
    beyond_known: str | None = None
    """How the failure exceeds the known failure of this case, if there is one."""

    @property
    def passed(self) -> bool:
        """An advisory case met the specification, though not one of its recommendations."""
        return self.status in ("pass", "advisory")

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True)
class CheckReport:
    passed: bool
    """Whether something was verified, and nothing failed that was not expected."""
    cases: list[Case]

    def __bool__(self) -> bool:
        return self.passed

    @property
    def failures(self) -> list[Case]:
        """Those that were not expected."""
        return [c for c in self.cases if not (c.passed or c.expected or c.status == "skip")]


def case_of(entry: dict[str, Any]) -> Case:
    return Case(
        entry["name"],
        entry["status"],
        entry.get("detail", ""),
        "expected" in entry,
        entry.get("max_ulp"),
        entry.get("allowed_ulp"),
        entry.get("build_log", ""),
        entry.get("beyond_known"),
    )


def check(
    *patterns: str | os.PathLike[str],
    expect: str | os.PathLike[str] | None = None,
    device: Device | None = None,
    quick: bool = False,
) -> CheckReport:
    """Runs the cases that match any of the globs, or all; with `quick`, a sample of them.

    A path is a kernel file, or a folder of them. `expect` is a file of known failures.
    """
    flags = ["--quick"] if quick else []
    if expect is not None:
        flags.append(f"--expect={os.fspath(expect)}")
    report = report_of("check", flags, [os.fspath(each) for each in patterns], device)
    return CheckReport(report["passed"], [case_of(entry) for entry in report["cases"]])
