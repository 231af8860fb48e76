"""Runs the editor and the sample on a private X server, and works them with xdotool.

Nothing here sleeps for a result: each step waits until the editor's --state-file shows that it was seen.
"""
import os
import subprocess
import tempfile
import time
import unittest
from collections import namedtuple
from pathlib import Path

EDITOR = os.environ["EDITOR_PROGRAM"]
SAMPLE = os.environ["SAMPLE_PROGRAM"]
SIZE = "1280x720"  # Of the screen too, so that a place in the window is the same place on the screen.
TIMEOUT = int(os.environ.get("EVSCOPE_TEST_PATIENCE", 90))  # Seconds.


class Rect(namedtuple("Rect", "left top right bottom")):
    def at(self, across=0.5, down=0.5):
        return int(self.left + (self.right - self.left) * across), int(self.top + (self.bottom - self.top) * down)


class Editor:
    def __init__(self, desktop, arguments):
        self.desktop = desktop
        self.state_file = desktop.folder / "state"
        self.state_file.unlink(missing_ok=True)
        self.process = desktop.launch(EDITOR, "--size", SIZE, "--state-file", self.state_file, *arguments)
        self.wait(lambda state: int(state.get("drawn", 0)) > 2)
        self.point((640, 14))

    def state(self):
        lines = self.state_file.read_text().splitlines() if self.state_file.exists() else []
        return dict(line.split(" ", 1) for line in lines)

    def number(self, name):
        return int(self.state()[name])

    def rect(self, name):
        return Rect(*map(float, self.state()[name].split()))

    def wait(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition(state := self.state()):
            assert self.process.poll() is None, "the editor exited: " + self.process.stderr.read()
            assert time.monotonic() < deadline, f"the editor never got there: {state}"
            time.sleep(0.01)
        return state

    def expect(self, name, value):
        return self.wait(lambda state: state.get(name) == (None if value is None else str(value)))

    def settle(self):
        """Waits for a frame that was laid out after what has been seen so far."""
        drawn = self.number("drawn")
        self.key("shift")  # An idle editor draws nothing.
        self.wait(lambda state: int(state["drawn"]) >= drawn + 3)

    def point(self, place):
        self.desktop.xdotool("mousemove", *place)
        self.expect("mouse", "%d %d" % place)

    def button(self, down):
        self.desktop.xdotool("mousedown" if down else "mouseup", 1)
        self.expect("button", int(down))

    def drag(self, start, *places, release=True):
        self.point(start)
        self.settle()
        self.button(True)
        for place in places:
            self.point(place)
        if release:
            self.button(False)
            self.settle()

    def click(self, place):
        self.drag(place)

    def key(self, keys):
        self.desktop.xdotool("key", keys)

    def enter(self, text):
        """Types into the field that is about to get the keyboard, and presses Enter."""
        self.expect("typing", 1)
        self.settle()
        self.desktop.xdotool("type", "--delay", 0, text)
        self.settle()
        self.desktop.xdotool("keydown", "Return")  # ImGui 1.86 misses a key that is down for less than a frame.
        self.settle()
        self.desktop.xdotool("keyup", "Return")

    def finish(self):
        """Returns stderr."""
        errors = self.process.communicate(timeout=TIMEOUT)[1]
        assert self.process.returncode == 0, errors
        return errors

    def quit(self):
        self.key("ctrl+q")
        return self.finish()


class Desktop(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="evscope-gui-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.settings = self.folder / "config/evscope/editor.json"
        self.environment = dict(os.environ, XDG_CONFIG_HOME=str(self.folder / "config"),
                                XDG_CACHE_HOME=str(self.folder / "cache"), EVSCOPE_GAMES_DIR=str(self.folder / "games"))
        # GLFW 3.4 looks for Wayland first, and must not find the user's desktop.
        self.environment.pop("WAYLAND_DISPLAY", None)
        self.environment["XDG_RUNTIME_DIR"] = str(self.folder)
        suppressions = Path(__file__).resolve().with_name("leaks.supp")
        self.environment["LSAN_OPTIONS"] = f"print_suppressions=0:suppressions='{suppressions}'"
        self.start_server()

    def start_server(self, *options):
        server = self.launch(os.environ["XVFB"], "-displayfd", 1, "-screen", 0, SIZE + "x24", "-nolisten", "tcp",
                             "-noreset", *options)
        self.environment["DISPLAY"] = ":" + server.stdout.readline().strip()

    def launch(self, *command):
        process = subprocess.Popen(list(map(str, command)), cwd=self.folder, env=self.environment, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def complete(self, *command, status=0):
        """Returns stdout and stderr."""
        process = self.launch(*command)
        output = process.communicate(timeout=TIMEOUT)
        self.assertEqual(process.returncode, status, output[1])
        return output

    def xdotool(self, *arguments):
        subprocess.run([os.environ["XDOTOOL"], *map(str, arguments)], env=self.environment, check=True)

    def editor(self, *arguments):
        return Editor(self, arguments)

    def listening_game(self):
        game = self.launch(SAMPLE, "--headless", "--listen")
        self.assertIn("Listening", game.stdout.readline())
        return game
