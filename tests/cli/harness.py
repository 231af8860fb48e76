"""Runs `evscope` and the test game (tests/link/game.cpp) as real processes, in a folder of their own."""
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

EMULATOR = os.environ.get("EMULATOR", "").split()
EVSCOPE = EMULATOR + [os.environ["EVSCOPE"]]
PATIENCE = 60  # Seconds: far longer than any machine should need.

posix_only = unittest.skipIf(EMULATOR or os.name != "posix", "needs signals and /proc")


class Game:
    def __init__(self, process):
        self.process = process

    def say(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()
        return self.process.stdout.readline().decode().strip()

    def do(self, *lines):
        """Returns the game's status after the last."""
        return [json.loads(self.say(line)) for line in lines][-1]

    def play_until(self, condition):
        eventually(lambda: condition(self.do("play 1")))

    def quit(self):
        """Returns what it wrote to stderr."""
        errors = self.process.communicate(timeout=PATIENCE)[1].decode()
        assert self.process.returncode == 0, errors
        return errors


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="evscope-試験-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = {**os.environ, "EVSCOPE_GAMES_DIR": "games"}
        self.environment.pop("EVSCOPE_GAME", None)

    def spawn(self, command, **options):
        pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment, **{**pipes, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def game(self, *lines, **options):
        game = Game(self.spawn(EMULATOR + [os.environ["GAME"]], **options))
        game.do("status", *lines)
        return game

    def capture(self, name, *lines):
        self.game("record " + name, *lines).quit()

    def start(self, *arguments, **options):
        return self.spawn(EVSCOPE + [str(argument) for argument in arguments], **options)

    def finish(self, process, status=0):
        """Returns stdout, which must be UTF-8, and keeps stderr in `self.errors`."""
        out, errors = process.communicate(timeout=PATIENCE)
        self.errors = errors.decode()
        self.assertEqual(process.returncode, status, self.errors)
        return out.decode()

    def run_cli(self, *arguments, status=0):
        return self.finish(self.start(*arguments), status)

    def ask(self, *arguments, status=0):
        return json.loads(self.run_cli(*arguments, "--json", status=status))

    def events(self, *arguments):
        return [json.loads(line) for line in self.run_cli("log", *arguments, "--json").splitlines()]

    def refused(self, cause, *arguments):
        self.assertEqual(self.run_cli(*arguments, status=2), "")
        self.assertIn(cause, self.errors)

    def assert_balanced(self, counts):
        self.assertEqual(counts["posted"], sum(counts[key] for key in ("dispatched", "coalesced", "dropped", "queued")))
