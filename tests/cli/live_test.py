"""A game and its debuggers as separate processes on loopback, either of which may be frozen or killed."""
import json
import os
import signal
import socket
import struct
import unittest

from harness import PATIENCE, Case, eventually, posix_only

MAGIC = b"\x89EVS\r\n\x1a\n"


class Live(Case):
    def with_game(self, game, *arguments, status=0):
        """Runs `evscope` while the game plays."""
        process = self.start(*arguments)
        game.play_until(lambda _: process.poll() is not None)
        return self.finish(process, status)

    def recording(self, game):
        process = self.start("record", "run.evs", "--json")
        game.play_until(lambda _: (self.folder / "run.evs").exists())
        return process

    def frames_on_disk(self):
        out = self.start("stats", "run.evs", "--json").communicate()[0]
        return json.loads(out)["frames"] if out else 0

    def connect(self):
        """A bare connection to the test's own game, and its token."""
        listed = self.ask("list", "--endpoints")[0]
        connection = socket.create_connection(("127.0.0.1", listed["port"]), timeout=PATIENCE)
        self.addCleanup(connection.close)
        return connection, listed["endpoint"].split("@")[0].encode()

    @staticmethod
    def read_to_end(connection):
        received = b""
        try:
            while piece := connection.recv(65536):
                received += piece
        except ConnectionResetError:
            pass
        return received

    def test_games_are_listed_until_they_quit_or_are_killed(self):
        self.assertEqual(self.ask("list"), [])
        self.refused("no game is running", "set", "MAX_PER_FRAME", 3)
        first, second = self.game("listen"), self.game("listen read-only")
        games = self.ask("list")
        self.assertEqual([(g["name"], g["bus"], g["read_only"]) for g in games], [("arena", "game", False), ("arena", "game", True)])
        self.assertNotEqual(games[0]["port"], games[1]["port"])
        self.assertNotIn("@", self.run_cli("list") + json.dumps(games))
        self.refused("several games", "set", "MAX_PER_FRAME", 3)
        self.with_game(first, "set", "--game", games[0]["process"], "MAX_PER_FRAME", 3)
        self.assertEqual((first.do("status")["cap"], second.do("play 1")["cap"]), (3, 20))
        first.quit()
        second.process.kill()
        eventually(lambda: self.ask("list") == [])
        self.assertEqual(list((self.folder / "games").iterdir()), [])

    def test_set_tunes_and_the_saved_file_tunes_the_next_run(self):
        game = self.game("listen")
        text = self.with_game(game, "set", "max_per_frame=64", "time_budget", "1.5ms", "priority", "door.open", "high",
                              "limit", "ai.footstep", 500, "drop_oldest", "--save", "tuning.toml")
        self.assertIn("MAX_PER_FRAME 20 -> 64", text)
        self.assertIn("limit ai.footstep 0 refuse -> 500 drop_oldest", text)
        self.with_game(game, "set", "MAX_PER_FRAME", 1, "priority", "door.opne", "low", status=2)
        self.assertIn("no category 'door.opne'", self.errors)
        tuned = json.loads(self.with_game(game, "set", "--json"))
        self.assertEqual((tuned["max_per_frame"], tuned["time_budget_ns"]), (64, 1_500_000))
        game.quit()
        for lines, arguments in ((["tuning tuning.toml"], []), ([], ["--from", "tuning.toml"])):
            again = self.game("listen", *lines)
            self.assertEqual(json.loads(self.with_game(again, "set", *arguments, "--json")), tuned)
            again.quit()
        self.refused("whole number", "set", "MAX_PER_FRAME", "many")
        self.refused("whole number", "set", "MAX_PER_FRAME=-1")
        self.refused("no setting 'max_per_fame'", "set", "MAX_PER_FAME", 3)

    def test_a_read_only_game_refuses_and_a_stuck_one_times_out(self):
        game = self.game("listen read-only")
        self.with_game(game, "set", "MAX_PER_FRAME", 3, status=1)
        self.assertIn("read-only", self.errors)
        self.assertEqual(game.do("play 1")["cap"], 20)
        (self.folder / "run.evs").write_text("old")
        self.refused("did not answer", "record", "run.evs", "--timeout", "100ms")
        self.assertEqual((self.folder / "run.evs").read_text(), "old")

    def test_a_stranger_gets_not_one_byte(self):
        game = self.game("listen")
        silent = [self.connect()[0]]
        silent += [socket.create_connection(silent[0].getpeername()) for _ in range(80)]
        for greeting in (b"GET / HTTP/1.1\r\n" * 8, MAGIC + b"0" * 32 + bytes(12), MAGIC + bytes(44)):
            connection, _ = self.connect()
            connection.sendall(greeting)
            game.do("play 1")
            self.assertEqual(self.read_to_end(connection), b"")
        self.with_game(game, "set", "MAX_PER_FRAME", 5)
        game.quit()
        for connection in silent:
            self.assertEqual(self.read_to_end(connection), b"")
            connection.close()

    def test_garbage_after_the_token_ends_only_that_link(self):
        game = self.game("listen")
        for garbage in (b"garbage", MAGIC + struct.pack("<I", 9), MAGIC + struct.pack("<II", 1, 0xFFFFFFFF)):
            connection, token = self.connect()
            connection.sendall(MAGIC + token + struct.pack("<III", 0, 0, 1) + garbage)
            self.assertTrue(self.read_to_end(connection).startswith(MAGIC))
        self.with_game(game, "set", "MAX_PER_FRAME", 5)

    def test_record_stops_after_its_frames_and_can_wait_for_the_game(self):
        process = self.start("record", "-o", "run.evs", "--frames", 25, "--wait", "--counters")
        game = self.game("listen")
        game.play_until(lambda _: process.poll() is not None)
        self.assertIn("25 frames", self.finish(process))
        self.assertEqual(self.ask("stats", "run.evs")["frames"], 25)
        self.assertEqual(self.events("run.evs"), [])
        self.assertIn("counts only", self.errors)

    def test_a_quit_and_a_kill_are_told_apart_and_the_data_is_kept(self):
        for ending in ("quit", "lost"):
            game = self.game("listen")
            process = self.recording(game)
            game.do("play 40")
            eventually(lambda: self.frames_on_disk() >= 40)
            game.quit() if ending == "quit" else game.process.kill()
            self.assertEqual(json.loads(self.finish(process))["ended"], ending)
            self.assertEqual("killed" in self.errors, ending == "lost")
            self.assertIsNone(self.ask("stats", "run.evs")["damage"])
            (self.folder / "run.evs").unlink()

    @posix_only
    def test_a_frozen_debugger_delays_neither_frames_nor_exit_and_still_learns_the_ending(self):
        for ending in ("quit", "lost"):
            game = self.game("listen", "cap 50000")
            process = self.recording(game)
            process.send_signal(signal.SIGSTOP)
            game.do(*["footsteps 50000", "play 1"] * 25)  # More than the sockets hold.
            game.quit() if ending == "quit" else game.process.kill()
            game.process.wait()
            process.send_signal(signal.SIGCONT)
            self.assertEqual(json.loads(self.finish(process))["ended"], ending)
            self.assert_balanced(self.ask("stats", "run.evs"))
            (self.folder / "run.evs").unlink()

    def test_a_killed_debugger_lets_go_of_the_queue(self):
        game = self.game("listen")
        debugger = self.game("hold")
        game.play_until(lambda status: status["held"])
        debugger.process.kill()
        game.play_until(lambda status: not status["held"] and status["debuggers"] == 0)

    @posix_only
    def test_ctrl_c_leaves_a_whole_capture(self):
        game = self.game("listen")
        process = self.recording(game)
        process.send_signal(signal.SIGINT)
        self.assertEqual(json.loads(self.finish(process))["ended"], "stopped")
        self.assertIsNone(self.ask("stats", "run.evs")["damage"])

    def test_a_killed_game_leaves_a_capture_that_opens(self):
        game = self.game("record run.evs", "play 50")
        eventually(lambda: self.frames_on_disk() == 50)
        game.process.kill()
        game.process.wait()
        self.assertIn("cut short", self.ask("stats", "run.evs")["damage"])

    @posix_only
    def test_when_the_disk_fills_the_game_is_told_and_the_good_part_opens(self):
        import resource
        game = self.game("record run.evs", "play 5", "cap 9000",
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)))
        eventually(lambda: game.do("footsteps 5000", "play 1")["failed"])
        game.do("play 5")
        self.assertEqual(game.quit().count("cannot write run.evs: File too large; recording has stopped"), 1)
        stats = self.ask("stats", "run.evs")
        self.assertGreater(stats["frames"], 5)
        self.assertIn("cut short", stats["damage"])

    @posix_only
    def test_the_token_is_private_and_a_child_inherits_nothing(self):
        game = self.game("listen", "record own.evs")
        self.recording(game)
        folder = self.folder / "games"
        self.assertEqual([path.stat().st_mode & 0o777 for path in [folder, *folder.iterdir()]], [0o700, 0o600])
        self.assertEqual(game.say("child ls -l /proc/self/fd/ > inherited"), "0")
        inherited = (self.folder / "inherited").read_text()
        self.assertIn("pipe:", inherited)
        self.assertNotRegex(inherited, r"socket:|anon_inode|own\.evs|evscope-game")

    @unittest.skipUnless("SAMPLE" in os.environ, "the sample is not built")
    def test_the_sample_game_can_be_tuned_and_recorded(self):
        self.spawn([os.environ["SAMPLE"], "--listen", "--headless"])
        self.run_cli("record", "run.evs", "--frames", 5, "--wait")
        self.assert_balanced(self.ask("stats", "run.evs"))
        self.assertEqual(self.ask("set", "MAX_PER_FRAME", 64)["max_per_frame"], 64)

    @unittest.skipUnless("OWN_QUEUE" in os.environ, "the example is not built")
    def test_a_foreign_bus_is_recorded_advised_and_takes_all_settings_or_none(self):
        self.spawn([os.environ["OWN_QUEUE"], "own.evs"])
        self.run_cli("record", "run.evs", "--frames", 2, "--wait")
        self.run_cli("set", "MAX_PER_FRAME", 33, "priority", "combat.hit", "low", status=1)
        self.assertIn("nothing was changed", self.errors)
        self.assertEqual(self.ask("set")["max_per_frame"], 20)
        self.assertEqual(self.ask("advise", "run.evs")["mismatched_frames"], 0)


unittest.main()
