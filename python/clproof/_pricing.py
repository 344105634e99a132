"""European and American options under Black-Scholes-Merton."""

import enum
import warnings
from collections.abc import Sequence
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clproof import _columns, _core, _devices

Floats = NDArray[np.float64]
Statuses = NDArray[np.uint8]

GREEKS = ("delta", "gamma", "vega", "theta", "rho", "dividend_rho", "vanna", "volga", "charm")


class Status(enum.IntEnum):
    """Why a row is NaN."""

    OK = 0
    OUT_OF_RANGE = 1
    BAD_TYPE = 2
    BAD_SPOT = 3
    BAD_STRIKE = 4
    BAD_TIME = 5
    BAD_RATE = 6
    BAD_DIVIDEND = 7
    BAD_VOL = 8
    EXPIRED = 9
    NO_QUOTE = 10
    BELOW_INTRINSIC = 11
    ABOVE_UPPER_BOUND = 12
    UNDETERMINED = 13
    BAD_STYLE = 14
    TWO_BOUNDARIES = 15
    UNSUPPORTED = 16


def _value(
    names: Sequence[str],
    types: ArrayLike,
    styles: ArrayLike,
    numbers: Sequence[ArrayLike],
    on_forward: bool,
    with_status: bool,
    device: _devices.Device | None,
) -> tuple[dict[str, Floats], Statuses]:
    _devices.require_own_driver()
    last = "quote" if "implied_vol" in names else "vol"
    inputs = dict(zip(["spot", "strike", "time", "rate", "dividend", last], numbers, strict=True))
    _columns.require_one_index({"type": types, "style": styles, **inputs})
    signs = _columns.signs(types)
    codes = _columns.style_codes(styles)
    arrays = [_columns.numbers(name, values) for name, values in inputs.items()]
    if on_forward and np.any(arrays[list(inputs).index("dividend")]):
        warnings.warn("on_forward=True ignores dividend: a forward already has it", stacklevel=3)
    try:
        shape = np.broadcast(signs, codes, *arrays).shape
    except ValueError:
        shapes = [signs.shape, codes.shape, *(array.shape for array in arrays)]
        named = zip(["type", "style", *inputs], shapes, strict=True)
        listed = ", ".join(f"{name} {each}" for name, each in named if each)
        raise ValueError(f"these shapes do not broadcast: {listed}") from None
    results = {name: np.empty(shape) for name in names}
    status = np.empty(shape if with_status else 0, np.uint8)
    if 0 not in shape:
        columns = [_columns.column(array, shape) for array in arrays]
        pricer = _devices.pricer(device)
        with _devices.turn(pricer):
            pricer.value(
                _columns.column(signs, shape),
                _columns.column(codes, shape),
                columns,
                bool(on_forward),
                results,
                status if with_status else None,
            )
    # As from a NumPy function, numbers alone give a number.
    return {name: values[()] for name, values in results.items()}, status[()]


@overload
def price(
    spot: ArrayLike,
    strike: ArrayLike,
    time: ArrayLike,
    vol: ArrayLike,
    rate: ArrayLike = 0.0,
    dividend: ArrayLike = 0.0,
    type: ArrayLike = "call",
    *,
    style: ArrayLike = "european",
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[False] = False,
    **other_columns: object,
) -> Floats: ...
@overload
def price(
    spot: ArrayLike,
    strike: ArrayLike,
    time: ArrayLike,
    vol: ArrayLike,
    rate: ArrayLike = 0.0,
    dividend: ArrayLike = 0.0,
    type: ArrayLike = "call",
    *,
    style: ArrayLike = "european",
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[True],
    **other_columns: object,
) -> tuple[Floats, Statuses]: ...
def price(
    spot: ArrayLike,
    strike: ArrayLike,
    time: ArrayLike,
    vol: ArrayLike,
    rate: ArrayLike = 0.0,
    dividend: ArrayLike = 0.0,
    type: ArrayLike = "call",
    *,
    style: ArrayLike = "european",
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: bool = False,
    **other_columns: object,
) -> Floats | tuple[Floats, Statuses]:
    """Prices. Time is in years, and rates are continuously compounded fractions a year.

    The inputs broadcast. A bad row gives NaN, and `with_status` adds an array of each row's Status.
    With `on_forward`, `spot` is the forward price (Black-76). `style` is "european" or "american".
    """
    _columns.refuse_unknown(other_columns)
    inputs = (spot, strike, time, rate, dividend, vol)
    results, status = _value(["price"], type, style, inputs, on_forward, with_status, device)
    return (results["price"], status) if with_status else results["price"]


