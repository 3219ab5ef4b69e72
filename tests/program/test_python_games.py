"""The Python package: self-play, batches for training, and matches."""
import os
import pickle
import signal
import threading
import time
import unittest.mock

import numpy as np
from python_support import SMALL_MODEL, PackageTest
from weights_support import random_weights

GAMES, SHARD_GAMES = 400, 50
SMALL_MEMORY = 1 << 18  # holds about a quarter of the positions


def joined(batches, name):
    return np.concatenate([batch[name] for batch in batches])


def boards_of(batches):
    return sorted(zip(joined(batches, "mover").tolist(), joined(batches, "opponent").tolist()))


class Games(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.path, cls.games = cls.top / "w.h5", cls.top / "games"
        random_weights(cls.path, "coefficients")
        cls.weights = cls.ff.Weights(cls.path)
        cls.made = cls.ff.selfplay_to_shards(cls.weights, GAMES, cls.games, exact=2,
                                             shard_games=SHARD_GAMES)
        cls.data = cls.ff.read_dataset(cls.games)

    def interrupt(self, call, has_begun):
        """Presses Ctrl-C from another thread, which can run only if the call lets it."""
        def press():
            while not has_begun():
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)
        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        threading.Thread(target=press, daemon=True).start()
        self.assertRaises(KeyboardInterrupt, call)

    def test_selfplay_is_the_commands(self):
        (self.dir / "openings.txt").write_text("f5d6c3\nf5f6e6\n")
        for folder, settings in enumerate([
                dict(depth=3, temperature=1.5, opening_moves=4, seed=9), dict(start="reversi"),
                dict(openings=self.dir / "openings.txt")]):
            flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
            self.run_program("selfplay", "--weights", self.path, "--out", folder, "--games", 6,
                             *flags)
            theirs = self.ff.read_dataset(self.dir / str(folder))
            np.testing.assert_equal(self.ff.selfplay(self.weights, 6, threads=2, **settings),
                                    theirs)
            later = self.ff.selfplay(self.weights, 2, first=4, **settings)
            np.testing.assert_equal(later["label"], theirs["label"][theirs["game"] >= 4])
            again = self.ff.selfplay_to_shards(self.weights, 6, self.dir / str(folder), **settings)
            self.assertEqual(again, (6, len(theirs["game"]), 1, 1))

    def test_ctrl_c_stops_selfplay_and_keeps_its_shards(self):
        def play(games):
            return self.ff.selfplay_to_shards(self.weights, games, self.dir, shard_games=5)
        self.interrupt(lambda: play(10 ** 7), (self.dir / "games-000000000005.h5").exists)
        self.assertEqual(play(10).kept_shards, 2)

    def test_ctrl_c_stops_a_deep_search_of_selfplay(self):
        threads = threading.active_count() + 1  # with the one that presses
        self.interrupt(lambda: self.ff.selfplay(self.weights, 1, depth=40),
                       lambda: threading.active_count() > threads)

    def test_an_epoch_has_each_position_once(self):
        model = self.ff.Model.parse(SMALL_MODEL)
        for memory in SMALL_MEMORY, 1 << 24:
            batches = self.ff.Batches(self.games, model=model, size=1000, memory=memory)
            epoch = list(batches)
            self.assertEqual((len(epoch), batches.positions), (len(batches), self.made.positions))
            self.assertEqual({len(batch["label"]) for batch in epoch[:-1]}, {1000})
            self.assertEqual(boards_of(epoch), boards_of([self.data]))
            first = epoch[0]
            np.testing.assert_equal((first["rows"], first["ply"]),
                                    tuple(model.features(first["mover"], first["opponent"])))
        self.assertGreater(len(set(first["game"])), 0.8 * GAMES)

    def test_the_seed_chooses_which_shards_are_mixed(self):
        shard_of = dict(zip(self.data["mover"].tolist(), self.data["game"] // SHARD_GAMES))
        mixes = set()
        for seed in range(4):
            first = next(iter(self.ff.Batches(self.games, seed=seed, memory=SMALL_MEMORY)))
            mixes.add(frozenset(shard_of[mover] for mover in
                                first["mover"][first["flags"] & 1 == 1].tolist()))
        self.assertGreater(len(mixes), 1)
        self.assertGreater(min(map(len, mixes)), 1)

    def test_the_order_depends_on_the_seed_and_epoch_alone(self):
        def make(seed=5):
            return self.ff.Batches(self.games, seed=seed, memory=SMALL_MEMORY)
        batches = make()
        epochs = [joined(batches, "mover").tolist() for _ in range(2)]
        self.assertNotEqual(*epochs)
        self.assertNotEqual(joined(make(6), "mover").tolist(), epochs[0])
        next(batches.epoch(2))
        for other in batches, make(), pickle.loads(pickle.dumps(batches)):
            self.assertEqual(joined(other.epoch(1), "mover").tolist(), epochs[1])

    def test_workers_take_turns(self):
        batches = self.ff.Batches(self.games, memory=SMALL_MEMORY)
        whole = list(batches.epoch(3))
        for worker in range(3):
            np.testing.assert_equal(list(batches.epoch(3, worker, 3)), whole[worker::3])

    def test_the_games_held_out_are_those_of_train(self):
        (self.dir / "model.txt").write_text("corner: a1 b1\nlinear")
        fit = self.json("train", self.games, "--model", "model.txt", "--out", "fit.h5", "--epochs",
                        1, "--seed", 4, "--threads", 1)["validation"]
        batches = self.ff.Batches(self.games, seed=4, validation=0.05)
        held = batches.validation()
        scores = self.ff.Weights(self.dir / "fit.h5").evaluate(held["mover"], held["opponent"])
        self.assertEqual(len(scores), fit["positions"])
        self.assertAlmostEqual(abs(scores - held["label"]).mean(), fit["mae"], 2)
        self.assertEqual(boards_of([held, *batches]), boards_of([self.data]))

    def test_a_match_is_the_commands(self):
        other = f"{self.path},depth=1"
        theirs = self.json("match", self.path, other, "--pairs", 8, "--depth", 2, "--sprt", "0,50")
        with unittest.mock.patch.dict(os.environ, OMPI_COMM_WORLD_SIZE="2"):
            ours = self.ff.match(self.weights, other, pairs=8, depth=2, sprt=(0, 50), require="h0",
                                 probcut=False, gauntlet=False)
        for key in "games", "pentanomial", "discs", "sprt":
            self.assertEqual(ours[key], theirs[key])

    def test_ctrl_c_stops_a_match(self):
        self.interrupt(lambda: self.ff.match(self.path, self.path, depth=40, out=self.dir / "m"),
                       (self.dir / "m").exists)

    def test_mistakes_are_named(self):
        ff, weights = self.ff, self.weights
        for kind, cause, call in [
                (ValueError, "'deep'.* opening_moves", lambda: ff.selfplay(weights, 1, deep=2)),
                (ValueError, "whole number from 1", lambda: ff.selfplay(weights, 1, depth=2.5)),
                (ValueError, "from 0 to 1, not nan", lambda: ff.selfplay(weights, 1, blend=np.nan)),
                (ValueError, "games must be from 1", lambda: ff.selfplay(weights, -1)),
                (TypeError, "depth is '2'", lambda: ff.selfplay(weights, 1, depth="2")),
                (TypeError, "flipforge.Weights", lambda: ff.selfplay("default", 1)),
                (ff.Error, "selfplay_to_shards", lambda: ff.selfplay(weights, 10 ** 11)),
                (ff.Error, "exact", lambda: ff.selfplay_to_shards(weights, GAMES, self.games)),
                (ValueError, "in bytes", lambda: ff.Batches(self.games, memory=2)),
                (TypeError, "flipforge.Model", lambda: ff.Batches(self.games, model="tiny")),
                (ValueError, "from 0 to 1, not 2", lambda: ff.Batches(self.games).epoch(0, 2, 2)),
                (ff.Error, "absent", lambda: ff.Batches(self.dir / "absent")),
                (ValueError, "--deep", lambda: ff.match(self.path, self.path, deep=2)),
                (ff.Error, "no weights 'absent'", lambda: ff.match("absent", self.path))]:
            with self.subTest(cause):
                self.assertRaisesRegex(kind, cause, call)


if __name__ == "__main__":
    unittest.main()
