"""Slips of the shell and poor surroundings: each costs at most the job, and never a file."""

import fcntl
import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from kernel_files import RIGHT, SCALE, SCALE_ARGUMENTS, scale_file
from PIL import Image, PngImagePlugin
from support import (
    BOOK,
    ON_PATH,
    SWAPPED,
    command,
    content_of,
    faults,
    in_progress,
    refusal,
    report,
    run,
    write,
)

PICTURE = "mandelbrot -W 16 -H 16"
CASE = "half/vload_half2/global"
# Each ends with the flag that names its file, and has a warning to give.
WRITERS = {
    "picture": (f"{PICTURE} --device gpu -p 0 -o", b"\x89PNG", b"IEND\xaeB`\x82"),
    "book": (f"price {BOOK} --device gpu -p 0 -o", b"name,", b"ok\n"),
    "check": (f"check {CASE} --device gpu -p 0 --junit", b"<?xml", b"</testsuites>\n"),
    "soak": ("soak fp32 --duration 0.1 -p 0 --junit", b"<?xml", b"</testsuites>\n"),
}
IN_OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]
NEEDS_MOUNTS = pytest.mark.skipif(
    subprocess.run([*IN_OWN_MOUNTS, "true"], capture_output=True).returncode != 0,
    reason="this user may not mount",
)


def shell(line, under=(), env=None):
    env = os.environ | ON_PATH | (env or {})
    words = [*under, "bash", "-ec", line]
    return subprocess.run(words, env=env, capture_output=True, text=True, timeout=120)


def is_whole(writer, data):
    _, start, end = WRITERS[writer]
    return data.startswith(start) and data.endswith(end) and b"clproof: " not in data


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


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


@pytest.fixture
def inputs() -> None:
    """An input of each kind, most with names that do not say what they are."""
    scale_file(name="a.toml")
    scale_file(name="b.toml")
    write("gain.h", "#define GAIN 2\n")
    write("source", '#include "gain.h"\n' + SCALE.replace("BODY", RIGHT))
    launch = 'version = 1\nsource = "source"\nkernel = "scale"\nglobal = [64]\n'
    write("c.toml", f"{launch}[arguments]{SCALE_ARGUMENTS}")
    write("known", "version 1\nhalf/* fail\n")
    write("notes", "Not an output.\n")
    write("flags", "-DONE=1\n")
    write("f.map", "0 0 0\n255 255 255\n")
    write("b.csv", BOOK.read_bytes())
    load = {"name": "fp32", "status": "pass", "per_second": 1}
    soak = {"devices": [{"name": "Card"}], "soaks": [{"device": 0, "loads": [load]}]}
    write("rates", json.dumps({"version": 1, "scale": 1, "benchmarks": []} | soak))
    Path("soft").symlink_to("known")
    Path("hard").hardlink_to("known")


@pytest.mark.usefixtures("inputs")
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


def test_a_film_draws_damaged_frames_again():
    film = f"{PICTURE} -xs 1 --frames 4 -o film"
    run(film)
    frames = sorted(Path("film").glob("*.png"))
    whole = [content_of(frame) for frame in frames]
    header, pixels, end = 20, -40, -1
    for frame, place in zip(frames, [header, pixels, end], strict=False):
        damaged = bytearray(frame.read_bytes())
        damaged[place] ^= 1
        frame.write_bytes(damaged)
    assert report(film)["frames"]["drawn"] == 3
    assert [content_of(frame) for frame in frames] == whole


DEEP = "[" * 300_000 + "]" * 300_000


@pytest.mark.parametrize(
    "job",
    ["mandelbrot deep.png", "bench --compare deep", "soak --baseline deep", "check --resume deep"],
)
def test_json_has_a_limit_on_nesting(job):
    text = f'{{"quote": "\\"]]", "version": {DEEP}}}'
    write("deep", text)
    info = PngImagePlugin.PngInfo()
    info.add_text("clproof", text)
    Image.new("RGB", (1, 1)).save("deep.png", pnginfo=info)
    assert "nests more than 32 deep" in refusal(job)


@pytest.mark.parametrize("job", ["mandelbrot", "check"])
def test_toml_has_a_limit_on_nesting(job):
    assert "256" in refusal(job, write("deep.toml", f"a = {DEEP}"))


