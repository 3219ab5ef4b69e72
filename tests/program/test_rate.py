"""Rating lists: who is who, what counts once, and what may share a scale."""
import collections
import gzip
import json
import math
import re
import shutil
import unittest

from harness import ROOT, ProgramTest

STORED = ROOT / "tests" / "stored"
START = "BO[8 ---------------------------O*------*O--------------------------- *]"
WIPEOUT = "E6 F4 E3 F6 G5 D6 E7 F5 C5".split()  # Black wins


def ggf(black, white, result="+64", date="", moves=WIPEOUT[:4]):
    played = "".join(f"{'BW'[ply % 2]}[{move}]" for ply, move in enumerate(moves))
    dated = f"DT[{date}]" if date else ""
    ending = "" if result == "?" or moves == WIPEOUT else ":r"
    return (f"(;GM[Othello]PC[server]{dated}PB[{black}]PW[{white}]RE[{result}{ending}]TY[8]"
            f"{START}{played};)\n")


def pgn(black, white, result="1-0", moves=WIPEOUT, **tags):
    tags = {"Event": "Open", **tags, "Black": black, "White": white, "Result": result}
    head = "".join(f'[{key} "{value}"]\n' for key, value in tags.items())
    return head + " ".join(moves) + "\n\n"


def results(first, second, wins, losses):
    """As bare results, which are independent games."""
    return pgn(first, second, "1-0", []) * wins + pgn(first, second, "0-1", []) * losses


