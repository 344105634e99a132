"""Slips of the shell in naming an output: each costs at most the job, and never a file."""

import json
import os
from pathlib import Path

import pytest
from kernel_files import scale_file
from mishaps import CASE, IN_OWN_MOUNTS, NEEDS_MOUNTS, PICTURE, WRITERS, folder, shell, write_inputs
from support import (
    BOOK,
    SWAPPED,
    content_of,
    faults,
    refusal,
    run,
    write,
)


def is_whole(writer, data):
    _, start, end = WRITERS[writer]
    return data.startswith(start) and data.endswith(end) and b"clproof: " not in data


@pytest.mark.parametrize("writer", ["picture", "check"])
def test_a_closed_stream_leaves_a_whole_file_or_the_old_one(writer):
    job = f"clproof {WRITERS[writer][0]} out"
    assert shell(f"{job} 2>&- <&-").returncode == 0
    assert is_whole(writer, folder()["out"])
    write("out", "earlier")
    result = shell(f"{job} >&-")
    assert result.returncode == 2
    assert "cannot write standard output" in result.stderr
    [left] = folder().values()
    assert left == b"earlier" or is_whole(writer, left)


@pytest.mark.parametrize(
    ("writer", "name"),
    [("picture", "/dev/fd/3 3>&1"), ("book", "log"), ("check", "link"), ("soak", "/dev/fd/1")],
)
def test_any_name_for_standard_output_gets_only_the_file(writer, name):
    write("log", "earlier")
    Path("link").symlink_to("/dev/stdout")
    assert shell(f"clproof {WRITERS[writer][0]} >>log {name}").returncode == 0
    log = Path("log").read_bytes()
    assert log.startswith(b"earlier")
    assert is_whole(writer, log.removeprefix(b"earlier"))


def test_another_descriptor_is_written_where_it_stands():
    assert shell(f"{{ printf earlier >&3; clproof {PICTURE} -o /proc/self/fd/3; }} 3>log").stdout
    assert is_whole("picture", Path("log").read_bytes().removeprefix(b"earlier"))
    assert "is not open" in refusal(PICTURE, "-o a.png --counts /dev/fd/3")
    assert "is not open" in refusal("check", CASE, "--junit /dev/fd/4")
    assert "is not open" in refusal("price", BOOK, "-o /dev/fd/3")


def test_dev_null_is_not_standard_output_even_if_that_goes_there():
    result = shell(f"clproof {PICTURE} -o /dev/null --counts /dev/null >/dev/null")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "job",
    [
        f"{PICTURE} -o - --counts /dev/stdout",
        f"{PICTURE} -o new --distances dangling",
        f"check {CASE} --junit - --write-expectations /proc/self/fd/1",
        "soak fp32 --duration 1 --junit old --prometheus hard",
    ],
)
def test_two_outputs_to_one_place_are_refused(job):
    Path("hard").hardlink_to(write("old", "earlier"))
    Path("dangling").symlink_to("new")
    assert "are one file" in refusal(job)


@pytest.mark.parametrize(
    "line",
    ["price b.csv >>b.csv", "implied-vol - <b.csv >>b.csv", "price b.csv -o /dev/fd/3 3>>b.csv"],
)
def test_a_book_is_not_fed_its_own_results(line):
    write("b.csv", BOOK.read_bytes())
    result = shell(f"clproof {line}")
    assert result.returncode == 2
    assert "into the book itself" in result.stderr
    assert folder() == {"b.csv": BOOK.read_bytes()}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check --write-expectations *.toml", "'a.toml', which is not a list of expectations"),
        ("check b.toml --write-expectations notes", "which is not a list of expectations"),
        ("check b.toml --write-expectations gain.h", "which is not a list of expectations"),
        ("check --junit *.toml", "'a.toml', which is not a JUnit report"),
        ("check a.toml --junit a.toml", "would replace"),
        (f"check {CASE} --expect known --junit known", "would replace the --expect file"),
        (f"check {CASE} --expect soft --junit ./known", "would replace the --expect file"),
        (f"check {CASE} --expect known --junit hard", "would replace the --expect file"),
        (f"check {CASE} --expect - --junit known <known", "would replace the --expect file"),
        (f"check {CASE} --expect known >>hard", "into the --expect file itself"),
        (f"check {CASE} --expect known --write-expectations - >>known", "into the --expect file"),
        (f"check {CASE} --flags flags --junit flags", "would replace the --flags file"),
        ("check c.toml --junit source", "would replace an input of kernel/c"),
        ("check c.toml >>gain.h", "into an input of kernel/c itself"),
        ("check . >>b.toml", "into a kernel file itself"),
        ("tune a.toml >>a.toml", "into a kernel file itself"),
        ("bench a.toml --scale 0.001 --compare rates --json >>rates", "into the --compare file"),
        (f"report --cases {CASE} --scale 0.001 --expect known -o known", "the --expect file"),
        ("soak fp32 --duration 0.1 --baseline rates --prometheus rates", "the --baseline file"),
        ("soak fp32 --duration 0.1 --prometheus a.toml", "which is not a file of metrics"),
        ("price -x 1 --flags flags -o flags", "would replace the --flags file"),
        ("price --flags flags --dump flags", "would replace the --flags file"),
        ("price b.csv --dump b.csv", "would replace the book"),
        ("price -x 1 -o a.toml", "which is not a CSV file of results"),
        (f"{PICTURE} --palette f.map -o f.map", "would replace the palette"),
        (f"{PICTURE} --counts f.map", "which is not a NumPy file"),
    ],
)
def test_no_output_replaces_an_input(line: str, cause: str) -> None:
    write_inputs()
    before = folder()
    result = shell(f"clproof {line}")
    assert folder() == before
    assert result.returncode == 2
    assert cause in result.stderr


