"""advise, why, problems, check and diff."""
import unittest

from harness import Case


class Answers(Case):
    def setUp(self):
        super().setUp()
        self.capture("run.evs", "play 120")

    def test_the_advised_cap_is_the_smallest_that_meets_the_goal_in_a_real_run(self):
        (self.folder / "tuning.toml").write_text('[categories."audio.cue"]\npriority = "high"\n')
        goal = ("--wait-frames", 1, "--percentile", 100)
        cap = self.ask("advise", "run.evs", *goal, "--save", "tuning.toml")["max_per_frame"]
        self.assertIn("audio.cue", (self.folder / "tuning.toml").read_text())
        self.assertEqual(self.game("tuning tuning.toml").do("status")["cap"], cap)
        for tried, status in ((cap, 0), (cap - 1, 1)):
            self.capture("tried.evs", f"cap {tried}", "play 120")
            self.run_cli("check", "tried.evs", "--max-wait", 1, status=status)
        self.assertRegex(self.run_cli("advise", "run.evs", *goal), rf"\n *{cap} .*recommended\n")

    def test_advice_says_when_no_cap_will_do(self):
        advice = self.ask("advise", "run.evs", "--wait-frames", 0, "--max-cap", 10)
        self.assertEqual((advice["verdict"], advice["max_per_frame"]), ("outrun", None))
        self.refused("--percentile must be", "advise", "run.evs", "--percentile", 101)
        self.refused("--drain-time must be", "advise", "run.evs", "--drain-time", 5)

    def test_why_late_blames_what_went_first(self):
        answer = self.ask("why", "run.evs", "--late", "door.*")
        self.assertEqual((answer["category"], answer["late"]["wait"]), ("door.open", 3))
        self.assertEqual([answer["late"]["blame"][0][key] for key in ("category", "events")], ["ai.footstep", 60])
        self.assertEqual(self.ask("why", "run.evs", "--event", answer["event"]), answer)
        self.assertIn("waited 3 frames", self.run_cli("why", "run.evs", "--late", "door.*"))

    def test_why_shows_causes_and_effects(self):
        health = self.events("run.evs", "--filter", "combat.health", "--limit", 1)[0]
        ancestors = self.ask("why", "run.evs", "--event", health["id"])["causes"]["ancestors"]
        self.assertEqual([(node["event"], node["category"]) for node in ancestors], [(health["cause"], "combat.damage")])
        effects = self.ask("why", "run.evs", "--event", health["cause"])["causes"]["effects"]
        self.assertEqual([node["category"] for node in effects], ["combat.health", "audio.cue"])
        self.assertRegex(self.run_cli("why", "run.evs", "--event", health["cause"]), r"combat\.damage <-.*\n  combat\.health")

    def test_why_not_gives_a_verdict(self):
        verdict = lambda *question: self.ask("why", "run.evs", *question)["verdict"]
        self.assertEqual(verdict("door.open"), "fired")
        self.assertEqual(verdict("door.opne"), "similar-name")
        self.assertEqual(verdict("--category", "door.open", "--frames", "0-5"), "never-posted")
        self.assertEqual(verdict("hinge", "--frames", "10-11"), "still-queued")
        self.refused("is called 'nobody'", "why", "run.evs", "--subscriber", "nobody")
        self.refused("ask one question", "why", "run.evs")
        self.refused("event 999999", "why", "run.evs", "--event", 999999)
        self.refused("has only frames 0-119", "why", "run.evs", "door.open", "--frames", "500-")

    def test_problems_are_found_silenced_and_gated(self):
        self.capture("flood.evs", *["footsteps 60", "play 1"] * 300)
        patient = ("--slow-call", "100s")
        problems = self.ask("problems", "flood.evs", *patient)["problems"]
        self.assertIn(("backlog", "ai.footstep"), [(problem["rule"], problem["category"]) for problem in problems])
        self.assertIn("fix: ", self.run_cli("problems", "flood.evs", *patient))
        self.run_cli("check", "flood.evs", "--max-problems", 0, *patient, status=1)
        silence = [word for problem in problems for word in ("--silence", problem["key"])]
        self.run_cli("check", *silence, "flood.evs", "--max-problems", 0, *patient)
        self.refused("--silence takes", "problems", "flood.evs", "--silence", "backlgo")

    def test_check_exits_with_1_exactly_when_a_budget_is_broken(self):
        stats = self.ask("stats", "run.evs")
        for budget, worst in (("--max-wait", stats["max_wait"]), ("--max-depth", stats["max_depth"])):
            self.assertEqual(self.ask("check", "run.evs", budget, worst)["status"], "passed")
            self.assertEqual(self.ask("check", "run.evs", budget, worst - 1, status=1)["checks"][0]["actual"], worst)
        self.run_cli("check", "run.evs", "--max-wait", 0, "--percentile", 30)
        self.run_cli("check", "run.evs", "--max-wait", 0, "--percentile", 90, status=1)
        self.run_cli("check", "run.evs", "--max-drops", 0, "--max-drain-time", "60s")
        self.run_cli("check", "run.evs", "--max-drain-time", "1ns", status=1)
        self.refused("state a budget", "check", "run.evs")

    def test_diff_finds_the_first_differing_event(self):
        self.capture("again.evs", "play 120")
        self.assertTrue(self.ask("diff", "run.evs", "again.evs")["same"])
        self.capture("other.evs", "play 60", "footsteps 1", "play 60")
        difference = self.ask("diff", "run.evs", "other.evs", status=1)["first_difference"]
        self.assertEqual(difference["index"], len(self.events("run.evs", "--frames", "0-59")))
        self.assertIn("ai.footstep", self.run_cli("diff", "run.evs", "other.evs", status=1))


unittest.main()
