"""From an input event to the next picture on the screen, under Xvfb at 1280 x 720."""

import ctypes
import os
import subprocess
import time
from collections.abc import Callable
from statistics import median

from harness import output, seconds_of, show

# A frame of this takes far longer than the response may.
SCENE = "-x -0.743643887037151 -y 0.13182590420533 -xs 3e-5 --max-iterations 20000 --antialias 2"
WHEEL_UP, WHEEL_DOWN = 4, 5


class Window:
    """Uses Xlib directly, because starting a program would take much of the time measured."""

    def __init__(self) -> None:
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xtest = ctypes.CDLL("libXtst.so.6")
        self.xlib.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.xlib.XOpenDisplay(None))
        self.id = int(output("xdotool search --sync --onlyvisible --name ^clproof:.x"))
        output(f"xdotool windowmove {self.id} 0 0 mousemove 400 300")

    def title(self) -> bytes:
        name = ctypes.c_char_p()
        self.xlib.XFetchName(self.display, ctypes.c_ulong(self.id), ctypes.byref(name))
        title = name.value or b""
        self.xlib.XFree(name)
        return title

    def place(self) -> bytes:
        """The viewer puts it in the title once the server has that view's picture."""
        return self.title().split(b",")[0]

    def is_idle(self) -> bool:
        return b"drawing" not in self.title()

    def respond_to(self, button: int) -> None:
        before = self.place()
        for pressed in (True, False):
            self.xtest.XTestFakeButtonEvent(self.display, button, pressed, ctypes.c_ulong(0))
        wait_until(lambda: self.place() != before)


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the window did not respond")
        time.sleep(0.0005)


def measure_responses(window: Window, rounds: int) -> None:
    idle, busy = [], []
    for _ in range(4 * rounds):
        wait_until(window.is_idle)
        idle.append(seconds_of(lambda: window.respond_to(WHEEL_UP)))
        time.sleep(0.15)
        if window.is_idle():
            raise RuntimeError("the scene is too light to keep this device busy")
        busy.append(seconds_of(lambda: window.respond_to(WHEEL_DOWN)))
    for name, times in {"idle": idle, "while drawing": busy}.items():
        show(f"response to the wheel, {name}, median", 1e3 * median(times), "ms", most=33)
        show(f"the slowest of {len(times)}", 1e3 * max(times), "ms")


def measure(rounds: int) -> None:
    xvfb = "Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset"
    with subprocess.Popen(xvfb.split(), stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        viewer = subprocess.Popen(f"clproof view --device cpu -W 1280 -H 720 {SCENE}".split())
        try:
            measure_responses(Window(), rounds)
        finally:
            viewer.kill()
            viewer.wait()
            server.terminate()
