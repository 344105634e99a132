import os
import select
import signal
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import ROOT, children, counts, faults, pixels

import clproof
from clproof import Status

CALL, PUT = 10.450583572185565, 5.573526022256971  # At 100 and 100, for a year, at 20% and 5%.


def python(code, **env):
    return subprocess.run(
        [sys.executable, "-c", "import clproof\n" + code],
        env=os.environ | env,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize(
    "column", [list, np.array, pd.Series, pl.Series, lambda v: np.repeat(v, 2)[::2]]
)
def test_columns_of_any_kind(column):
    prices = clproof.price(
        column([100, 100]), 100, 1, column([0.2, 0.2]), 0.05, type=column(["Call", "p"])
    )
    assert prices == pytest.approx([CALL, PUT], rel=1e-14)


LONG = "   put" + " " * 20
WORDS = ["call", "put", " Call ", "P", "cal", "calls", "", "çall", LONG, LONG + "x", "put", "-1"]
SIGNS = [1, -1, 1, -1, 0, 0, 0, 0, -1, 0, -1, -1]


def arrow_chunks(words):
    return pa.chunked_array([words[:5], [], words[5:]], pa.string())


TEXT_COLUMNS = {
    "objects": lambda words: np.array(words, object),
    "list": list,
    "tuple": tuple,
    "pandas": pd.Series,
    "pandas python": lambda words: pd.Series(words, dtype="string[python]"),
    "pandas arrow": lambda words: pd.Series(words, dtype=pd.ArrowDtype(pa.string())),
    "pandas category": lambda words: pd.Series(words, dtype="category"),
    "pandas index": pd.Index,
    "polars": pl.Series,
    "polars chunks": lambda words: pl.Series(words[:5]).append(pl.Series(words[5:])),
    "polars category": lambda words: pl.Series(words, dtype=pl.Categorical),
    "polars enum": lambda words: pl.Series(words, dtype=pl.Enum(sorted(set(WORDS)))),
    "polars objects": lambda words: pl.Series(words, dtype=pl.Object),
    "arrow": pa.array,
    "arrow large": lambda words: pa.array(words, pa.large_string()),
    "arrow views": lambda words: pa.array(words, pa.string_view()),
    "arrow chunks": arrow_chunks,
    "arrow dictionary": lambda words: arrow_chunks(words).dictionary_encode(),
    "numpy variable": lambda words: np.array(words, np.dtypes.StringDType(na_object=None)),
    "numpy fixed": lambda words: np.array([word or "" for word in words]),
}


@pytest.mark.parametrize("column", TEXT_COLUMNS.values(), ids=TEXT_COLUMNS)
def test_a_column_of_words_in_any_memory(column):
    types = column([*WORDS, None, *WORDS])
    expected = np.array([np.nan, CALL, PUT])[[*SIGNS, 0, *SIGNS]]
    for rows in (slice(None), slice(3, -2), slice(0, 1), slice(0, 0)):
        prices = clproof.price(100, 100, 1, 0.2, 0.05, type=types[rows])
        assert prices == pytest.approx(expected[rows], nan_ok=True)


@pytest.mark.parametrize("name", [name for name in TEXT_COLUMNS if name != "polars objects"])
def test_a_column_of_words_makes_no_object_for_each_row(name):
    types = TEXT_COLUMNS[name](["call", "put"] * 50_000)
    tracemalloc.start()
    prices = clproof.price(100, 100, 1, 0.2, 0.05, type=types)
    assert tracemalloc.get_traced_memory()[1] < 1.4 * prices.nbytes
    tracemalloc.stop()
    assert prices[-2:] == pytest.approx([CALL, PUT])


@pytest.mark.parametrize("others", [0, 254, 5000])
def test_polars_categories_that_other_columns_share(others):
    size = pl.UInt8 if others < 255 else pl.UInt32
    shared = pl.Categorical(pl.Categories.random(physical=size))
    earlier = pl.Series(["put", *map(str, range(2, others))], dtype=shared)
    types = pl.Series(["call", None, earlier[0]], dtype=shared)
    prices = clproof.price(100, 100, 1, 0.2, 0.05, type=types)
    assert prices == pytest.approx([CALL, np.nan, PUT], nan_ok=True)


def test_a_list_that_shrinks_while_it_is_read():
    class Shrinker:
        def __str__(self):
            types.clear()
            return "put"

    types = ["call", Shrinker(), "put"]
    with pytest.raises(IndexError):
        clproof.price(100, 100, 1, 0.2, type=types)


def test_words_keep_their_shape_and_strides():
    for dtype in ("U", "T", object):
        types = np.array([["call", "x", "put"], ["put", "x", "put"]], dtype)[:, ::2].T
        assert clproof.price(110, 100, 0, 0, type=types).tolist() == [[10, 0], [0, 0]]


def test_more_different_words_than_are_remembered():
    words = [word for row in range(9000) for word in (f"x{row}", "put")]
    for types in (words, np.array(words), pl.Series(words)):
        prices = clproof.price(100, 100, 1, 0.2, 0.05, type=types)
        assert prices == pytest.approx([np.nan, PUT] * 9000, nan_ok=True)


@pytest.mark.parametrize("column", [pa.array, pl.Series, pd.Categorical, TEXT_COLUMNS["objects"]])
def test_a_column_of_signs_in_any_memory(column):
    prices = clproof.price(100, 100, 1, 0.2, 0.05, type=column([1.0, -1.0, None, 2.0]))
    assert prices == pytest.approx([CALL, PUT, np.nan, np.nan], nan_ok=True)


def test_broadcasting():
    prices = clproof.price([[100], [110], [120]], [100, 90], 0, 0.2)
    assert prices.tolist() == [[0, 10], [10, 20], [20, 30]]
    assert clproof.price(np.array([[100.0, 110], [120, 130]]).T, 100, 0, 0).tolist() == [
        [0, 20],
        [10, 30],
    ]
    assert clproof.price(100, 100, 1, 0.2, 0.05, type=-1) == pytest.approx(PUT)
    assert clproof.price([], 100, 1, 0.2).shape == (0,)


def test_contiguous_doubles_are_not_copied():
    spots = np.full(2_000_000, 100.0)
    spots.flags.writeable = False
    for column in (spots, pd.Series(spots, copy=False), pl.Series(spots)):
        tracemalloc.start()
        prices = clproof.price(column, column, 1, 0.2, 0.05)
        assert tracemalloc.get_traced_memory()[1] < 1.1 * spots.nbytes
        tracemalloc.stop()
        assert prices[-1] == pytest.approx(CALL)


def test_greeks_and_vols():
    found = clproof.greeks(100, 100, 1, 0.2, 0.05, which=["delta"])
    assert clproof.greeks(100, 100, 1, 0.2, 0.05, which="delta") == found
    assert found == pytest.approx({"price": CALL, "delta": 0.636831}, abs=1e-6)
    assert set(clproof.greeks(1, 1, 1, 1)) == {"price", *clproof.GREEKS}
    assert clproof.implied_vol(100, 100, 1, [CALL, PUT], 0.05, type=[1, -1]) == pytest.approx(
        [0.2, 0.2]
    )
    assert clproof.price(19, 19, 0.75, 0.28, 0.1, on_forward=True) == pytest.approx(
        1.7011, abs=1e-4
    )


def test_a_bad_row_gives_nan_and_a_status():
    spots = np.ma.array([100, 100, -1, 100], mask=[0, 1, 0, 0])
    prices, status = clproof.price(spots, 100, 1, 0.2, type=["c", "c", "c", None], with_status=True)
    assert np.isnan(prices).tolist() == [False, True, True, True]
    assert status.tolist() == [Status.OK, Status.BAD_SPOT, Status.BAD_SPOT, Status.BAD_TYPE]
    _, status = clproof.implied_vol(
        100, 20, [1, 1, 1, 1, 0], [None, 1, 101, 80, 1], with_status=True
    )
    assert [Status(code).name for code in status] == [
        "NO_QUOTE",
        "BELOW_INTRINSIC",
        "ABOVE_UPPER_BOUND",
        "UNDETERMINED",
        "EXPIRED",
    ]


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"spot": [1, 2, 3], "vol": [1, 2]}, ValueError, r"spot \(3,\), vol \(2,\)"),
        ({"spot": "100"}, TypeError, "spot"),
        ({"vol": pd.Series(["20%"])}, TypeError, "vol"),
        ({"time": np.timedelta64(3, "D")}, TypeError, "time"),
        ({"rate": 1j}, TypeError, "rate"),
        ({"type": "swap"}, ValueError, "swap"),
        ({"type": [True]}, TypeError, "type"),
        ({"type": None}, ValueError, "None"),
        ({"spot": None}, TypeError, "spot"),
        ({"device": 0}, TypeError, "devices"),
    ],
)
def test_wrong_shapes_and_types_raise(change, error, cause):
    with pytest.raises(error, match=cause):
        clproof.price(**{"spot": 1, "strike": 1, "time": 1, "vol": 1} | change)


