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
    """pass, fail, crash, timeout, error, flaky, internal or skip."""
    detail: str
    expected: bool
    max_ulp: float | None = None
    allowed_ulp: float | None = None

    @property
    def passed(self) -> bool:
        return self.status == "pass"


@dataclass(frozen=True)
class CheckReport:
    passed: bool
    cases: list[Case]

    @property
    def failures(self) -> list[Case]:
        """Those that were not expected."""
        return [c for c in self.cases if c.status not in ("pass", "skip") and not c.expected]


def case_of(entry: dict[str, Any]) -> Case:
    return Case(
        entry["name"],
        entry["status"],
        entry.get("detail", ""),
        "expected" in entry,
        entry.get("max_ulp"),
        entry.get("allowed_ulp"),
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
