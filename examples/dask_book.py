"""Prices a partitioned frame on a local Dask cluster. Each worker keeps its own warm context."""

from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client

import clproof


def with_prices(part: Any) -> Any:
    return part.assign(price=clproof.price(part.spot, part.strike, part.time, part.vol, rate=0.05))


def main() -> None:
    spots = np.linspace(50, 150, 100_001)
    book = pd.DataFrame({"spot": spots, "strike": 100.0, "time": 1.0, "vol": 0.2})
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        parts = dd.from_pandas(book, npartitions=8)
        priced = parts.map_partitions(with_prices, meta=book.assign(price=0.0).head(0)).compute()
    print(f"{len(priced)} options; at the money: {priced.price[50_000]:.6f}")


if __name__ == "__main__":
    main()