@pytest.mark.parametrize(
    "columns",
    [
        {"type": [1, None]},
        {"type": np.ma.array(["CE", "PE"], mask=[0, 1])},
        {"dividend": pd.Series([0, pd.NA])},
    ],
)
def test_a_missing_value_spoils_only_its_row(columns):
    prices = clproof.price(100, 100, 1, 0.2, 0.05, on_forward=np.False_, **columns)
    assert prices == pytest.approx([CALL, np.nan], nan_ok=True)


def test_numbers_alone_give_a_number():
    assert round(clproof.price(100, 100, 1, 0.2), 2) == 7.97


@pytest.mark.parametrize("rows", [1, 2_000_000])
def test_python_exits_cleanly_while_a_daemon_thread_prices(rows):
    result = python(
        "import numpy, threading, time\n"
        f"spots = numpy.full({rows}, 100.0)\n"
        "def work():\n"
        "    while True: clproof.price(spots, 100, 1, 0.2)\n"
        "clproof.price(spots, 100, 1, 0.2)\n"
        "threading.Thread(target=work, daemon=True).start()\n"
        "time.sleep(0.2)"
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_threads_keep_their_own_results():
    def intrinsic(spot):
        return set(clproof.price(np.full(5000, spot), 1, 0, 0))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(intrinsic, range(1, 60))) == [{value} for value in range(59)]


