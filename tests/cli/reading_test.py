"""stats, log and export."""
import csv
import json
import re
import unittest

from harness import Case, posix_only

AWKWARD = ["100%s", "a##b", 'say "hi", ok', "two\nlines", "日本語.イベント", "bad\ufffd\ufffd", "=1+1", "\x1b[2Jwipe"]


class Reading(Case):
    def setUp(self):
        super().setUp()
        self.capture("記録.evs", "awkward", "play 71")

    def test_stats_balance_and_agree_with_the_log(self):
        stats = self.ask("stats", "記録.evs")
        self.assertEqual((stats["frames"], stats["damage"], self.errors), (71, None, ""))
        self.assertGreater(stats["queued"], 0)
        events = self.events("記録.evs")
        self.assertEqual([event["id"] for event in events], list(range(1, len(events) + 1)))
        for counts in [stats] + stats["categories"]:
            self.assert_balanced(counts)
            own = [event for event in events if event["category"] == counts.get("name", event["category"])]
            self.assertEqual(len(own), counts["posted"] + counts["sent"])
            self.assertEqual(sum(event["outcome"] == "queued" for event in own), counts["queued"])
        self.assertRegex(self.run_cli("stats", "記録.evs"), r"\ndoor\.open +3 +2 +0 +0 +1 ")

    def test_log_filters(self):
        everything = self.events("記録.evs")
        hard = [e for e in everything if e["category"] == "combat.damage" and e["payload"]["amount"] != "nan" and e["payload"]["amount"] >= 50]
        self.assertTrue(hard)
        self.assertEqual(self.events("記録.evs", "--filter", "combat.* amount>=50"), hard)
        self.assertEqual(self.events("記録.evs", "--frames", "10-11"), [e for e in everything if e["frame"] in (10, 11)])
        self.assertEqual(self.events("記録.evs", "--limit", 3), everything[:3])
        self.assertRegex(self.run_cli("log", "記録.evs", "-f", "door.open"), r'10 +3 +handled +door\.open +world\.hpp:\d+ +"north gate"')
        self.assertEqual(self.events("記録.evs", "--filter", "amuont>3"), [])
        self.assertIn("amuont", self.errors)

    def test_a_capture_larger_than_memory_is_listed_whole(self):
        self.capture("big.evs", "cap 2000", "low door.open", *["footsteps 2100", "play 1"] * 50)
        by_id = lambda events: sorted(events, key=lambda event: event["id"])
        ample = self.events("big.evs")
        self.assertGreater(len(ample), 100_000)
        self.assertTrue(by_id(self.events("big.evs", "--memory", 2)) == ample)
        self.run_cli("advise", "big.evs", "--memory", 1)
        self.assertIn("fit in memory", self.errors)

    def test_game_text_stays_text(self):
        names = [category["name"] for category in self.ask("stats", "記録.evs")["categories"]]
        self.assertLessEqual(set(AWKWARD), set(names))
        first = self.events("記録.evs")[:len(AWKWARD)]
        self.assertEqual([(e["category"], e["owner"], e["payload"]) for e in first], [(name,) * 3 for name in AWKWARD])
        for command in (["stats"], ["log"], ["log", "--json"], ["problems"], ["why", "--event", 8], ["why", "\x1b[2Jwipe"], ["export", "--format", "csv"]):
            text = self.run_cli(command[0], "記録.evs", *command[1:])
            self.assertIsNone(re.search("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f]", text + self.errors), command)

    def test_csv_has_cells_and_no_formulas(self):
        self.run_cli("export", "記録.evs", "-o", "表.csv")
        with open(self.folder / "表.csv", newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file, strict=True))
        self.assertEqual([(int(r["id"]), int(r["wait"]), r["outcome"]) for r in rows],
                         [(e["id"], e["wait"], e["outcome"]) for e in self.events("記録.evs")])
        self.assertEqual([row["category"] for row in rows[:7]], AWKWARD[:5] + ["bad\\xff\\xfe", "'=1+1"])
        for cell in (cell for row in rows for cell in row.values()):
            self.assertNotRegex(cell, r"^([=+@]|-(?!\d+$))")

    def test_the_chrome_trace_has_a_slice_for_each_delivery_and_an_arrow_for_each_post(self):
        self.run_cli("export", "記録.evs", "trace.json")
        trace = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        stats = self.ask("stats", "記録.evs")
        slices = [event for event in trace if event["ph"] == "X"]
        deliveries = {event["args"]["id"]: event for event in slices if "id" in event["args"]}
        self.assertEqual(len(deliveries), stats["dispatched"] + stats["sent"])
        self.assertEqual(sum(event["name"] == "drain" for event in slices), 71)
        starts, ends = ({event["id"]: event["ts"] for event in trace if event["ph"] == phase} for phase in "sf")
        self.assertEqual((len(starts), starts.keys()), (stats["dispatched"], ends.keys()))
        slice_starts = {event["ts"] for event in slices}
        for event in self.events("記録.evs"):
            if event["id"] in starts:
                self.assertEqual(ends[event["id"]], deliveries[event["id"]]["ts"])
                self.assertIn(starts[event["id"]], slice_starts)
                self.assertLessEqual(starts[event["id"]], ends[event["id"]])
                if event["cause"]:
                    self.assertEqual(starts[event["id"]], deliveries[event["cause"]]["ts"])

    def test_a_cut_capture_opens_with_a_notice(self):
        self.capture("long.evs", "cap 9000", *["footsteps 9000", "play 1"] * 20)
        whole = (self.folder / "long.evs").read_bytes()
        (self.folder / "cut.evs").write_bytes(whole[:len(whole) * 3 // 4])
        stats = self.ask("stats", "cut.evs")
        self.assertIn("cut short", self.errors)
        self.assertIn("cut short", stats["damage"])
        self.assertTrue(0 < stats["frames"] < 20)
        self.assert_balanced(stats)
        self.assertEqual(self.ask("check", "cut.evs", "--max-drops", 0, status=3)["status"], "unknown")

    def test_bad_usage_and_unreadable_input_exit_with_2(self):
        (self.folder / "notes.evs").write_text("not a capture")
        (self.folder / "old.csv").write_text("old")
        self.refused("Usage")
        self.refused("frobnicate", "frobnicate")
        self.refused("FILE is required", "stats")
        self.refused("absent.evs", "stats", "absent.evs")
        self.refused("not in evscope's format", "log", "notes.evs")
        self.refused("cannot read", "stats", ".")
        self.refused("bad filter at character", "log", "記録.evs", "--filter", "wait>")
        self.refused("--frames must be", "log", "記録.evs", "--frames", "9-3")
        self.refused("--limit must be", "log", "記録.evs", "--limit=-1")
        self.refused("--format", "export", "記録.evs")
        self.refused("would replace the capture", "export", "記録.evs", "記録.evs", "--format", "csv")
        self.refused("not in evscope's format", "export", "notes.evs", "old.csv")
        self.assertEqual((self.folder / "old.csv").read_text(), "old")
        self.assertEqual(list(self.folder.glob(".evscope*")), [])

    @posix_only
    def test_output_that_cannot_be_written_is_an_error(self):
        with open("/dev/full", "w") as full:
            process = self.start("log", "記録.evs", stdout=full)
        self.assertIn(b"cannot write", process.communicate()[1])
        self.assertEqual(process.returncode, 2)

    def test_version_and_help(self):
        self.assertRegex(self.run_cli("--version"), r"^evscope \d+\.\d+\.\d+")
        self.assertIn("--wait-frames", self.run_cli("advise", "--help"))


unittest.main()
