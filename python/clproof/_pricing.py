"""European options under Black-Scholes-Merton."""

import enum
from collections.abc import Iterable, Sequence
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clproof import _columns, _devices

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


def _value(
    names: Iterable[str],
    types: ArrayLike,
    inputs: dict[str, ArrayLike],
    on_forward: bool,
    with_status: bool,
    device: _devices.Device | None,
) -> tuple[dict[str, Floats], Statuses]:
    _devices.require_own_driver()
    signs = _columns.signs(types)
    arrays = [_columns.numbers(name, values) for name, values in inputs.items()]
    try:
        shape = np.broadcast(signs, *arrays).shape
    except ValueError:
        shapes = zip(["type", *inputs], [signs.shape, *(a.shape for a in arrays)], strict=True)
        listed = ", ".join(f"{name} {sizes}" for name, sizes in shapes if sizes)
        raise ValueError(f"these shapes do not broadcast: {listed}") from None
    results = {name: np.empty(shape) for name in names}
    status = np.empty(shape if with_status else 0, np.uint8)
    if 0 not in shape:
        columns = [_columns.column(array, shape) for array in arrays]
        _devices.pricer(device).value(
            _columns.column(signs, shape),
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
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[False] = False,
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
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[True],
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
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: bool = False,
) -> Floats | tuple[Floats, Statuses]:
    """Prices. Time is in years, and rates are continuously compounded fractions a year.

    The inputs broadcast. A bad row gives NaN, and `with_status` adds an array of each row's Status.
    With `on_forward`, `spot` is the forward price (Black-76).
    """
    inputs = {
        "spot": spot,
        "strike": strike,
        "time": time,
        "rate": rate,
        "dividend": dividend,
        "vol": vol,
    }
    results, status = _value(["price"], type, inputs, on_forward, with_status, device)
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
    which: Sequence[str] = GREEKS,
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[False] = False,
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
    which: Sequence[str] = GREEKS,
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[True],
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
    which: Sequence[str] = GREEKS,
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: bool = False,
) -> dict[str, Floats] | tuple[dict[str, Floats], Statuses]:
    """The price and the Greeks in `which`, by name. The rest is as for `price`."""
    which = [which] if isinstance(which, str) else which
    if unknown := set(which) - set(GREEKS):
        raise ValueError(f"which must be a list from {GREEKS}, but has {sorted(unknown)}")
    inputs = {
        "spot": spot,
        "strike": strike,
        "time": time,
        "rate": rate,
        "dividend": dividend,
        "vol": vol,
    }
    results, status = _value(["price", *which], type, inputs, on_forward, with_status, device)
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
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[False] = False,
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
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: Literal[True],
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
    on_forward: bool = False,
    device: _devices.Device | None = None,
    with_status: bool = False,
) -> Floats | tuple[Floats, Statuses]:
    """The vols that give the quotes, or NaN where there is none. The rest is as for `price`."""
    inputs = {
        "spot": spot,
        "strike": strike,
        "time": time,
        "rate": rate,
        "dividend": dividend,
        "quote": quote,
    }
    results, status = _value(["implied_vol"], type, inputs, on_forward, with_status, device)
    return (results["implied_vol"], status) if with_status else results["implied_vol"]
