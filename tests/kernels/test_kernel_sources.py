"""Headers are found as a compiler finds them, and results are reused only for the same work."""

import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from kernel_files import HANGS, checked, modes_file, scale_file
from support import DATA, cases, command, report, reproduce, run, write

KERNELS = DATA / "kernels"
GAIN = "kernel void k(global int* y) { y[0] = GAIN; }"


def gain_file(directives, options="''", name="k.toml", inline=False):
    source = f"code = '''{directives}\n{GAIN}'''" if inline else 'source = "k.cl"'
    write(Path(name).with_name("k.cl"), f"{directives}\n{GAIN}")
    head = f'version = 1\n{source}\nkernel = "k"\nglobal = 1\noptions = {options}'
    return write(name, head + "\n[arguments]\ny.expect = [2]")


def resumed(*words, **options):
    return "Resuming after" in run("check --resume journal", *words, **options).stdout


def test_headers_are_found_from_their_source_and_never_in_the_current_folder():
    for decoy in ("config.h", "gain.h", "k.cl", "my kernel/gain.h"):
        Path(decoy).parent.mkdir(exist_ok=True)
        write(decoy, "#error this is not the kernel's header")
    paths = [KERNELS / name / "k.toml" for name in ("has-include", "self-include", "macro-include")]

    Path("o'b/src").mkdir(parents=True)
    write("o'b/gain.h", '#include "13.h"\n#define GAIN G0')
    for number in range(14):  # Guarded headers may include each other many times.
        earlier = "".join(f'#include "{each}.h"\n' for each in range(number))
        write(f"o'b/{number}.h", f"#ifndef G{number}\n#define G{number} 2\n{earlier}#endif\n")
    paths.append(gain_file('#include "../gain.h"', name="o'b/src/k.toml"))

    # Angle brackets look in the -I folders first.
    Path("my kernel/my inc").mkdir()
    write("my kernel/my inc/gain.h", "#define GAIN 2")
    paths.append(gain_file("#include <gain.h>", "['-I', 'my inc']", "my kernel/k.toml"))

    found = cases("-j 1", *paths, env={"TMPDIR": str(Path.cwd())})
    assert [case["status"] for case in found.values()] == 5 * ["pass"]


def test_a_reproducer_has_its_own_headers_even_when_the_order_of_search_matters():
    Path("source/my inc").mkdir(parents=True)
    write("source/my inc/gain.h", '#include "../more.h"')
    write("source/more.h", "#define GAIN 3")
    write("source/gain.h", "#error angle brackets look in the -I folders first")
    write("gain.h", "#error this is not the kernel's header")
    path = gain_file("#include <gain.h>", "['-I', 'my inc']", "source/k.toml")
    [case] = cases("--reproducers out", path, code=1).values()
    shutil.rmtree("source")
    assert reproduce(case) == 1
    write(Path(case["reproducer"]) / "headers/more.h", "#define GAIN 2")
    assert reproduce(case) == 0


def test_an_error_in_a_header_names_its_file_and_line():
    Path("my inc").mkdir()
    write("my inc/gain.h", "\n#error planted")
    path = gain_file("#include <gain.h>", "['-I', 'my inc']", inline=True)
    assert "my inc/gain.h:2" in checked(path, status="fail")


def test_a_journal_warns_of_a_header_that_it_cannot_follow():
    Path("inc").mkdir()
    write("inc/gain.h", "#define GAIN 2")
    path = gain_file("#define TEXT(x) #x\n#include TEXT(gain.h)")
    write("flags", "-I inc")
    assert "always runs again" in run("check --resume journal --flags flags", path).stderr
    # A driver's own cache must not hide the edit either.
    write("inc/gain.h", "#error edited")
    assert "edited" in checked(path, "--resume journal --flags flags", status="fail")


def test_no_path_is_part_of_the_work():
    shutil.copytree(KERNELS / "macro-include", "first")
    assert not resumed("first/k.toml")
    run("tune --resume search first/k.toml")
    Path("first").rename("second")
    assert resumed("./second/k.toml")
    assert report("tune --resume search ./second/k.toml")["workloads"][0]["resumed"] == 1


def test_an_edit_during_a_run_is_not_recorded_as_the_original():
    np.save("x.npy", np.zeros(64, np.float32))
    scale_file(arguments='\nfactor = 2\nx.file = "x.npy"\ny = { size = 64, expect = 2 }')
    modes_file([HANGS], name="a.toml")
    write("known", "kernel/a timeout")
    words = command("check -j 1 --timeout 0.2 --expect known --resume journal a.toml k.toml")
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while not Path("journal").exists():
            time.sleep(0.001)
        np.save("x.npy", np.ones(64, np.float32))
        assert b"changed during the run" in process.communicate()[1]
    np.save("x.npy", np.zeros(64, np.float32))
    checked("k.toml", "--resume journal", status="fail")


def test_a_full_journal_costs_no_report():
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, 2 * [Path("journal").stat().st_size])

    path = scale_file(top='global = 1\nextensions = ["cl_none"]')
    run("check --resume journal", path, code=3)
    said = run("check --resume journal", path.rename("b.toml"), code=2, preexec_fn=limit_file_size)
    assert "cannot add to 'journal'" in said.stderr
    assert "1 skipped" in said.stdout


def test_a_timeout_is_tried_again_with_more_time():
    body = "volatile float s = 0; for (long k = 0; i == 0 && k < SPIN; ++k) s = sqrt(s + 1);"
    path = scale_file(body, tables="[parameters]\nSPIN = [40000000]")
    for is_reused in (0, 1):
        [said] = report("tune --timeout 0.001 --resume journal", path, code=1)["workloads"]
        assert (said["resumed"], said["candidates"][0]["status"]) == (is_reused, "timeout")
    [tried] = report("tune --timeout 100 --resume journal", path, code=1)["candidates"]
    assert "y[0] was never written" in tried["rejected"]
