"""Drives the real window, under Xvfb, with real key and mouse events."""

import os
import subprocess
import time
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab
from support import DATA, PROGRAM, command, counts, pixels, run, scene_of

START = "-x -0.75 -y 0.25 -xs 1 -W 500 -H 200"


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


@pytest.fixture(scope="module")
def display():
    words = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "900x600x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


class Window:
    def __init__(self, display, flags):
        self.display = display
        self.env = os.environ | {"DISPLAY": display}
        self.process = subprocess.Popen(
            command("view -q", flags),
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if "-t" in flags.split() else None,
            text=True,
        )
        self.id = eventually(lambda: self.send("search --onlyvisible --name ^clproof:.x").strip())
        self.send(f"windowmove {self.id} 0 0 mousemove 100 50")
        self.status()

    def send(self, words):
        return subprocess.run(
            ["xdotool", *words.split()], env=self.env, capture_output=True, text=True
        ).stdout

    def status(self):
        """The title, once the frame is finished."""
        return eventually(
            lambda: "s on " in (title := self.send(f"getwindowname {self.id}")) and title
        )

    def answer_to(self, key):
        self.send("key " + key)
        return self.process.stdout.readline()

    def view(self):
        words = self.answer_to("c").split()
        words = [word for word in words if word not in ("--fma", "--no-fma")]
        return dict(zip(words[2::2], words[3::2], strict=True))

    def place(self):
        view = self.view()
        return [float(view[flag]) for flag in ("-x", "-y", "-xs")]

    def shows(self, path):
        expected = pixels(path)
        box = (0, 0, expected.shape[1], expected.shape[0])
        return (
            np.asarray(ImageGrab.grab(box, xdisplay=self.display).convert("RGB")) == expected
        ).all()


@pytest.fixture
def window(display, request):
    opened = Window(display, getattr(request, "param", START))
    yield opened
    opened.process.kill()
    opened.process.communicate()


def test_dragging_zooming_and_resizing_show_what_the_printed_command_draws(window):
    window.send("mousedown 1 mousemove 150 70 mouseup 1")
    assert window.place() == pytest.approx([-0.85, 0.29, 1])
    window.send("click --repeat 2 --delay 1 4")
    assert window.place() == pytest.approx([-0.95, 0.32, 0.5])
    window.send(f"windowsize {window.id} 300 420")
    eventually(lambda: window.view()["-H"] == "420")
    assert window.place() == pytest.approx([-0.95, 0.32, 0.3])
    window.send("key n")
    eventually(lambda: "ocean" in window.status())
    run(window.answer_to("c").removeprefix("clproof"), "-o expected.png")
    eventually(lambda: window.shows("expected.png"))
    window.send("key h")
    eventually(lambda: not window.shows("expected.png"))


def test_keys(window):
    window.send("key i i I Up plus")
    assert window.view()["--max-iterations"] == "2048"
    assert window.place() == pytest.approx([-0.75, 0.3, 0.5])
    assert window.answer_to("b").startswith("Benchmark: ")
    assert [window.answer_to("s") for _ in range(2)] == [
        f"Wrote mandelbrot-{n}.png\n" for n in (1, 2)
    ]
    assert scene_of("mandelbrot-1.png")["xsize"] == "0.5"
    window.send("key r")
    assert " ".join(f"{flag} {value}" for flag, value in window.view().items()).startswith(START)


@pytest.mark.parametrize("key", ["q", "Escape"])
def test_quitting_finishes_a_save(window, key):
    window.send("key s " + key)
    assert window.process.wait(60) == 0
    assert Path("mandelbrot-1.png").exists()


@pytest.mark.parametrize("window", [START + " -o absent/a.png"], indirect=True)
def test_a_failed_save_sets_the_exit_code(window):
    window.send("key s b q")  # A task that succeeds later does not hide it.
    assert window.process.wait(60) == 2


@pytest.mark.parametrize(("button", "direction"), [(1, -1), (3, 1)])
def test_holding_a_button_zooms_about_the_pointer(window, button, direction):
    window.send(f"mousedown {button}")
    eventually(lambda: direction * (window.place()[2] - 1) > 0.2)
    window.send(f"mouseup {button}")
    x, y, size = window.place()
    assert [x - 0.3 * size, y + 0.1 * size] == pytest.approx([-1.05, 0.35])


def test_the_pointer_pans_at_the_edges_only_when_asked(window):
    window.send("mousemove 495 100 sleep 0.2")
    assert window.place() == [-0.75, 0.25, 1]
    window.send("key p")
    eventually(lambda: window.place()[0] > -0.7)
    window.send("key p")
    assert window.place() == window.place()
    assert window.place()[1:] == [0.25, 1]


@pytest.mark.parametrize("window", ["-x 0 -y 1 -xs 1 -W 200 -H 90"], indirect=True)
def test_precision_follows_the_zoom_both_ways(window):
    for key, presses, precision in [
        ("plus", 20, "double"),
        ("plus", 50, "deep"),
        ("minus", 50, "double"),
        ("minus", 20, "float"),
    ]:
        window.send(f"key --delay 1 --repeat {presses} {key}")
        eventually(lambda precision=precision: precision in window.status())
        assert Decimal(window.view()["-y"]) == 1


