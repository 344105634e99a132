"""The flags, files and exit codes of books. The .cpp files here test how books are read."""

import csv
import gzip
import json
from pathlib import Path

import pytest
from support import BOOK, DATA, ROOT, refusal, report, run, write

HEADER = "type,spot,strike,time,rate,vol\n"
BOOKS = DATA / "books"
# Several blocks of 1 MiB, in few rows. Each price is the number of its row.
LONG_ROWS = 20_000
LONG_BOOK = f"note,{HEADER}" + "".join(
    f"{'x' * 90},call,{row + 1},1,0,0,0.2\n" for row in range(LONG_ROWS)
)


def test_a_refused_book_or_flag_writes_nothing():
    book = write("book.csv", "type,spot,strike,time,vol\ncall,1,1,1,0.2\n")
    assert "--rate" in refusal("price -o out.csv", book)
    assert "not a factor above 0" in refusal("price -o out.csv --scale strike=0", book)


def test_bad_rows_are_named_and_may_fail_the_command():
    book = write("book.csv", HEADER + "call,1,1,1,0,0.2\ncall,abc,1,1,0,0.2\nput,1,1\n")
    run("price", book)
    errors = run("price --strict", book, code=2).stderr
    assert "2 of 3 rows" in errors
    assert "line 3: bad_spot: 'abc'" in errors
    assert "forward must be" in run("price", BOOKS / "negative-forward.csv", code=2).stderr


def test_warnings_and_notes_reach_standard_error_and_the_report():
    book = write("book.csv", f"K,{HEADER}1,call,1,1,1,0,0.2\n1,call,1,1,1,4.5,0.2\n")
    words = "price --json", book
    result = run(*words, "-o out.csv")
    said = json.loads(result.stdout)
    [warning], [note] = said["warnings"], said["notes"]
    assert f"warning: {warning}" in result.stderr
    assert note in result.stderr
    assert result.stderr.count("--percent rate") == 1
    assert said["first_bad_rows"][0]["status"] == "inconsistent"
    # With the CSV on standard output, standard error holds only the report.
    assert json.loads(run(*words).stderr)["warnings"] == [warning]


def test_each_reading_is_explained():
    words = "implied-vol --explain -o out.csv --spot 100 --rate 0", BOOKS / "strike-times-1000.csv"
    readings = {each["source"]: each for each in report(*words)["readings"]}
    assert readings["strike_price"]["field"] == "strike"
    assert "times 0.001, by the OptionMetrics layout" in readings["strike_price"]["reason"]
    assert readings["--spot"]["reason"] == "100, for every row"
    errors = run(*words).stderr
    assert readings["strike_price"]["reason"] in errors
    assert "warning" not in errors


def test_a_chain_is_read_twice_from_a_file_a_pipe_or_a_gzip():
    header, *lines = (ROOT / "examples" / "chain.csv").read_text().splitlines(keepends=True)
    text = header + "".join(lines[::2] * 220 + lines[1::2])
    words = "implied-vol --rate 4% --bid-ask-vols"
    solved = run(words, write("chain.csv", text)).stdout
    assert "implied_vol,implied_forward,bid_vol,ask_vol,zero_bid,used_type," in solved
    assert solved.count(",ok\n") == text.count("\n") - 1
    assert run(words, "-", input=text).stdout == solved
    assert run(words, write("chain.gz", gzip.compress(text.encode(), 1))).stdout == solved


def test_a_market_file_is_an_input():
    market = write("market.csv", "ticker,rate\nXYZ,4%\n")
    chain = ROOT / "examples" / "chain.csv"
    assert (
        run("implied-vol --market", market, chain).stdout
        == run("implied-vol --rate 4%", chain).stdout
    )
    assert "--market file" in refusal("implied-vol --market", market, chain, "-o", market)


def test_a_chain_is_fitted_beside_a_loaded_program():
    words = "implied-vol --rate 4% --style american", ROOT / "examples" / "chain.csv"
    run("implied-vol --style american --dump vols.bin")
    assert run(*words, "--load vols.bin").stdout == run(*words).stdout


def test_a_long_book_keeps_its_order_through_pipes_and_gzip():
    plain = run("price -", input=LONG_BOOK).stdout
    prices = [float(row["price"]) for row in csv.DictReader(plain.splitlines())]
    assert prices == list(range(LONG_ROWS))

    text = LONG_BOOK.encode()
    packed = gzip.compress(text[:999], 1) + gzip.compress(text[999:], 1)
    book = write("book.csv.gz", packed)
    with book.open() as file:
        assert run("price -", stdin=file).stdout == plain
    run("price", book, "-o", book)
    assert gzip.decompress(book.read_bytes()).decode() == plain
    assert "cut short" in refusal("price -q -o out.csv", write("cut.gz", packed[:-9]))


ROW = b"call,1000,1000,1,0.05,0.2\n"
MEMBER = gzip.compress(ROW)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (ROW, "other data after its gzip data"),
        (b"\0" + MEMBER[1:], "other data after its gzip data"),
        (MEMBER[:1] + b"\0" + MEMBER[2:], "damaged"),
        (MEMBER[:1], "cut short"),
        (MEMBER[:-1], "cut short"),
        (MEMBER[:-8] + bytes(8), "damaged"),
    ],
    ids=["plain rows", "first byte", "second byte", "one byte", "no end", "checksum"],
)
def test_whatever_follows_a_gzip_member_is_read_or_refused(rest: bytes, cause: str) -> None:
    book = write("book.csv.gz", gzip.compress(HEADER.encode() + ROW) + rest)
    assert cause in refusal("price -q -o book.csv.gz", book)


def test_an_output_named_gz_is_gzip() -> None:
    run("price -x 3 -o samples.GZ")
    assert gzip.decompress(Path("samples.GZ").read_bytes()).count(b",ok\n") == 3
    assert "cannot be written as .zst" in refusal("price -o out.csv.zst", BOOK)


def test_output_follows_a_link_or_a_descriptor():
    book = write("book.csv", HEADER + "call,2,1,0,0,0.2\n")
    Path("link").symlink_to("target")
    run("price -o link", book)
    with write("log", "kept\n").open("a") as log:
        run(f"price -o /dev/fd/{log.fileno()}", book, pass_fds=[log.fileno()])
    assert Path("log").read_text() == "kept\n" + Path("target").read_text()


def test_a_book_may_be_its_own_output_but_is_kept_if_that_fails():
    book = write("book.csv", HEADER + "call,2,1,0,0,0.2\n")
    run("price book.csv -o book.csv")
    assert book.read_text().endswith("call,2,1,0,0,0.2,1,ok\n")
    write(book, LONG_BOOK + '"')
    assert f"line {LONG_ROWS + 2}" in refusal("price book.csv -o book.csv -q")
    assert book.read_text() == LONG_BOOK + '"'