@overload
def greeks(
    spot: ArrayLike,
    strike: ArrayLike,
    time: ArrayLike,
    vol: ArrayLike,
    rate: ArrayLike = 0.0,
    dividend: ArrayLike = 0.0,
    type: ArrayLike = "call",
    *,
    style: ArrayLike = "european",
    which: Sequence[str] = GREEKS,
    units: Literal["plain", "desk"] = "plain",
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[False] = False,
    **other_columns: object,
) -> dict[str, Floats]: ...
@overload
def greeks(
    spot: ArrayLike,
    strike: ArrayLike,
    time: ArrayLike,
    vol: ArrayLike,
    rate: ArrayLike = 0.0,
    dividend: ArrayLike = 0.0,
    type: ArrayLike = "call",
    *,
    style: ArrayLike = "european",
    which: Sequence[str] = GREEKS,
    units: Literal["plain", "desk"] = "plain",
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[True],
    **other_columns: object,
) -> tuple[dict[str, Floats], Statuses]: ...
def greeks(
    spot: ArrayLike,
    strike: ArrayLike,
    time: ArrayLike,
    vol: ArrayLike,
    rate: ArrayLike = 0.0,
    dividend: ArrayLike = 0.0,
    type: ArrayLike = "call",
    *,
    style: ArrayLike = "european",
    which: Sequence[str] = GREEKS,
    units: Literal["plain", "desk"] = "plain",
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: bool = False,
    **other_columns: object,
) -> dict[str, Floats] | tuple[dict[str, Floats], Statuses]:
    """The price and the Greeks in `which`, by name. The rest is as for `price`.

    Plain units are per year and per 1.0 of an input. Desk units are per day and per 1%.
    """
    if units not in ("plain", "desk"):
        raise ValueError(f"units must be 'plain' or 'desk', not {units!r}")
    which = [which] if isinstance(which, str) else which
    if unknown := set(which) - set(GREEKS):
        raise ValueError(f"which must be a list from {GREEKS}, but has {sorted(unknown)}")
    _columns.refuse_unknown(other_columns)
    inputs = (spot, strike, time, rate, dividend, vol)
    results, status = _value(
        ["price", *which], type, style, inputs, on_forward, with_status, device
    )
    if units == "desk":
        for name in results.keys() - {"price"}:
            results[name] /= _core.desk_divisors[name]
    return (results, status) if with_status else results


@overload
def implied_vol(
    spot: ArrayLike,
    strike: ArrayLike,
    time: ArrayLike,
    quote: ArrayLike,
    rate: ArrayLike = 0.0,
    dividend: ArrayLike = 0.0,
    type: ArrayLike = "call",
    *,
    style: ArrayLike = "european",
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[False] = False,
    **other_columns: object,
) -> Floats: ...
@overload
def implied_vol(
    spot: ArrayLike,
    strike: ArrayLike,
    time: ArrayLike,
    quote: ArrayLike,
    rate: ArrayLike = 0.0,
    dividend: ArrayLike = 0.0,
    type: ArrayLike = "call",
    *,
    style: ArrayLike = "european",
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[True],
    **other_columns: object,
) -> tuple[Floats, Statuses]: ...
def implied_vol(
    spot: ArrayLike,
    strike: ArrayLike,
    time: ArrayLike,
    quote: ArrayLike,
    rate: ArrayLike = 0.0,
    dividend: ArrayLike = 0.0,
    type: ArrayLike = "call",
    *,
    style: ArrayLike = "european",
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: bool = False,
    **other_columns: object,
) -> Floats | tuple[Floats, Statuses]:
    """The vols that give the quotes, or NaN where there is none. The rest is as for `price`."""
    _columns.refuse_unknown(other_columns)
    inputs = (spot, strike, time, rate, dividend, quote)
    results, status = _value(["implied_vol"], type, style, inputs, on_forward, with_status, device)
    return (results["implied_vol"], status) if with_status else results["implied_vol"]
