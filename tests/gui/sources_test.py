"""Attaching to real games, recording, and files."""
import json
import unittest

from desktop import EDITOR, SAMPLE, Desktop


class Sources(Desktop):
    def test_a_listed_game_is_attached_with_a_click_and_followed_through_a_kill_and_a_quit(self):
        game = self.listening_game()
        editor = self.editor("--command", "hold")
        editor.click(editor.rect("source").at())
        editor.click(editor.rect(f"row.evscope-sample_/_arena_({game.pid})").at())
        editor.expect("status", "attached")
        editor.expect("visible.flow", 1)
        editor.wait(lambda state: int(state["dispatched"]) > 50)

        game.kill()
        self.assertGreater(int(editor.expect("status", "killed")["dispatched"]), 50)
        game = self.listening_game()
        editor.expect("sources", 3)
        editor.wait(lambda state: state["status"] == "attached" and state["cap"] == "20")
        editor.key("grave")
        editor.enter("MAX_PER_FRAME 64")
        editor.expect("cap", 64)
        game.terminate()
        self.assertIn("MAX_PER_FRAME 64", game.communicate()[0])
        editor.expect("status", "quit")
        editor.quit()

    def test_quitting_with_a_recording_asks_and_the_saved_capture_opens(self):
        editor = self.editor()
        editor.key("ctrl+r")
        began = int(editor.expect("unsaved", 1)["frame"])
        editor.wait(lambda state: int(state["frame"]) > began + 30)
        editor.key("ctrl+q")
        editor.expect("dialog", "Unsaved recording")
        editor.key("Escape")
        editor.expect("dialog", "")

        editor.key("ctrl+q")
        editor.expect("dialog", "Unsaved recording")
        editor.key("Return")
        editor.expect("dialog", "Save capture")
        editor.expect("typing", 1)
        editor.settle()
        self.xdotool("type", "--delay", 0, "late doors")
        editor.key("Return")
        editor.finish()
        capture = self.folder / "late doors.evs"
        self.assertEqual(json.loads(self.settings.read_text())["recent"], [str(capture.resolve())])

        editor = self.editor("--command", "hold")
        editor.key("ctrl+o")
        editor.enter("late doors")
        self.assertGreater(int(editor.expect("status", "capture")["frame"]), began + 30)
        editor.quit()

    def test_tuning_saved_by_the_editor_is_applied_by_the_game(self):
        self.complete(EDITOR, "--frames", 2, "--max-per-frame", 48, "--command", "save_tuning tuning.toml")
        summary = self.complete(SAMPLE, "--headless", "--frames", 5, "--tuning", "tuning.toml")[0]
        self.assertIn("MAX_PER_FRAME 48", summary)


unittest.main()
