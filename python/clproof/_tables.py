"""Tables of pandas, Polars and Arrow. They are written as CSV, so that one reader serves all."""

import importlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def _library(table: object) -> str:
    """The package that defines its class, or a class that it derives from."""
    names = [kind.__module__.partition(".")[0] for kind in type(table).__mro__]
    return next((name for name in names if name in ("pandas", "polars", "pyarrow")), "")


class Table:
    """A table whose rows are numbered in the CSV, so that the reader leaves none out."""

    def __init__(self, table: Any) -> None:
        self._library = _library(table)
        if not self._library or not hasattr(table, "columns"):
            raise TypeError(
                f"give a path, or a table of pandas, Polars or Arrow, not {type(table).__name__}"
            )
        if self._library == "pandas" and any(
            name is not None and name not in table.columns for name in table.index.names
        ):
            table = table.reset_index()
        if self._library == "polars":
            table = table.lazy().collect()
        self._table = table
        self.names = [str(name) for name in getattr(table, "column_names", table.columns)]

    def __len__(self) -> int:
        return len(self._table)

    def write(self, path: Path) -> None:
        """Writes the columns after the row numbers. One that CSV cannot hold is left empty."""
        table, numbers = self._table, np.arange(len(self))
        if self._library == "pandas":
            table.reset_index(drop=True).to_csv(path, index_label="#")
        elif self._library == "polars":
            polars = importlib.import_module("polars")
            odd = (
                polars.List,
                polars.Array,
                polars.Struct,
                polars.Duration,
                polars.Binary,
                polars.Object,
            )
            gaps = [
                polars.lit(None).alias(name) for name, kind in table.schema.items() if kind in odd
            ]
            table.with_columns(gaps).with_row_index("#").write_csv(path)
        else:
            arrow = importlib.import_module("pyarrow")
            columns = [
                arrow.nulls(len(self))
                if arrow.types.is_nested(each.type)
                or arrow.types.is_duration(each.type)
                or arrow.types.is_binary(each.type)
                else each
                for each in table.columns
            ]
            flat = arrow.table([numbers, *columns], names=["#", *self.names])
            importlib.import_module("pyarrow.csv").write_csv(flat, path)

    def column(self, index: int) -> NDArray[Any]:
        if self._library == "pandas":
            return np.asarray(self._table.iloc[:, index])
        if self._library == "polars":
            return np.asarray(self._table.to_series(index))
        column = self._table.column(index)
        # NumPy's own conversion gives a null in a dictionary some other value.
        plain = (
            getattr(column.type, "value_type", None) if hasattr(column.type, "index_type") else None
        )
        return np.asarray(
            (column if plain is None else column.cast(plain)).to_numpy(zero_copy_only=False)
        )
