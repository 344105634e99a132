"""`clproof.Kernel`."""

import functools
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from kernel_files import CRASHES, FAST, MODES, RIGHT, SCALE, WRONG
from support import ROOT, faults

import clproof

X = np.arange(64, dtype=np.float32)


def scale_kernel(body=RIGHT, **changes):
    keys = {
        "arguments": {"factor": np.float32(0.1), "x": X},
        "reference": lambda factor, x: {"y": float(factor) * x.astype(float)},
        "ulps": 1,
    }
    return clproof.Kernel(SCALE.replace("BODY", body), "scale", 64, **(keys | changes))


def modes_kernel(modes):
    return scale_kernel(MODES, local_size=8, parameters={"MODE": modes})


def test_a_sequence_with_an_offset_runs_as_one():
    later = {"kernel": "scale", "global": 32, "arguments": {"factor": 3}}
    arguments = {"factor": 2, "x": X, "y": {"size": 64}}
    source = SCALE.replace("BODY", RIGHT)
    kernel = clproof.Kernel(source, "scale", 32, offset=32, then=[later], arguments=arguments)
    assert kernel.run()["y"].tolist() == [*3 * X[:32], *2 * X[32:]]


def test_a_parameter_that_is_named_like_a_column_keeps_its_value():
    [row] = scale_kernel(parameters={"spread": [7]}).tune().candidates
    assert (row["spread_"], row["status"]) == (7, "pass")


def test_it_checks_times_tunes_and_saves():
    kernel = modes_kernel([FAST, WRONG])
    assert kernel.check()
    wrong = kernel.check({"MODE": False}, device=clproof.devices()[0])
    assert not wrong
    assert "should be" in wrong.detail
    seen = []
    assert kernel.bench(progress=seen.append).samples >= 5
    assert seen[0] == clproof.Progress("Measuring", 0, "kernel/scale")
    with pytest.raises(clproof.Error, match="should be"):
        kernel.bench({"MODE": WRONG})
    tuning = kernel.tune()
    assert tuning.best == {"MODE": FAST}
    frame = pd.DataFrame(tuning.candidates).set_index("MODE")
    assert frame.status.to_dict() == {FAST: "pass", WRONG: "fail"}
    assert frame.seconds[FAST] == tuning.seconds
    assert kernel.save("saved") == Path("saved/scale.toml")
    assert clproof.check(Path("saved")).passed


def test_it_takes_lists_series_vectors_and_one_expected_number():
    code = """kernel void add(float2 v, global float* x, global float* y, global int* n,
      global float* z) {
      x[0] += v.x * y[0]; x[1] += v.y * y[1]; *n = 7; *z = v.y; }"""
    arguments = {
        "v": np.float32([2, 3]),
        "x": [1, 2],
        "y": pd.Series(np.float32([4, 5])),
        "z": {"expect": pd.Series([3.0])},
        "n": {"size": 1},
    }
    kernel = clproof.Kernel(
        code, "add", 1, arguments=arguments, reference=lambda v, x, y: {"x": x + v * y, "n": 7}
    )
    assert kernel.check().passed


def test_it_resumes_inline_source_and_finds_headers_from_the_current_folder():
    Path("inc").mkdir()
    Path("inc/two.h").write_text("#define TWO 2")
    Path("one.h").write_text("#include <two.h>")
    code = '#include "one.h"\nkernel void k(global int* y) { *y = TWO; }'
    keys = {"arguments": {"y": {"expect": [2]}}, "options": "-I inc", "parameters": {"V": [1]}}
    for _ in range(2):
        clproof.Kernel(code, "k", 1, **keys).tune(resume="journal")
        assert len(Path("journal").read_text().splitlines()) == 2


def test_run_gives_the_outputs_in_the_shapes_that_were_given():
    arguments = {"factor": 3, "x": X, "y": {"size": 64}}
    [(name, y)] = scale_kernel(arguments=arguments, reference=None, ulps=None).run().items()
    assert (name, y.dtype, y.tolist()) == ("y", np.float32, (3 * X).tolist())
    grid = X.reshape(4, 16)
    y = scale_kernel(arguments={"factor": 2, "x": grid}).run()["y"]
    assert (y.dtype, y.tolist()) == (np.float32, (2 * grid).tolist())
    pairs = {"factor": 2, "x": X, "y": np.zeros(32, np.complex64)}
    y = scale_kernel(arguments=pairs, reference=None, ulps=None).run()["y"]
    assert y.tolist() == (2 * X).view(np.complex64).tolist()


