import re
import resource
import subprocess
import time
from pathlib import Path

import pytest
from support import BOOK, EXTENSIONS, NAME, PROGRAM, ROOT, faults, refusal, report, run, write

SUM = ROOT / "examples/kernels/sum.toml"
NO_FP64 = {EXTENSIONS: "cl_khr_byte_addressable_store"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name a command"),
        ("price --bogus", "--bogus"),
        ("price -x 0", "--samples: '0' is not a whole number"),
        ("price -x 2.5", "'2.5'"),
        ("price -i 0", "--iterations"),
        ("price --device fpga", "cpu, gpu, all"),
        ("price absent.csv", "absent.csv"),
        ("price --flags absent.txt", "absent.txt"),
        ("price --rate 5%", "needs a BOOK"),
        ("implied-vol", "name a BOOK"),
        ("mandelbrot -W 0", "--width"),
        ("mandelbrot -H 4294967297", "--height"),
        ("mandelbrot -W 1000001", "1000000"),
        ("mandelbrot -x 0,5", "'0,5'"),
        ("mandelbrot -xs 0", "size"),
        ("mandelbrot -xs 1e-10001", "1e-10000"),
        ("mandelbrot -xs 1e-99999999999", "1e-99999999999"),
        ("mandelbrot --max-iterations 0", "--max-iterations"),
        ("mandelbrot -xs 1e-99 --max-iterations 3e8", "200000000"),
        ("mandelbrot --palette plaid", "ocean"),
        ("mandelbrot --fma --no-fma", "excludes"),
        ("mandelbrot -o a --counts ./a", "are one file"),
        ("mandelbrot -o absent/a.png", "cannot write"),
        ("check half/nothing*", "no case matches"),
        ("check --load a.bin", "not expected: --load"),
        ("price --percent vol", "--percent needs a BOOK"),
        ("price --explain", "--explain requires BOOK"),
        (f"price {BOOK} --seed 1", "excludes"),
        (f"tune {SUM} --evaluations 1 --dry-run", "only for the built-in workloads"),
        (f"tune {SUM} --evaluations 1 --scale 5", "only for the built-in workloads"),
        (f"tune {SUM} --evaluations 1 -e", "not expected: -e"),
        (f"tune {SUM} --evaluations 1 -i7", "not expected: -i7"),
        ("bench nothing", "no benchmark matches"),
        ("tune nothing", "no workload matches"),
    ],
)
def test_a_bad_argument_gets_one_line(words, cause):
    assert cause in refusal(words)


@pytest.mark.parametrize("words", ["devices", "price", "mandelbrot", "check", "bench"])
def test_no_driver_says_how_to_get_one(words):
    Path("empty").mkdir()
    assert "pocl-opencl-icd" in refusal(words, code=3, env={"OCL_ICD_VENDORS": "empty"})


@pytest.mark.parametrize("flags", ["-p 99", "-d 99", "--device cpu -d 99"])
def test_a_wrong_index_points_to_the_list(flags):
    assert "clproof devices" in refusal("price", flags, code=3)


@pytest.mark.parametrize(
    "words", ["price", "mandelbrot --double", "mandelbrot -xs 1e-40 --precision deep"]
)
def test_a_device_without_fp64_is_unavailable(words):
    assert "fp64" in refusal(words, code=3, env=faults(NO_FP64))


def test_amds_own_fp64_counts():
    assert "Passed!" in run("price -x 9 -e", env=faults({EXTENSIONS: "cl_amd_fp64"})).stdout


def test_a_missing_gpu_falls_back_with_a_notice():
    assert "falls back to the CPU" in run("price -x 1 -p 0 --device gpu").stderr


def test_a_full_disk_leaves_the_earlier_file():
    write("out.csv", "earlier")
    run("price -x 1")  # The driver's own files must be there before the limit is.

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 22, 1 << 22))

    assert "free some space" in refusal("price -q -o out.csv", preexec_fn=limit)
    assert "No space left" in refusal("price", BOOK, "-o /dev/full")


def test_devices_lists_each_with_its_properties():
    env = faults({NAME: "Evil\x1b[2J\nname"}) | {"POCL_DEVICES": "pthread pthread"}
    assert "  Device 1: Evil\\x1b[2J\\x0aname (cpu" in run("devices", env=env).stdout
    properties = report("devices --all")["platforms"][0]["devices"][0]["properties"]
    assert len(properties) >= 55
    assert "fma" in properties["double_fp_config"]
    assert len(properties["max_work_item_sizes"]) == properties["max_work_item_dimensions"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("imp", "implied-vol"),
        ("--ver", "--version"),
        ("mandelbrot --find", "--find-minibrot"),
        ("price --device ''", "cpu gpu all"),
        ("mandelbrot --max-iterations ''", "auto"),
        ("price -o ''", ""),
    ],
)
def test_bash_completes_from_the_help(typed, offered):
    script = f"""source "$0"; COMP_WORDS=(clproof {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
    _clproof "$1"; echo "${{COMPREPLY[@]}}" """
    words = ["bash", "-c", script, ROOT / "completions/clproof.bash", PROGRAM]
    assert subprocess.check_output(words, text=True).split() == offered.split()


OPTIONAL_FLAGS = "--verify --timing --iterations --dump --load --no-cache --no-tuning"


@pytest.mark.parametrize(
    ("name", "used"),
    [
        ("price", OPTIONAL_FLAGS),
        ("implied-vol", OPTIONAL_FLAGS),
        ("mandelbrot", OPTIONAL_FLAGS),
        ("check", "--timing --iterations"),
        ("bench", "--no-cache --no-tuning"),
        ("report", "--no-cache --no-tuning"),
        ("soak", "--no-cache"),
        ("tune", ""),
    ],
)
def test_a_command_lists_only_the_flags_that_it_uses(name: str, used: str) -> None:
    listed = re.findall(r"^  (?:-\w,)?(--[\w-]+)", run(name, "--help").stdout, re.M)
    assert [flag for flag in listed if flag in OPTIONAL_FLAGS.split()] == used.split()


def test_the_help_of_price_names_both_styles() -> None:
    assert "European and American" in run("price --help").stdout


def test_every_command_has_help_and_a_version():
    for name in [
        "devices",
        "price",
        "implied-vol",
        "mandelbrot",
        "check",
        "bench",
        "tune",
        "report",
    ]:
        assert "Usage: clproof " + name in run(name, "-h").stdout
    assert run("-v").stdout == run("price --version").stdout != ""


@pytest.mark.parametrize(
    ("job", "phases", "stages"),
    [
        (["price", BOOK, "-o a.csv"], "", "reading parsing formatting verifying writing"),
        (["price -x 100 -o a.csv"], "", "formatting verifying writing"),
        (["mandelbrot -W 40 -H 20"], "timed_passes", "encoding verifying writing"),
        (
            ["mandelbrot -W 9 -H 5 -y 1 -xs 1e-20 --frames 3"],
            "orbit timed_passes",
            "encoding verifying writing",
        ),
    ],
)
def test_timing_accounts_for_the_wall_time(job, phases, stages):
    start = time.perf_counter()
    timing = report(*job, "-t -e")["timing"]
    assert 0 < timing["wall_seconds"] < time.perf_counter() - start
    assert list(timing["phase_seconds"]) == ["starting", "setup", *phases.split(), "job", "closing"]
    assert sum(timing["phase_seconds"].values()) == pytest.approx(timing["wall_seconds"])
    assert list(timing["thread_seconds"]) == stages.split()
