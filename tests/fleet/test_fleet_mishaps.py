"""What schedulers and people do to a running job."""

import json
import os
import signal
import time
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from fleets import finished, started
from support import children, faults, run

# It takes about a second.
POSTER = "mandelbrot -x -0.76 -y 0.12 -xs 0.11 -W 700 -H 700 --max-iterations 40000 --brute-force"


@pytest.fixture(scope="module", autouse=True)
def _programs_built():
    """So that short timeouts do not fall on a build."""
    run(POSTER, "--max-iterations 99 -o /dev/null")
    run("soak fp32 --duration 0.01")


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def family(process):
    return [process, *(each for child in children(process) for each in family(child))]


def process_of(job, rank):
    wanted = f"OMPI_COMM_WORLD_RANK={rank}".encode()
    (process,) = (
        each
        for each in children(job.pid)
        if wanted in Path(f"/proc/{each}/environ").read_bytes().split(b"\0")
    )
    return process


def at_work(words, ranks=2):
    """A job whose ranks have each made a launch."""
    markers = [Path(f"launched{rank}") for rank in range(ranks)]
    job = started(words, *(faults(launch="sound", once=str(marker)) for marker in markers))
    wait_until(lambda: all(marker.exists() for marker in markers))
    return job


def test_a_job_that_is_suspended_for_longer_than_the_timeout_goes_on():
    job = at_work(f"{POSTER} -o poster.png --timeout 2.5")
    everyone = family(job.pid)
    for process in everyone:
        os.kill(process, signal.SIGSTOP)
    assert not Path("poster.png").exists()
    time.sleep(3)
    for process in everyone:
        os.kill(process, signal.SIGCONT)
    assert "2 of 2 ranks answered" in finished(job, 0).stdout
    assert Path("poster.png").exists()


@pytest.mark.parametrize(
    "words", [f"{POSTER} -o poster.png --timeout 2.5", "soak fp32 --duration 1 --timeout 2"]
)
def test_a_rank_that_is_stopped_is_named_and_the_rest_finish(words):
    job = at_work(f"{words} --json", 3)
    os.kill(process_of(job, 1), signal.SIGSTOP)
    ranks = json.loads(finished(job, 1).stdout)["ranks"]
    assert [rank.get("fault") for rank in ranks] == [None, "timeout", None]
    assert "stopped or cut off" in ranks[1]["detail"]
    assert Path("poster.png").exists() == words.startswith("mandelbrot")


def test_a_leader_that_is_stopped_is_named():
    job = at_work("soak fp32 --duration 600 --timeout 2")
    os.kill(process_of(job, 0), signal.SIGSTOP)
    assert "rank 0: the rank itself gave no answer in 2 s" in finished(job, 1).stderr


def test_a_signal_to_any_rank_ends_a_soak_with_its_report():
    job = at_work("soak fp32 --duration 600 --json --junit out.xml")
    os.kill(process_of(job, 1), signal.SIGTERM)
    found = json.loads(finished(job, 128 + signal.SIGTERM).stdout)
    assert (found["interrupted"], len(found["soaks"])) == (True, 2)
    assert "clproof/interrupted" in Path("out.xml").read_text()


def temporary_folders():
    return list(Path("tmp").glob("clproof-*"))


def test_no_temporary_folder_outlives_a_job():
    Path("tmp").mkdir()
    env = faults(launch="hang") | {"TMPDIR": os.path.abspath("tmp")}
    job = started("check generated/control/1 --timeout 600 --junit out.xml", env, env, kill_delay=1)
    wait_until(lambda: len(temporary_folders()) == 2)
    job.send_signal(signal.SIGINT)
    assert finished(job, None).returncode != 0
    wait_until(lambda: not temporary_folders())
    names = [test.get("name") for test in ET.parse("out.xml").iter("testcase")]
    assert names == ["clproof/interrupted"] * 2
