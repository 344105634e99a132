"""Books of options, read as the command reads them."""

import os
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from clproof import _core, _devices

# The words for the library's codes, of which a put's is -1.
_WORDS = {"type": ["", "call", "put"], "style": ["european", "american"]}


class BookWarning(UserWarning):
    """A sign that a book means something other than what was read."""


class Book(dict[str, Any]):
    """Columns by name, with the reader's warnings and notes."""

    warnings: list[str]
    notes: list[str]


def _texts(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{field}={each}" for field, each in value.items()]
    return [str(each) for each in value] if isinstance(value, list | tuple) else [str(value)]


def _options(settings: Mapping[str, object], solve_for_vol: bool) -> list[tuple[str, str]]:
    flags = {flag.replace("-", "_"): flag for flag in _core.book_options(solve_for_vol)}
    options = []
    for name, value in settings.items():
        if name not in flags:
            raise TypeError(f"{name!r} is not a setting; they are {', '.join(flags)}")
        texts = [] if value is None else _texts(value)
        if name == "type_words" and texts:
            texts = [",".join(texts)]
        options += [(flags[name], text) for text in texts]
    return options


def _book(columns: dict[str, Any], messages: list[str], notes: list[str]) -> Book:
    book = Book(columns)
    book.warnings, book.notes = messages, notes
    for name in book.keys() & _WORDS:
        book[name] = np.array(_WORDS[name])[book[name]]
    for name in book.keys() & {"underlying", "status"}:
        book[name] = np.array(book[name])
    for name in book.keys() & {"date", "expiry"}:
        book[name] = np.round(1000 * book[name]).astype("datetime64[ms]")
    if "zero_bid" in book:
        book["zero_bid"] = book["zero_bid"] == 1
    for message in messages:
        warnings.warn(message, BookWarning, stacklevel=3)
    return book


def read_book(path: str | os.PathLike[str], **settings: object) -> Book:
    """A CSV file's options, under the names of the arguments of `price` and `greeks`.

    `settings` are the flags of `clproof price`, such as rate="5%" or column={"spot": "Last"}.
    """
    options = _options(settings, solve_for_vol=False)
    return _book(*_core.read_book(os.fsencode(path), options, None, False, False))


def read_chain(
    path: str | os.PathLike[str],
    *,
    imply_forward: bool = False,
    bid_ask_vols: bool = False,
    device: _devices.Device | None = None,
    **settings: object,
) -> Book:
    """A CSV file's quotes, with the `implied_vol` and `status` of each.

    `settings` are the flags of `clproof implied-vol`, such as rate="5%" or style="american".
    """
    options = _options(settings, solve_for_vol=True)
    _devices.require_own_driver()
    pricer = _devices.pricer(device)
    with _devices.turn(pricer):
        found = _core.read_book(
            os.fsencode(path), options, pricer, bool(imply_forward), bool(bid_ask_vols)
        )
    return _book(*found)
