"""Rearranging the real window with the mouse."""
import unittest

from desktop import Desktop


class Docking(Desktop):
    def still_editor(self):
        editor = self.editor("--command", "hold")
        editor.expect("held", 1)
        editor.settle()
        return editor

    def test_tabs_and_splitters_are_dragged_and_stay_for_the_next_run(self):
        editor = self.still_editor()
        viewport = editor.rect("group.viewport")
        editor.drag(editor.rect("tab.queue").at(), viewport.at(), viewport.at(0.9))
        queue = editor.rect("group.queue")
        self.assertEqual((queue.top, queue.right, queue.bottom), (viewport.top, viewport.right, viewport.bottom))
        self.assertLess(editor.rect("group.viewport").right, queue.left)

        details = editor.rect("group.details")
        editor.drag(editor.rect("tab.timeline").at(), details.at(0.5, 0.9), details.at())
        self.assertEqual(editor.rect("group.timeline"), details)
        self.assertEqual((editor.number("visible.timeline"), editor.number("visible.details")), (1, 0))

        x, y = details.at(0, 0.5)
        editor.drag((x - 2, y), (x - 40, y), (x - 82, y))
        self.assertEqual(editor.rect("group.details").left, details.left - 80)

        def groups(of):
            return {name: place for name, place in of.state().items() if name.startswith("group.")}

        arranged = groups(editor)
        editor.quit()
        editor = self.still_editor()
        self.assertEqual(groups(editor), arranged)
        editor.quit()

    def test_a_drag_is_cancelled_and_a_panel_maximised_closed_and_reopened(self):
        editor = self.still_editor()
        frames = editor.rect("group.frames")
        viewport = editor.rect("group.viewport")
        editor.drag(editor.rect("tab.frames").at(0.3), viewport.at(), viewport.at(0.1), release=False)
        editor.key("Escape")
        editor.settle()
        editor.button(False)
        editor.point(frames.at())
        self.assertEqual(editor.rect("group.frames"), frames)

        editor.key("shift+space")
        editor.expect("group.viewport", None)
        self.assertEqual(editor.rect("group.frames").right, 1280)
        editor.key("shift+space")
        editor.expect("visible.viewport", 1)

        tab = editor.rect("tab.frames")
        editor.click((int(tab.right) - 12, tab.at()[1]))
        editor.expect("tab.frames", None)
        self.assertEqual(editor.rect("group.viewport").bottom, frames.bottom)

        editor.click(editor.rect("menu.Window").at())
        self.assertIn("row.Frames", editor.state())
        editor.key("Escape")
        editor.expect("row.Frames", None)

        editor.click(editor.rect("menu.Window").at())
        editor.click(editor.rect("row.Frames").at())
        editor.expect("visible.frames", 1)
        editor.click(editor.rect("menu.Window").at())
        editor.click(editor.rect("row.Reset_layout").at())
        self.assertEqual(editor.rect("group.frames"), frames)
        editor.quit()


unittest.main()
