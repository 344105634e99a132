"""Writes kernel files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

LARGEST_TOML_INTEGER = 2**63 - 1


def _toml(value: Any, name: str, folder: Path) -> str:
    """An array goes to a .npy file that is called after `name`."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        np.save(folder / f"{name}.npy", value, allow_pickle=False)
        value = f"{name}.npy"
    if isinstance(value, Mapping):
        pairs = (
            f"{_toml(key, name, folder)} = {_toml(each, f'{name}.{key}', folder)}"
            for key, each in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(_toml(each, name, folder) for each in value)}]"
    if isinstance(value, float):
        return repr(value)
    if not isinstance(value, str | int):
        raise TypeError(f"{name} is a {type(value).__name__}, not a number, text or a NumPy array")
    if isinstance(value, int) and value > LARGEST_TOML_INTEGER:
        value = str(value)
    return json.dumps(value, ensure_ascii=False)


def write_kernel_file(folder: Path, name: str, keys: Mapping[str, Any]) -> Path:
    """Keys whose values are None are left out."""
    given = {key: value for key, value in keys.items() if value is not None}
    tables = {key: value for key, value in given.items() if isinstance(value, Mapping)}
    lines = [f"{key} = {_toml(given[key], key, folder)}" for key in given if key not in tables]
    for heading, table in tables.items():
        lines += ["", f"[{heading}]"]
        for key, value in table.items():
            if not (key.isidentifier() and key.isascii()):
                raise ValueError(f"{key!r}, among the {heading}, is not a name in OpenCL C")
            lines.append(f"{key} = {_toml(value, f'{name}.{key}', folder)}")
    path = folder / f"{name}.toml"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path
