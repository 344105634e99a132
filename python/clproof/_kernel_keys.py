"""Turns the arguments of `Kernel` into the keys of a kernel file, which C++ then reads."""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np


def _names_taken_by(function: Callable[..., Any], names: Collection[str]) -> list[str]:
    taken = inspect.signature(function).parameters
    for name, each in taken.items():
        is_required = each.kind == each.POSITIONAL_OR_KEYWORD and each.default is each.empty
        if is_required and name not in names:
            raise TypeError(f"a function takes {name}, which is none of {list(names)}")
    takes_all = any(each.kind == each.VAR_KEYWORD for each in taken.values())
    return [name for name in names if takes_all or name in taken]


def _reference_input(name: str, value: Any) -> Any:
    """An argument as the reference gets it. An array is a copy, in case that works in place."""
    if isinstance(value, Mapping):
        value = value.get("file", value.get("values"))
        if value is None or isinstance(value, str | os.PathLike):
            raise TypeError(f"the reference takes {name}, so give that as an array")
    is_array = isinstance(value, list | tuple) or (hasattr(value, "__array__") and np.ndim(value))
    return np.array(value) if is_array else value


def _holds_records(entry: Mapping[str, Any]) -> bool:
    expected = entry.get("expect")
    return isinstance(expected, np.ndarray) and bool(expected.dtype.names) and "type" not in entry


def plain_value(value: Any, name: str) -> Any:
    """The value in the few types that the binding takes. Text and paths become bytes."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain_value(each, f"{name}.{key}") for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain_value(each, name) for each in value]
    if isinstance(value, os.PathLike):
        return os.fsencode(value)
    if isinstance(value, str) or (isinstance(value, int) and not -(2**63) <= value < 2**63):
        return str(value).encode(errors="surrogateescape")
    if isinstance(value, bool):
        return value
    if not isinstance(value, int | float):
        raise TypeError(f"{name} is a {type(value).__name__}, not a number, text or a NumPy array")
    return int(value) if isinstance(value, int) else float(value)


def setting_of(text: str) -> int | float | str:
    """A macro's value as a number, if it is written as Python would write that number."""
    for kind in (int, float):
        try:
            if str(kind(text)) == text:
                return kind(text)
        except ValueError:
            continue
    return text


def joint_constraint(
    functions: Iterable[Callable[..., object]], parameters: Mapping[str, object]
) -> Callable[[dict[str, str]], bool]:
    """One function of the macros' texts. It gives each of the others the values that it names."""
    calls = [(each, _names_taken_by(each, parameters)) for each in functions]

    def allows(macros: dict[str, str]) -> bool:
        return all(
            function(**{name: setting_of(macros[name]) for name in names})
            for function, names in calls
        )

    return allows


class Arguments:
    """A kernel's arguments, each as a number, a list or a dictionary of a kernel file's keys."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.entries: dict[str, Any] = {}
        self.key_names: dict[str, str] = {}
        """What the caller wrote in place of some keys, for messages."""
        if not isinstance(given, Mapping):
            raise TypeError('give the arguments by their names in the kernel, such as {"x": x}')
        for name, value in given.items():
            if isinstance(value, Mapping):
                value = {
                    key: np.asarray(each) if hasattr(each, "__array__") and np.ndim(each) else each
                    for key, each in value.items()
                }
            elif hasattr(value, "__array__"):
                array = np.asarray(value)
                value = {"file": array} if array.ndim > 0 or array.dtype.names else array[()]
                self.key_names[f"arguments.{name}.file"] = f"arguments.{name}"
            self.entries[name] = value

    def expect_from(self, reference: Callable[..., Any], given: Mapping[str, Any]) -> None:
        if not callable(reference):
            raise TypeError('the reference must be a function, such as lambda x: {"y": 2 * x}')
        names = _names_taken_by(reference, given)
        results = reference(**{name: _reference_input(name, given[name]) for name in names})
        if not isinstance(results, Mapping) or not results:
            raise TypeError('the reference must return the outputs by name, such as {"y": 2 * x}')
        for name, values in results.items():
            entry = self.entries.get(name, {})
            if isinstance(entry, list | tuple):
                entry = {"values": entry}
            if not isinstance(entry, dict):
                raise TypeError(f"the reference returns {name}, which is not a buffer")
            array = np.asarray(values)
            is_repeated = array.ndim == 0 and bool(entry) and not array.dtype.names
            self.entries[name] = entry | {"expect": array[()] if is_repeated else array}
            self.key_names[f"arguments.{name}.expect"] = f"the reference's {name}"
            if name not in given:
                self.key_names[f"arguments.{name}"] = f"the reference's {name}"

    def add_tolerances(self, tolerances: Mapping[str, float]) -> None:
        """They apply to each output that has none of its own."""
        outputs = {
            name: entry
            for name, entry in self.entries.items()
            if isinstance(entry, dict) and ("expect" in entry or entry.get("output"))
        }
        if tolerances and not outputs:
            raise ValueError('a tolerance needs a reference, or an argument with "output": True')
        for name, entry in outputs.items():
            if not entry.keys() & {"absolute", "relative", "ulps"} and not _holds_records(entry):
                entry.update(tolerances)
                self.key_names |= {f"arguments.{name}.{key}": key for key in tolerances}

    def _arrays_of(self, name: str) -> dict[str, np.ndarray[Any, Any]]:
        entry = self.entries[name]
        keys = ("file", "expect") if isinstance(entry, dict) else ()
        return {key: entry[key] for key in keys if isinstance(entry.get(key), np.ndarray)}

    def with_arrays_saved(self, folder: Path, kernel: str) -> dict[str, Any]:
        """The entries, with the path of a .npy file in the folder in place of each array."""
        entries = dict(self.entries)
        for name in entries:
            if not (name.isidentifier() and name.isascii()):
                raise ValueError(f"{name!r}, among the arguments, is not a name in OpenCL C")
            for key, array in self._arrays_of(name).items():
                path = folder / f"{kernel}.{name}{'.expected' if key == 'expect' else ''}.npy"
                np.save(path, array, allow_pickle=False)
                entries[name] = entries[name] | {key: path}
        return entries

    def shaped_as_given(self, name: str, values: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
        """An output in the type and shape of its initial array, or else of its expected one."""
        for key, array in self._arrays_of(name).items():
            # Expected numbers may be of a wider type than the output's.
            if key == "file" or array.dtype.names:
                values = values.view(array.dtype.newbyteorder("="))
            elif array.dtype.kind == "c" and values.dtype.kind == "f" and values.itemsize > 2:
                values = values.view(f"c{2 * values.itemsize}")
            return values.reshape(array.shape)
        return values