def test_mandelbrot_is_the_commands():
    picture = clproof.mandelbrot(
        0, Decimal(1), "1e-30", 40, 17, palette="ocean", device=clproof.devices()[0]
    )
    assert (picture.counts == counts("-y 1 -xs 1e-30 -W 40 -H 17 --palette ocean -o a.png")).all()
    assert (picture.rgb == pixels("a.png")).all()
    assert (picture.precision, picture.max_iterations) == ("deep", 1024)
    with pytest.raises(ValueError, match="size"):
        clproof.mandelbrot(size=0)
    with pytest.raises(ValueError, match="width is too small"):
        clproof.mandelbrot(width=-8)
    with pytest.warns(UserWarning, match="cannot resolve"):
        clproof.mandelbrot(y=1, size=1e-20, width=4, height=4, precision="float")
    with pytest.raises(ValueError, match="not auto, float"):
        clproof.mandelbrot(x="0." + "1" * 50, precision="quad")


def test_mandelbrot_shades_with_a_palette_file_and_gives_distances():
    Path("a.map").write_text("255 0 0\n0 0 255\n")
    picture = clproof.mandelbrot(
        width=40, height=17, palette=Path("a.map"), shading="both", distances=True
    )
    counts("-W 40 -H 17 --palette a.map --shading both -o a.png --distances d.npy")
    assert (picture.rgb == pixels("a.png")).all()
    assert (picture.distances == np.load("d.npy")).all()


def test_a_check_that_verifies_nothing_is_false(monkeypatch):
    assert clproof.check("program/fp64/*")
    for name, value in faults({0x1030: "none"}).items():  # The device has no extensions.
        monkeypatch.setenv(name, value)
    report = clproof.check("program/fp64/*")
    assert (bool(report), report.passed, bool(report.cases[0])) == (False, False, False)


def test_check_survives_a_crash(monkeypatch):
    assert clproof.check("half/vload_half/global").passed
    with pytest.raises(clproof.InputError, match="no case matches"):
        clproof.check("--list")
    for name, value in faults(launch="crash").items():
        monkeypatch.setenv(name, value)
    assert [case.status for case in clproof.check("half/vload_half/global").failures] == ["crash"]


