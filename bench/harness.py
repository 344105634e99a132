"""Running programs, interleaving measurements, and printing figures beside their targets."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import IO, Any

Figures = dict[str, float]
MIB = 2**20


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


def cost(command: str, stdin: IO[bytes] | None = None, output: str = os.devnull) -> Cost:
    """Of a whole process, which must succeed."""
    start = time.perf_counter()
    with open(output, "wb") as stdout:
        process = subprocess.Popen(command.split(), stdin=stdin, stdout=stdout)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024)


def fresh_seconds(command: str, name: str) -> float:
    """With `-o name`, which is deleted first, because replacing a file flushes the new one."""
    shutil.rmtree(name) if Path(name).is_dir() else Path(name).unlink(missing_ok=True)
    return cost(f"{command} -o {name}").seconds


def output(command: str) -> str:
    return subprocess.run(command.split(), stdout=subprocess.PIPE, text=True, check=True).stdout


def report(command: str) -> Any:
    return json.loads(output(command + " --json"))


def default_device() -> Any:
    return report("clproof mandelbrot -W 1 -H 1")["devices"][0]


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def interleave(rounds: int, calls: Mapping[str, Callable[[], float]]) -> list[Figures]:
    """Each call's figure in each round, after one that warms up."""
    return [{name: call() for name, call in calls.items()} for _ in range(rounds + 1)][1:]


def typical(rounds: list[Figures], name: str) -> float:
    return median(figures[name] for figures in rounds)


def ratio(rounds: list[Figures], top: str, bottom: str) -> float:
    """Taken within each round, so that a machine's drift cancels."""
    return median(figures[top] / figures[bottom] for figures in rounds)


def show(
    name: str, value: float, unit: str = "", least: float | None = None, most: float | None = None
) -> None:
    target = ""
    if least is not None:
        target = f"at least {least:g}: {'met' if value >= least else 'MISSED'}"
    if most is not None:
        target = f"at most {most:g}: {'met' if value <= most else 'MISSED'}"
    print(f"  {name:<58}{value:>10.4g} {unit:<10}{target}".rstrip(), flush=True)
