"""The programs' command lines, and what they do when they cannot start as usual."""
import json
import struct
import unittest

from desktop import EDITOR, SAMPLE, Desktop


class Startup(Desktop):
    def refused(self, cause, status, *command):
        errors = self.complete(*command, status=status)[1]
        own_lines = [line for line in errors.splitlines() if not line.startswith("==")]  # Not a sanitizer's notes.
        self.assertEqual(len(own_lines), 1, errors)
        self.assertIn(cause, errors)

    def test_both_programs_play_the_same_frames_and_save_a_screenshot(self):
        options = ("--frames", 60, "--seed", 5, "--size", "800x600", "--screenshot", "shot.png")
        dispatched = set()
        for program in (EDITOR, SAMPLE):
            summary = self.complete(program, *options)[0]
            self.assertIn("60 frames, MAX_PER_FRAME 20", summary)
            dispatched.add(summary.split(" dispatched")[0].split()[-1])
            picture = self.folder / "shot.png"
            self.assertEqual(struct.unpack(">II", picture.read_bytes()[16:24]), (800, 600))
            self.assertGreater(picture.stat().st_size, 50_000)  # A blank window packs into far less.
            picture.unlink()
        self.assertEqual(len(dispatched), 1)
        self.assertFalse(self.settings.exists())

    def test_bad_usage_and_bad_input_get_one_line(self):
        (self.folder / "notes.evs").write_text("this is not a capture")
        self.refused("busrt", 2, EDITOR, "--scenario", "busrt")
        self.refused("--max-per-frame", 2, EDITOR, "--max-per-frame", -1)
        self.refused("WIDTHxHEIGHT", 2, SAMPLE, "--size", "12")
        self.refused("notes.evs", 2, EDITOR, "notes.evs")
        self.refused("game", 2, EDITOR, "--attach")
        self.refused("gone/run.evs", 1, SAMPLE, "--headless", "--frames", 1, "--record", "gone/run.evs")

    def test_no_display_and_no_opengl_get_one_line(self):
        self.start_server("-extension", "GLX")
        self.refused("no OpenGL 3.3", 1, EDITOR)
        del self.environment["DISPLAY"]
        for program in (EDITOR, SAMPLE):
            self.refused("no display", 1, program)

    def test_a_garbled_layout_and_a_window_off_screen_are_ignored_aloud(self):
        self.settings.parent.mkdir(parents=True)
        window = dict(x=9000, y=-4000, width=1000, height=600)
        self.settings.write_text(json.dumps(dict(version=1, layout=dict(split="diagonal"), window=window)))
        errors = self.complete(EDITOR, "--frames", 3, "--state-file", "state")[1]
        self.assertIn("neither rows nor columns", errors)
        self.assertIn("off screen", errors)
        self.assertIn("visible.viewport 1", (self.folder / "state").read_text())


unittest.main()