def test_an_output_replaces_its_like_under_any_name() -> None:
    env = faults(**SWAPPED)
    for _ in range(2):
        run("check", CASE, "--junit a.log --write-expectations known.txt", env=env, code=1)
        run("price", BOOK, "-o prices.txt")
    assert CASE in Path("known.txt").read_text()
    run("check", CASE, "--expect known.txt --write-expectations known.txt")
    assert CASE not in Path("known.txt").read_text()


def test_a_frame_does_not_replace_the_location() -> None:
    run(PICTURE, "-xs 1 -o frame-00001.png")
    assert "would replace the location" in refusal("mandelbrot frame-00001.png --frames 3 -o .")


def test_a_reproducer_does_not_replace_a_kernel_file() -> None:
    Path("out/kernel.kernel").mkdir(parents=True)
    path = scale_file("y[i] = 0;", name="out/kernel.kernel/kernel.toml")
    assert "would replace a kernel file" in refusal("check --reproducers out", path)


@NEEDS_MOUNTS
def test_a_full_disk_under_the_reproducers_costs_no_report() -> None:
    line = "mkdir out; mount -t tmpfs -o size=4k none out; head -c 4096 /dev/zero >out/full; "
    line += f"clproof check {CASE} --reproducers out --json --junit j.xml"
    result = shell(line, IN_OWN_MOUNTS, faults(**SWAPPED))
    assert result.returncode == 2
    assert "free some space" in result.stderr
    assert [case["status"] for case in json.loads(result.stdout)["cases"]] == ["fail"]
    assert "<failure" in Path("j.xml").read_text()


def test_a_full_disk_under_one_report_costs_no_other() -> None:
    result = run("check", CASE, "--junit /dev/full --write-expectations known --json", code=2)
    assert [case["status"] for case in json.loads(result.stdout)["cases"]] == ["pass"]
    assert Path("known").read_text().startswith("version ")


def test_the_default_output_does_not_replace_an_input():
    run(PICTURE)
    assert "name one with -o" in refusal("mandelbrot ./mandelbrot.png -W 8")
    run("mandelbrot mandelbrot.png -W 8 -o mandelbrot.png")
    assert content_of("mandelbrot.png")[0]["width"] == 8


def test_a_failed_job_leaves_a_hard_link_as_it_was():
    Path("other").hardlink_to(write("out", "earlier"))
    run(PICTURE, "-e -o out", env=faults(launch="drop"), code=1)
    assert folder() == {"out": b"earlier", "other": b"earlier"}


@NEEDS_MOUNTS
def test_a_bind_mount_is_written():
    write("outside", "earlier")
    write("out", "")
    result = shell(f"mount --bind outside out; clproof {PICTURE} -o out", IN_OWN_MOUNTS)
    assert result.returncode == 0, result.stderr
    assert is_whole("picture", folder()["outside"])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make another user's file")
def test_another_users_file_keeps_its_owner_without_the_right_to_chown():
    os.chown(write("out", "earlier"), 1234, 567)
    Path("out").chmod(0o646)
    run(PICTURE, "-o out", under=["setpriv", "--bounding-set=-chown"])
    status = Path("out").stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 567, 0o646)
    assert is_whole("picture", folder()["out"])