@NEEDS_MOUNTS
@pytest.mark.parametrize(
    ("options", "job"), [("ro", "price -x 1 -e"), ("size=64k", f"check {CASE}")]
)
def test_a_cache_that_is_read_only_or_full_only_costs_time(options, job):
    line = f"mkdir cache tmp; mount -t tmpfs -o {options} none cache; clproof {job}"
    env = {"XDG_CACHE_HOME": os.path.abspath("cache"), "TMPDIR": os.path.abspath("tmp")}
    result = shell(line, IN_OWN_MOUNTS, env)
    assert "Passed!" in result.stdout, result.stderr
    assert list(Path("tmp").iterdir()) == []


def test_a_limit_on_file_size_of_nothing_still_lets_it_print():
    assert shell("ulimit -f 0; clproof --version").stdout.startswith("clproof ")


def test_with_nowhere_to_compile_the_folder_is_named():
    write("file", "")
    env = {"XDG_CACHE_HOME": os.path.abspath("file"), "TMPDIR": os.path.abspath("file")}
    assert os.path.abspath("file/pocl/kcache") in refusal(PICTURE, env=env, code=3)


def under_limit(megabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))


@pytest.mark.parametrize("writer", WRITERS)
def test_too_little_address_space_is_named(writer):
    result = run(WRITERS[writer][0], "out", code=2, preexec_fn=under_limit(400))
    assert "ulimit -v" in result.stdout + result.stderr


def test_the_lowest_limit_that_is_not_refused_leaves_room_to_compile():
    env = {"XDG_CACHE_HOME": os.path.abspath("cache")}
    for megabytes in range(500, 1 << 14, 32):
        result = run("price -x 1 -e -o out", code=None, env=env, preexec_fn=under_limit(megabytes))
        if result.returncode != 2:
            break
        assert ("ulimit -v" in result.stderr, folder()) == (True, {})
    assert "Passed!" in result.stdout, result.stderr
    assert megabytes > 500


@pytest.mark.usefixtures("inputs")
@pytest.mark.parametrize(("job", "number"), [("check", signal.SIGINT), ("bench", signal.SIGTERM)])
def test_a_signal_leaves_no_temporary_folder(job, number):
    Path("tmp/clproof-another").mkdir(parents=True)
    # The worker builds a source that has headers in an empty folder, and hangs there.
    env = os.environ | faults(find="include", build="hang") | {"TMPDIR": "tmp"}
    with subprocess.Popen(command(job, "c.toml --timeout 60"), env=env) as process:
        while not list(Path("tmp").glob("*/*/0/1")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(30) == -number
    assert list(Path("tmp").iterdir()) == [Path("tmp/clproof-another")]


POSTER = "mandelbrot -xs 1e-3 -x -0.75 -W 90000 -H 90000"


@pytest.mark.parametrize("number", [signal.SIGQUIT, signal.SIGTERM, signal.SIGXCPU])
def test_a_signal_ends_the_job_after_the_compiler_has_run(number):
    def prepare():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(number, signal.SIG_DFL)

    write("out", "earlier")
    with in_progress(POSTER, "--no-cache -o out", preexec_fn=prepare) as process:
        process.send_signal(number)
        assert process.wait(30) == -number
    assert folder() == {"out": b"earlier"}


def test_a_full_disk_leaves_the_earlier_file():
    write("out.csv", "earlier")
    run("price -x 1")  # The driver's own files must be there before the limit is.

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 22, 1 << 22))

    assert "free some space" in refusal("price -q -o out.csv", preexec_fn=limit)
    assert "No space left" in refusal("price", BOOK, "-o /dev/full")


def test_a_signal_in_the_middle_of_a_book_leaves_the_earlier_file():
    write("out", "earlier")
    with subprocess.Popen(command("price - -o out"), stdin=subprocess.PIPE) as process:
        # This is more than a pipe holds, so it returns only once the job is reading.
        process.stdin.write(b"type,spot,strike,time,rate,vol\n" + b"call,1,1,1,0,0.2\n" * 200_000)
        process.stdin.flush()
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == -signal.SIGTERM
    assert folder() == {"out": b"earlier"}


def test_only_a_later_signal_ends_a_job_that_is_stuck_writing_its_report():
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    words = command("soak fp32 --duration 5")  # It logs a line after each tenth.
    process = subprocess.Popen(words, stdout=writer, stderr=subprocess.PIPE)
    with process, open(reader), open(writer, "w"):
        try:
            assert process.stderr.readline().startswith(b"Soaking")
            for seconds in [0.1, 1.2]:
                process.send_signal(signal.SIGTERM)
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(seconds)
            process.send_signal(signal.SIGTERM)
            assert process.wait(30) == -signal.SIGTERM
        finally:
            process.kill()