@pytest.mark.parametrize("window", ["-W 400 -H 300"], indirect=True)
def test_from_home_to_a_deep_minibrot_then_out_and_back(window):
    home = window.view()
    # The pointer is on i, which has detail at every scale.
    window.send("mousemove 200 50 click --repeat 190 --delay 1 4 key m")
    eventually(lambda: Decimal(window.view()["-xs"]) < Decimal("1e-50"))
    minibrot = window.view()
    found = counts(window.answer_to("c").removeprefix("clproof mandelbrot"), "-o minibrot.png")
    assert 0.02 < (found == int(minibrot["--max-iterations"])).mean() < 0.08
    eventually(lambda: window.shows("minibrot.png"))

    for away, back in [
        ("key --delay 1 --repeat 60 minus", "key --delay 1 --repeat 60 plus"),
        ("click --repeat 90 --delay 1 5", "click --repeat 90 --delay 1 4"),
        ("key r", "key u"),
    ]:
        window.send(away)
        assert Decimal(window.view()["-xs"]) > Decimal(minibrot["-xs"]) * 10**13
        window.send(back)
        assert window.view() == minibrot
    eventually(lambda: window.shows("minibrot.png"))
    window.send("key U")
    assert window.view() == home


def test_undo_takes_back_a_whole_drag_and_a_new_move_ends_redo(window):
    start = window.view()
    window.send("mousedown 1 mousemove 120 60 mousemove 150 70 mouseup 1 key plus")
    end = window.view()
    window.send("key ctrl+z u u")
    assert window.view() == start
    window.send("key ctrl+y U")
    assert window.view() == end
    window.send("key u minus U")
    assert window.place()[2] == 2


@pytest.mark.parametrize(
    "window", ["-x -0.743643887037151 -y 0.13182590420533 -xs 1 -W 120 -H 80"], indirect=True
)
def test_the_limit_and_colours_follow_the_depth(window):
    assert window.view()["--max-iterations"] == "1024"
    for _ in range(3):
        window.send("key --delay 1 --repeat 12 plus")
        view = window.view()
        found = counts(window.answer_to("c").removeprefix("clproof mandelbrot"))
        assert (found == int(view["--max-iterations"])).mean() < 0.1
    assert float(view["--colour-scale"].split(":")[1]) > 1024


@pytest.mark.parametrize(
    "window", [f"{DATA}/pictures/minibrot-1e40.kfr -W 200 -H 100 -t"], indirect=True
)
def test_new_colours_need_no_iterating_and_are_what_the_command_draws(window):
    assert window.process.stderr.readline().startswith("Frame")
    for key, work in [
        ("n", "Recoloured"),
        ("d", "Frame"),
        ("d", "Recoloured"),
        ("bracketleft", "Recoloured"),
    ]:
        window.send("key " + key)
        assert window.process.stderr.readline().startswith(work)
    found = counts(window.answer_to("c").removeprefix("clproof mandelbrot"), "-o expected.png")
    assert scene_of("expected.png")["shading"] == "slope"
    eventually(lambda: window.shows("expected.png"))
    window.send("mousemove 30 20")
    eventually(lambda: f"count {found[20, 30]}," in window.status())


def test_saving_at_a_typed_size_keeps_the_view_and_its_colours(window):
    window.send("key S 9 Escape S 1 0 0 9 BackSpace 0")
    assert window.answer_to("Return") == "Wrote mandelbrot-1.png\n"
    window.send("key S 3 0 x 2 0")
    window.answer_to("Return")
    window.answer_to("s")
    wide, small, shown = (scene_of(f"mandelbrot-{number}.png") for number in (1, 2, 3))
    assert wide == shown | {"width": 1000, "height": 400}
    assert small == shown | {"width": 30, "height": 20}


@pytest.mark.parametrize(
    "window", ["-x 0.25 -xs 1e-5 -W 200 -H 100 --max-iterations 9"], indirect=True
)
def test_escape_cancels_a_search_and_leaves_the_window_open(window):
    window.send("key m")
    eventually(lambda: "finding a minibrot" in window.send(f"getwindowname {window.id}"))
    window.send("key Escape")
    assert "finding" not in window.status()
    assert window.place() == [0.25, 0, 1e-5]


def test_a_save_can_be_cancelled_and_undo_keeps_the_scale_after_a_resize(window):
    def is_writing():
        files = Path(f"/proc/{window.process.pid}/fd").iterdir()
        return any(Path(os.path.realpath(file)).parent == Path.cwd() for file in files)

    window.send("key S 1 0 0 0 0 0 0 Return")
    eventually(is_writing)
    window.send("key Delete plus")
    eventually(lambda: not is_writing())
    assert not any(Path().iterdir())
    window.send(f"windowsize {window.id} 250 200")
    eventually(lambda: window.view()["-W"] == "250")
    window.send("key u")
    assert window.place() == [-0.75, 0.25, 0.5]


@pytest.mark.parametrize("window", [f"{DATA}/stored/picture.png"], indirect=True)
def test_a_png_keeps_its_limit_and_scale_until_they_are_let_go(window):
    stored = window.view()
    assert (
        int(stored["--max-iterations"]) == scene_of(DATA / "stored/picture.png")["max_iterations"]
    )
    window.send("key a")
    assert window.view() != stored
    window.send("key u")
    assert window.view() == stored


def test_without_a_display_it_points_to_mandelbrot():
    env = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
    result = subprocess.run(command("view"), env=env, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (3, 1)
    assert "clproof mandelbrot" in result.stderr
    assert "SDL" not in subprocess.run(["ldd", PROGRAM], capture_output=True, text=True).stdout
