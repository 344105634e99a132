"""Prices a book as a user of Polars, NumPy and SciPy would: BOOK -o OUTPUT."""

import sys

import numpy as np
import polars as pl
from scipy.special import ndtr

book = pl.read_csv(sys.argv[1])
spot, strike, time, rate, dividend, vol = (book[name].to_numpy() for name in book.columns[1:])
sign = np.where((book["type"] == "call").to_numpy(), 1.0, -1.0)
spread = vol * np.sqrt(time)
asset, cash = spot * np.exp(-dividend * time), strike * np.exp(-rate * time)
d1 = np.log(asset / cash) / spread + 0.5 * spread
price = sign * (asset * ndtr(sign * d1) - cash * ndtr(sign * (d1 - spread)))
book.with_columns(price=price).write_csv(sys.argv[3])
