"""Tuning, stepping, breakpoints and selection, in the real window."""
import time
import unittest

from desktop import Desktop

REACTOR = 26


class Debugging(Desktop):
    def step(self, editor, key):
        """Returns how many events the step handled."""
        before = editor.state()
        editor.key(key)
        after = editor.expect("frame", int(before["frame"]) + 1)
        return int(after["dispatched"]) - int(before["dispatched"])

    def test_the_next_drains_obey_the_dragged_slider(self):
        editor = self.editor("--scenario", "overload")
        slider = editor.rect("slider")
        editor.drag(slider.at(0.5), slider.at(0.3), slider.at(0.15))
        editor.wait(lambda state: int(state["depth"]) > 800)
        editor.key("F6")
        low = int(editor.expect("held", 1)["cap"])
        self.assertTrue(0 < low < 20, low)
        self.assertEqual([self.step(editor, "F10") for _ in range(2)], [low, low])

        editor.drag(slider.at(0.3), slider.at(0.45), slider.at(0.6))
        high = editor.number("cap")
        self.assertTrue(20 < high < 400, high)
        self.assertEqual([self.step(editor, "F10") for _ in range(2)], [high, high])
        editor.key("F5")
        editor.expect("depth", 0)
        editor.key("ctrl+z")
        editor.expect("cap", low)
        editor.quit()

    def test_a_breakpoint_typed_in_the_console_stops_before_its_event(self):
        editor = self.editor("--panel", "queue")
        editor.key("grave")
        editor.enter("break fx.debris wait>3")
        editor.expect("stopped_at", "fx.debris")
        editor.expect("held", 1)
        self.assertEqual(self.step(editor, "F11"), 1)
        editor.quit()

    def test_a_click_in_the_viewport_selects_the_actor(self):
        editor = self.editor("--scenario", "calm", "--command", "hold")
        editor.expect("held", 1)
        editor.settle()
        editor.click(editor.rect(f"actor.{REACTOR}").at())
        editor.expect("selected_owner", "Reactor")

        drone = editor.rect("actor.1")
        viewport = editor.rect("group.viewport")
        editor.drag(viewport.at(0.9, 0.3), viewport.at(0.8, 0.3), viewport.at(0.7, 0.3))
        self.assertNotEqual(editor.rect("actor.1"), drone)
        self.assertEqual(editor.state()["selected_owner"], "Reactor")
        editor.quit()

    def test_nothing_is_drawn_while_nothing_changes(self):
        editor = self.editor("--command", "hold")

        def stays_still(state):
            time.sleep(2.5)  # Longer than the editor sleeps between looks for games.
            return editor.state()["drawn"] == state["drawn"]

        editor.wait(stays_still)
        editor.key("F5")
        editor.expect("held", 0)
        editor.quit()


unittest.main()
