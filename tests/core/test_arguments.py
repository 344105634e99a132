"""Bad arguments, and one small job of each kind. These also run under ASan."""

import time

import pytest
from support import BOOK, ROOT, refusal, report

SUM = ROOT / "examples/kernels/sum.toml"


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
