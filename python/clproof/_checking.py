"""The driver check, run by the bundled command so that a crash cannot reach the interpreter."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from clproof import _core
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


@dataclass(frozen=True)
class CheckReport:
    passed: bool
    cases: list[Case]

    @property
    def failures(self) -> list[Case]:
        """Those that were not expected."""
        return [c for c in self.cases if c.status not in ("pass", "skip") and not c.expected]


def check(
    *patterns: str,
    expect: str | os.PathLike[str] | None = None,
    device: Device | None = None,
    quick: bool = False,
) -> CheckReport:
    """Runs the cases that match any of the globs, or all; with `quick`, a sample of them.

    `expect` is a file of known failures.
    """
    words = [str(Path(__file__).with_name("clproof")), "check", "--json", "--quiet"]
    if quick:
        words.append("--quick")
    if expect is not None:
        words.append(f"--expect={os.fspath(expect)}")
    if device is not None:
        words += [f"--platformId={device.platform}", f"--deviceId={device.index}"]
    result = subprocess.run([*words, "--", *patterns], capture_output=True, check=False)
    if not result.stdout:
        errors = {2: _core.InputError, 3: _core.UnavailableError}
        message = result.stderr.decode(errors="replace").strip().removeprefix("clproof: ")
        raise errors.get(result.returncode, _core.Error)(message)
    report = json.loads(result.stdout)
    cases = [
        Case(
            c["name"],
            c["status"],
            c.get("detail", ""),
            "expected" in c,
            c.get("max_ulp"),
            c.get("allowed_ulp"),
        )
        for c in report["cases"]
    ]
    return CheckReport(report["passed"], cases)
