"""Damaged files and poor surroundings: each costs at most the job."""

import os
import resource
from pathlib import Path

import pytest
from mishaps import CASE, IN_OWN_MOUNTS, NEEDS_MOUNTS, PICTURE, WRITERS, folder, shell
from PIL import Image, PngImagePlugin
from support import (
    BOOK,
    content_of,
    refusal,
    report,
    run,
    write,
)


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


def test_a_full_disk_leaves_the_earlier_file():
    write("out.csv", "earlier")
    run("price -x 1")  # The driver's own files must be there before the limit is.

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 22, 1 << 22))

    assert "free some space" in refusal("price -q -o out.csv", preexec_fn=limit)
    assert "No space left" in refusal("price", BOOK, "-o /dev/full")