def test_run_raises_for_a_stray_write_and_check_survives_a_crash():
    short = {"factor": 2, "x": X, "y": {"size": 63}}
    with pytest.raises(clproof.Error, match=r"a guard cell, y\[63\]"):
        scale_kernel(arguments=short, reference=None, ulps=None).run()
    wild = modes_kernel(CRASHES)
    assert wild.check().status == "crash"
    with pytest.raises(clproof.Error, match="SIGSEGV"):
        wild.run()


def test_a_failure_shows_its_finding_and_a_pass_warns_if_it_was_not_sanitized(monkeypatch):
    short = {"factor": 2, "x": X, "y": {"size": 63}}
    case = scale_kernel(arguments=short, reference=None, ulps=None).check(sanitize=True)
    [finding] = case.findings
    assert (case.sanitized, case.blame) == (True, "kernel")
    assert (finding.kind, finding.line, finding.work_item) == ("out-of-bounds", 4, (63,))
    assert "out-of-bounds at source:4" in repr(case)[:100]
    assert RIGHT in str(case)

    for name, value in faults(find="clp_", build="crash").items():
        monkeypatch.setenv(name, value)
    with pytest.warns(RuntimeWarning, match="kernel/scale was not sanitized"):
        assert scale_kernel().check(sanitize=True)


def test_constraints_may_be_functions_and_parameters_keep_their_order():
    kernel = scale_kernel(
        local_size="Z",
        parameters={"Z": [3, 5, 8], "A": [0.5, 1]},
        constraints=["A < 1 || Z < 8", lambda Z, A: Z > 3 or A == 1],
    )
    tuning = kernel.tune()
    tried = [(each["Z"], each["A"]) for each in tuning.candidates]
    assert tried == [(3, 1), (5, 0.5), (5, 1), (8, 0.5)]
    assert list(tuning.best.items()) == [("Z", 8), ("A", 0.5)]
    with pytest.raises(ValueError, match="cannot hold a function"):
        kernel.save("saved")
    with pytest.raises(ZeroDivisionError):
        scale_kernel(parameters={"A": [0]}, constraints=lambda **values: 1 / values["A"]).check()


def test_ctrl_c_in_a_search_gives_the_best_so_far():
    def interrupt(progress):
        assert progress.stage == "Tuning kernel/scale"
        raise KeyboardInterrupt

    kernel = modes_kernel(range(FAST, 500))
    with pytest.raises(clproof.Interrupted) as stopped:
        kernel.tune(progress=interrupt)
    assert stopped.value.results.best == {"MODE": FAST}
    assert len(stopped.value.results.candidates) < 500


@pytest.mark.parametrize(
    ("changes", "keywords", "message"),
    [
        (
            {"arguments": {"factor": 2, "x": np.arange(64.0)}},
            {},
            "arguments.x: .* the array holds double",
        ),
        (
            {"arguments": {"factor": 2, "x": np.array(["a"])}, "reference": lambda: {"y": X}},
            {},
            "arguments.x: the array holds the type",
        ),
        ({"reference": lambda: {"z": X}}, {}, "the reference's z: the kernel scale has no such"),
        ({"local_size": "G"}, {}, "local_size: in 'G'"),
        ({"ulps": -1}, {}, "ulps: it must be finite"),
        ({}, {"settings": {"G": 1}}, "settings: the kernel has no parameter 'G'"),
        ({}, {"timeout": -1}, "timeout must be"),
    ],
)
def test_mistakes_are_named_as_the_caller_wrote_them(changes, keywords, message):
    with pytest.raises(clproof.InputError, match="^" + message):
        scale_kernel(**changes).check(**keywords)


@pytest.mark.parametrize(
    ("changes", "keywords", "message"),
    [
        ({"reference": lambda x: x}, {}, "outputs by name"),
        ({"reference": [X, None]}, {}, "must be a function"),
        ({"reference": lambda z: {}}, {}, r"takes z, which is none of \['factor', 'x'\]"),
        ({"arguments": [2, X]}, {}, "by their names in the kernel"),
        ({"parameters": {"G": 1}, "constraints": lambda p: p["G"]}, {}, "takes p, which"),
        ({}, {"seed": -1}, "^seed cannot be -1$"),
        ({}, {"device": 0}, r"^device cannot be 0; give one of clproof.devices\(\)$"),
    ],
)
def test_the_habits_of_other_tuners_get_advice(changes, keywords, message):
    with pytest.raises(TypeError, match=message):
        scale_kernel(**changes).check(**keywords)


@pytest.mark.filterwarnings("error")
def test_the_python_example_runs(monkeypatch, capsys):
    # Each further candidate would be another program to build.
    monkeypatch.setattr(
        clproof.Kernel, "tune", functools.partialmethod(clproof.Kernel.tune, evaluations=1)
    )
    runpy.run_path(str(ROOT / "examples/tune_gemm.py"))
    assert capsys.readouterr().out.count(" pass ") == 1