def test_ctrl_c_from_another_thread_ends_an_endless_job():
    result = python("""
import os, signal, threading
clproof.mandelbrot(size=1e-6, width=1, height=1)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    clproof.mandelbrot(-1.9, "-1.220703125e-10", "1e-6", 4096, 1, max_iterations=2**32 - 1)
except KeyboardInterrupt:
    print(clproof.mandelbrot(width=1, height=1).counts.shape)
""")
    assert result.stdout == "(1, 1)\n", result.stderr


def test_ctrl_c_ends_a_wait_behind_another_threads_call():
    endless = "mandelbrot(-1.9, '-1.220703125e-10', '1e-6', 4096, 1, max_iterations=2**32 - 1)"
    waiting = "mandelbrot(size=1e-6, width=1, height=1)"
    result = python(f"""
import os, signal, threading, time
clproof.{waiting}
threading.Thread(target=lambda: clproof.{endless}, daemon=True).start()
threading.Timer(1.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    while True:
        clproof.{waiting}
        time.sleep(0.01)
except KeyboardInterrupt:
    print("interrupted", flush=True)
    os._exit(0)
""")
    assert result.stdout == "interrupted\n", result.stderr


def test_a_fork_works_before_first_use_and_raises_after():
    result = python("""
import os, sys
def in_child():
    if os.fork() == 0:
        try:
            print(clproof.price(3, 1, 0, 0))
        except clproof.Error as error:
            print(error)
        sys.exit()
    assert os.wait()[1] == 0
in_child()
clproof.price(1, 1, 1, 1)
in_child()
""")
    first, second = result.stdout.splitlines()
    assert (first, result.returncode) == ("2.0", 0)
    assert "spawn" in second


def test_no_driver_says_how_to_get_one():
    Path("empty").mkdir()
    last_line = python("clproof.price(1, 1, 1, 1)", OCL_ICD_VENDORS="empty").stderr.splitlines()[-1]
    assert "UnavailableError" in last_line
    assert "pocl-opencl-icd" in last_line


def test_the_dask_example():
    output = subprocess.check_output(
        [sys.executable, ROOT / "examples/dask_book.py"], text=True, timeout=300
    )
    assert output == "100001 options; at the money: 10.450584\n"


def dictionary(values: list[Any]) -> Any:
    return pa.chunked_array([pa.array(values).dictionary_encode()])


def masked(values: list[Any]) -> Any:
    return np.ma.array([values[0], values[0], values[2]], mask=[False, True, False])


@pytest.mark.parametrize(
    "column",
    [
        dictionary,
        lambda values: pa.table({"column": dictionary(values)}),
        lambda values: [dictionary(values)],
        lambda values: [[masked(values)]],
    ],
    ids=["dictionary", "table", "list of dictionaries", "list of masked arrays"],
)
def test_a_missing_value_gets_no_price(column: Callable[[list[Any]], Any]) -> None:
    def prices(strike: Any = 100, kind: Any = "call") -> Any:
        return np.ravel(clproof.price(100, strike, 1, 0.2, 0.05, type=kind))

    np.testing.assert_allclose(prices(strike=column([100.0, None, 100.0])), [CALL, np.nan, CALL])
    for kinds in ([1, None, -1], ["call", None, "put"]):
        np.testing.assert_allclose(prices(kind=column(kinds)), [CALL, np.nan, PUT])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_search_ends_with_the_interpreter(number: int) -> None:
    code = """import clproof, numpy as np
source = "kernel void k(global int* y) { y[get_global_id(0)] = N / N; }"
arguments = {"y": {"expect": np.ones(8, np.int32)}}
clproof.Kernel(source, "k", 8, arguments=arguments, parameters={"N": range(1, 999)}).tune()"""
    env = os.environ | {"TMPDIR": os.getcwd()}
    with subprocess.Popen([sys.executable, "-c", code], env=env) as process:
        # The command's first child only cleans up, and the rest are its workers.
        while not (started := children(process.pid)) or len(children(started[0])) < 2:
            assert process.poll() is None
            time.sleep(0.02)
        search = os.pidfd_open(started[0])
        process.send_signal(number)
    ended = select.select([search], [], [], 5)[0]
    if not ended:
        signal.pidfd_send_signal(search, signal.SIGKILL)
    os.close(search)
    assert ended
