"""Runs the bundled command, so that a crash in a driver or kernel cannot reach the interpreter."""

import json
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from clproof import _core
from clproof._devices import Device


def report_of(
    command: str, flags: Iterable[str], patterns: Iterable[str], device: Device | None
) -> Any:
    words = [str(Path(__file__).with_name("clproof")), command, "--json", "--quiet", *flags]
    if device is not None:
        words += [f"--platformId={device.platform}", f"--deviceId={device.index}"]
    # The command then ends with this process, however that ends.
    env = os.environ | {"CLPROOF_PARENT": str(os.getpid())}
    result = subprocess.run([*words, "--", *patterns], capture_output=True, check=False, env=env)
    if result.stdout:
        return json.loads(result.stdout)
    # A driver's own messages may come first.
    message = result.stderr.decode(errors="replace").strip().split("\n")[-1]
    errors = {2: _core.InputError, 3: _core.UnavailableError}
    raise errors.get(result.returncode, _core.Error)(message.removeprefix("clproof: "))