class RateTest(ProgramTest):
    def write(self, name, text):
        (self.dir / name).write_text(text, encoding="utf-8")
        return name

    def players(self, *args):
        return {player["name"]: player for player in self.json("rate", *args)["players"]}

    def games(self, *args):
        return self.json("rate", *args)["games"]

    def match(self, folder, first, second, *more):
        self.run_program("match", first, second, "--depth", 1, "--pairs", 6, "--threads", 1,
                         "--out", folder, *more)

    def weights(self):
        for name, source in (("a.h5", "0.1.0/run/best.h5"), ("b.h5", "0.1.0/network.h5"),
                             ("c.h5", "0.2.0/network.h5")):
            shutil.copy(STORED / source, self.dir / name)

    def test_the_reference_round_robin_and_its_anchor(self):
        self.write("g.pgn", results("A", "B", 60, 40) + results("C=1", "A", 30, 70)
                   + results("B", "C=1", 55, 45))
        for anchor, base in (("C=1", 0), ("C=1=1500", 1500)):
            players = self.players("g.pgn", "--anchor", anchor)
            for name, elo in (("A", 132.034), ("B", 47.996), ("C=1", 0)):
                self.assertAlmostEqual(players[name]["rating"], base + elo, places=2)
                self.assertEqual(players[name]["games"], 200)
            self.assertLess(players["B"]["rating_low"], base)
            self.assertGreater(players["A"]["rating_low"], base + 60)
        self.assertAlmostEqual(sum(p["rating"] for p in self.players("g.pgn").values()), 0)
        text = self.run_program("rate", "g.pgn", "--anchor", "C=1").stdout
        self.assertRegex(text, r"1  A +\+132  \+\d+ to \+\d+ +200 +65.0%")
        self.assertRegex(text, r"3  C=1 +30 +45 +\.\n")
        self.refused("no player is called 'D'", "rate", "g.pgn", "--anchor", "D=5", status=2)
        self.refused("1500x", "rate", "g.pgn", "--anchor", "A=1500x", status=2)
        self.refused("on one scale", "rate", "g.pgn", "--anchor", "A", "--anchor", "B", status=2)

    def test_groups_that_never_met_are_apart_and_perfect_scores_are_bounds(self):
        self.write("g.pgn", results("x", "y", 10, 1) + results("A", "B", 30, 30)
                   + results("unbeaten", "A", 10, 0))
        listed = self.json("rate", "g.pgn", "--anchor", "y=1000")
        self.assertEqual([(p["name"], p["group"]) for p in listed["players"] if p["name"] > "B"],
                         [("unbeaten", 1), ("x", 2), ("y", 2)])
        self.assertEqual([group["anchor"] for group in listed["groups"]], [None, "y"])
        unbeaten, first, _, x, _ = listed["players"]
        self.assertAlmostEqual(first["rating"], 0, places=3)
        self.assertAlmostEqual(x["rating"], 1400, places=3)
        self.assertIsNone(unbeaten["rating_high"])
        self.assertLess(unbeaten["rating_low"], 140)  # the exact bound for ten wins of ten
        text = self.run_program("rate", "g.pgn").stdout
        for words in ("2 groups of players never met", "Group 2.", " or more", "perfect score"):
            self.assertIn(words, text)

    def test_a_game_given_twice_counts_once(self):
        days = [ggf("A", "B", date=f"2003.05.{day:02}", moves=WIPEOUT) for day in range(1, 7)]
        self.write("early.ggf", "".join(days[:4]))
        (self.dir / "late.ggf.gz").write_bytes(gzip.compress("".join(days[2:]).encode()))
        self.write("joined.ggf", "".join(days + days))
        self.write("year.pgn", pgn("A", "B", "64-0", Date="2003.??.??"))
        self.write("day.pgn", pgn("A", "B", "64-0", Date="2003.5.1"))
        self.assertEqual(self.games("early.ggf", "early.ggf"), 4)
        self.assertEqual(self.games("early.ggf", "late.ggf.gz"), 6)
        listed = self.json("rate", ".")
        self.assertEqual((listed["games"], listed["left_out"]["repeated"]), (6, 16))
        self.write("bare.pgn", results("A", "B", 3, 2))
        self.assertEqual(self.games("bare.pgn", "bare.pgn"), 5)

    def test_different_games_with_equal_moves_all_count_but_add_no_certainty(self):
        self.write("g.pgn", pgn("A", "B", "64-0", Round=1) + pgn("A", "B", "64-0", Round=2)
                   + pgn("A", "B", "64-0", Round=2, Event="Final") + pgn("B", "A", "64-0", Round=1))
        self.assertEqual(self.games("g.pgn"), 4)
        widths = []
        for days in (1, 25):
            self.write("g.ggf", "".join(ggf("A", "B", date=day) + ggf("B", "A", date=day)
                                        for day in range(1, days + 1)))
            player = self.players("g.ggf")["A"]
            self.assertEqual(player["games"], 2 * days)
            widths.append(player["rating_high"] - player["rating_low"])
        self.assertAlmostEqual(widths[0], widths[1], places=3)

    def test_a_match_counts_once_however_it_is_given(self):
        self.weights()
        self.match("m", "a.h5", "b.h5")
        self.match("renamed", "a.h5,name=first", "b.h5,name=second")
        shutil.copy(self.dir / "m/games.ggf", self.dir / "copy.ggf")
        expected = self.players("m")
        result = json.loads((self.dir / "m/result.json").read_text())
        self.assertEqual([expected["a.h5"][key] for key in ("games", "wins")], [12, result["wins"]])
        for more in ("m", "m/games.ggf", "copy.ggf", "renamed", "renamed/games.ggf"):
            players = self.players("m", more)
            self.assertEqual({name: (p["games"], p["rating"]) for name, p in players.items()},
                             {name: (p["games"], p["rating"]) for name, p in expected.items()})
        self.assertEqual(self.games("copy.ggf", "."), 12)

    def test_our_players_are_known_by_hash_and_limits(self):
        self.weights()
        self.match("m1", "a.h5,name=new", "b.h5,name=base")
        self.match("m2", "c.h5,name=new", "b.h5,name=old")
        self.match("m3", "b.h5,name=base,depth=2", "b.h5,name=old")
        for sources in (("m1", "m2", "m3"), ("m1/games.ggf", "m2/games.ggf", "m3")):
            players = self.players(*sources, "--anchor", "old")
            self.assertEqual({re.sub("[0-9a-f]{8}", "HASH", name): p["games"]
                              for name, p in players.items()},
                             {"base (depth 1)": 36, "base (depth 2)": 12, "new (HASH)": 12})
            self.assertEqual((len(players), players["base (depth 1)"]["rating"]), (4, 0))
        self.refused("several players are called 'new'", "rate", ".", "--anchor", "new", status=2)

    def test_a_player_who_joined_a_match_later_is_known_too(self):
        self.weights()
        self.match("m", "a.h5", "b.h5")
        self.match("m", "a.h5", "b.h5", "c.h5")
        players = self.players("m/games.ggf", "m")
        self.assertEqual({name: p["games"] for name, p in players.items()},
                         {"a.h5": 24, "b.h5": 24, "c.h5": 24})

    def test_a_name_joins_a_match_only_if_it_can_mean_one_player(self):
        self.weights()
        self.match("m1", "a.h5,name=new", "b.h5,name=base")
        self.match("m2", "c.h5,name=new", "b.h5,name=base")
        self.write("server.ggf", ggf("base", "guest") + ggf("new", "rival"))
        players = self.players("m1", "m2", "server.ggf")
        self.assertEqual([players[name]["group"] for name in ("base", "guest", "new")], [1, 1, 2])
        shutil.copy(self.dir / "m2/games.ggf", self.dir / "stray.ggf")
        done = self.run_program("rate", "m1", "stray.ggf", "--json")
        self.assertEqual(len(json.loads(done.stdout)["groups"]), 2)
        self.assertIn("do not say which 'new'", done.stderr)

    def test_matches_of_earlier_releases_are_rated(self):
        for folder in (STORED / "0.1.0/match", STORED / "0.1.0-engines/match"):
            result = json.loads((folder / "result.json").read_text())
            first = self.players(folder, folder / "games.ggf")[result["players"][0]["name"]]
            self.assertEqual((first["games"], first["wins"]), (result["games"], result["wins"]))

    def test_what_cannot_be_rated_is_counted_or_refused(self):
        self.write("g.ggf", ggf("A", "B") + ggf("A", "B", "-64") + ggf("A", "B", "?")
                   + ggf("A", "A") + ggf("A", ""))
        listed = self.json("rate", "g.ggf")
        self.assertEqual(listed["left_out"], {"repeated": 0, "without_result": 1,
                                              "without_names": 1, "against_itself": 1})
        self.assertEqual(listed["pairings"],
                         [{"first": "A", "second": "B", "wins": 1, "draws": 0, "losses": 1}])
        self.refused("names no players", "rate", self.write("t.txt", "".join(WIPEOUT) + "\n"))
        self.refused("no game to rate", "rate", self.write("self.ggf", ggf("A", "A")))
        self.write("bad.ggf", ggf("A", "B") + ggf("A", "B", moves=["A1"]))
        self.refused("line 2", "rate", "bad.ggf")
        self.assertEqual(self.games("bad.ggf", "--skip-bad"), 1)
        (self.dir / "empty").mkdir()
        self.refused("holds no saved match", "rate", "empty")
        self.refused("absent.ggf", "rate", "absent.ggf")
        self.write("crowd.ggf", "".join(ggf(f"b{n}", f"w{n}") for n in range(2501)))
        self.refused("at most 5000 players", "rate", "crowd.ggf")

    def test_a_void_match_is_left_out(self):
        shutil.copytree(STORED / "0.1.0/match", self.dir / "void")
        result = json.loads((self.dir / "void/result.json").read_text())
        self.write("void/result.json", json.dumps({**result, "too_many_faults": True}))
        done = self.run_program("rate", "void", self.write("g.ggf", ggf("A", "B")), "--json")
        self.assertEqual(json.loads(done.stdout)["games"], 1)
        self.assertIn("failed too often", done.stderr)

    def test_the_page_replaces_no_input_and_no_file_of_the_user(self):
        self.write("g.ggf", ggf("A", "B"))
        mine = self.dir / self.write("mine.html", "mine")
        self.refused("is an input", "rate", "g.ggf", "--out", "g.ggf", "--force", status=2)
        shutil.copytree(STORED / "0.1.0/match", self.dir / "m")
        self.refused("never replaced", "rate", "m/games.ggf", "--out", "m/match.state", "--force",
                     status=2)
        self.refused("--force", "rate", "g.ggf", "--out", mine, status=2)
        self.assertEqual(mine.read_text(), "mine")
        self.run_program("rate", "g.ggf", "--out", mine, "--force")
        self.run_program("rate", "g.ggf", "--out", mine)
        self.assertIn("Crosstable", mine.read_text())

    def test_in_real_games_each_player_is_expected_to_score_what_it_did(self):
        path = self.shared("pgn/WTH_2003.pgn")
        listed = self.json("rate", path, path)
        self.assertEqual(listed["games"] + sum(listed["left_out"].values()), 2 * 3858)
        self.assertGreater(listed["games"], 3850)
        rating = {player["name"]: player["rating"] for player in listed["players"]}
        bounded = {p["name"] for p in listed["players"]
                   if p["group"] == 1 and None not in (p["rating_low"], p["rating_high"])}
        surplus = collections.Counter()
        for pairing in listed["pairings"]:
            first, second = pairing["first"], pairing["second"]
            virtual = not {first, second} <= bounded
            games = pairing["wins"] + pairing["draws"] + pairing["losses"] + virtual
            points = pairing["wins"] + (pairing["draws"] + virtual) / 2
            expected = games / (1 + math.pow(10, (rating[second] - rating[first]) / 400))
            surplus[first] += points - expected
            surplus[second] -= points - expected
        self.assertGreater(len(bounded), 200)
        self.assertLess(max(abs(surplus[name]) for name in bounded), 1e-4)


if __name__ == "__main__":
    unittest.main()
