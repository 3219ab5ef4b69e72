"""NumPy arrays come back as weights: as exported, edited, as floats, and from earlier releases."""
import random
import shutil
import unittest
import zipfile

import numpy as np
from harness import ROOT, ProgramTest
from weights_support import random_game, static_scores, weights_of_model

STORED = ROOT / "tests" / "stored"
NETWORK = "coin é: a1 b1 a2\nrim: moves rows=16 a1 b1\ndiscs\nsum 16\ndense 16\nheads 30\n"
LINEAR = "corner: a1 b1 a2\nlinear\n"
POSITIONS = [position for position, _ in random_game(random.Random(4))]


class Npz(ProgramTest):
    def exported(self, text, **options):
        """The arrays of some weights, whose description is then `self.source`."""
        weights_of_model(self, self.dir / "w.h5", text, **options)
        self.source = self.info("w.h5")
        (self.dir / "w.npz").unlink(missing_ok=True)
        self.run_program("export", "w.h5", "--to", "npz", "--out", "w.npz")
        with np.load(self.dir / "w.npz") as file:
            return dict(file)

    def info(self, name):
        return self.json("weights", "info", name)

    def saved(self, arrays, save=np.savez):
        save(self.dir / "saved.npz", **arrays)
        return "saved.npz"

    def reals(self, arrays):
        return {tensor["name"]: (arrays[tensor["name"]] - tensor["zero"]) / tensor["scale"]
                for tensor in self.source["tensors"]}

    def test_an_export_comes_back_whole_and_calibrated(self):
        for text, scoring in (LINEAR, "plain"), ("a: a1\ntables", "edax"), (NETWORK, "plain"):
            arrays = self.exported(text, scoring=scoring)
            self.assertEqual(str(arrays["model_text"]), self.source["model_text"])
            self.assertEqual(self.info("w.npz")["hash"], self.source["hash"])
        self.assertEqual(self.json("import", "w.npz", "--out", "back.h5")["clamped"], 0)
        back = self.info("back.h5")
        self.assertEqual((back["hash"], back["calibrated"], back["lineage"]),
                         (self.source["hash"], True, {"imported": "npz", "parent": "w.npz"}))

    def test_every_way_of_saving_the_same_values_gives_the_same_weights(self):
        arrays = self.exported(NETWORK)
        reals = self.reals(arrays)
        forms = {"as they are": {}, "floats": reals,
                 "wide": {name: arrays[name].astype("i8") for name in reals},
                 "big-endian": {name: real.astype(">f4") for name, real in reals.items()},
                 "half floats": {"vectors": reals["vectors"].astype("f2")},
                 "transposed": {name: np.asfortranarray(arrays[name]) for name in reals},
                 "bytes": {"model_text": np.bytes_(str(arrays["model_text"]).encode())}}
        for form, changed in forms.items():
            for save in np.savez, np.savez_compressed:
                self.assertEqual(self.info(self.saved({**arrays, **changed}, save))["hash"],
                                 self.source["hash"], form)
        least = {"model_text": NETWORK, **reals}
        self.assertEqual(self.info(self.saved(least))["hash"], self.source["hash"])

    def test_an_edit_changes_the_scores(self):
        arrays = self.exported(NETWORK)
        arrays["out_bias"] = self.reals(arrays)["out_bias"] + 1 / 16  # one disc
        self.assertEqual(static_scores(self, self.saved(arrays), POSITIONS),
                         [score + 1 for score in static_scores(self, "w.h5", POSITIONS)])

    def test_of_a_linear_models_two_forms_the_edited_one_counts(self):
        arrays = self.exported(LINEAR)
        expected = [score + 1 for score in static_scores(self, "w.h5", POSITIONS)]
        coefficients, tables = arrays["coefficients"].copy(), arrays["tables"].copy()
        coefficients[arrays["rows"][arrays["bias_offset"]], 0] += 128
        tables[:, arrays["bias_offset"]] += 128
        without = {name: array for name, array in arrays.items() if name != "coefficients"}
        for edited, layers in [({**arrays, "coefficients": coefficients}, "linear"),
                               ({**arrays, "tables": tables}, "tables"),
                               ({**without, "tables": tables, "coefficients": coefficients},
                                "linear"),
                               ({**without, "tables": tables}, "tables")]:
            self.assertEqual(static_scores(self, self.saved(edited), POSITIONS), expected)
            self.assertEqual(self.info("saved.npz")["model_text"].split()[-1], layers)
        self.saved({**arrays, "tables": tables + 1, "coefficients": coefficients})
        self.refused("'coefficients' and 'tables' disagree", "weights", "info", "saved.npz")

    def test_import_says_what_it_clamped_and_other_commands_refuse_it(self):
        arrays = self.exported(NETWORK)
        vectors = self.reals(arrays)["vectors"]
        vectors[0, :3] = 0.6, -9, 1e30
        self.saved({**arrays, "vectors": vectors})
        done = self.run_program("import", "saved.npz", "--out", "back.h5")
        self.assertIn(f"Clamped 3 of {vectors.size} values of 'vectors' to -0.5..0.4961",
                      done.stderr)
        self.refused("'flipforge import' would clamp 3 of", "weights", "info", "saved.npz")
        arrays["vectors"][0, :3] = 127, -128, 127
        self.assertEqual(self.info(self.saved(arrays))["hash"], self.info("back.h5")["hash"])

    def test_faults_say_what_was_expected(self):
        arrays = self.exported(NETWORK)
        out = arrays["out"]
        tensors = "model's tensors are vectors, bias, direct, hidden, hidden_bias, out, out_bias"
        for cause, changed in [
                ("'out' has the shape (16, 2); expected (2, 16)", {"out": out.T}),
                ("'out' has the shape (0); expected (2, 16)", {"out": []}),
                ("'out' holds NaN or infinity at flat index 0", {"out": out * np.nan}),
                ("'out' holds NaN or infinity", {"out": np.full(out.shape, np.inf, "f2")}),
                ("'out' holds 40000 at flat index 0; expected int16",
                 {"out": np.full((2, 16), 40000)}),
                ("'out' holds neither integers nor floats", {"out": out * 1j}),
                ("'out' holds neither integers nor floats", {"out": out > 0}),
                ("'out.npy': it holds objects", {"out": out.astype(object)}),
                ("divide them by the scale of 256", {"vectors": arrays["vectors"] * 0.5}),
                (f"'out' is missing; this {tensors}", {"out": None}),
                (f"'vector' is not a tensor of the model; this {tensors}", {"vector": out}),
                ("'rows' is not what the model gives", {"rows": arrays["rows"][::-1]}),
                ("'head_plies' differs", {"head_plies": 31}),
                ("'model_text': line 1", {"model_text": "a: z9"}),
                ("'model_text' is not one text", {"model_text": ["a: a1", "linear"]}),
                ("has no layers", {"model_text": "a: a1", "head_plies": None}),
                ("it has no 'model_text'; expected", {"model_text": None, "place_values": None}),
                ("scoring is plain", {"scoring": "edax"}),
                ("upgrade flipforge", {"version": 3})]:
            self.saved({name: array for name, array in {**arrays, **changed}.items()
                        if array is not None})
            self.refused(cause, "import", "saved.npz", "--out", "back.h5")
        self.assertFalse((self.dir / "back.h5").exists())

    def test_damage_is_noticed(self):
        data = (self.dir / self.saved(self.exported(NETWORK))).read_bytes()
        with zipfile.ZipFile(self.dir / "saved.npz") as archive:
            at = archive.getinfo("vectors.npy").header_offset + 500
        for damaged in data[:-30], data[:at] + bytes([data[at] ^ 1]) + data[at + 1:]:
            (self.dir / "bad.npz").write_bytes(damaged)
            self.refused("damaged or cut short", "import", "bad.npz", "--out", "back.h5")

    def test_the_files_of_every_release_score_as_their_weights(self):
        for arrays, weights in [("0.2.0/network.npz", "0.2.0/network.h5"),
                                ("0.2.0/network-v1.npz", "0.1.0/network.h5"),
                                ("0.2.0/tables-v1.npz", "0.1.0/run/best.h5"),
                                ("0.3.0/network.npz", "0.2.0/network.h5")]:
            shutil.copy(STORED / arrays, self.dir / "old.npz")
            expected = static_scores(self, STORED / weights, POSITIONS)
            self.assertGreater(len(set(expected)), 10)
            self.assertEqual(static_scores(self, "old.npz", POSITIONS), expected)

    def test_a_built_in_model_without_its_text_keeps_its_names_and_hash(self):
        arrays = self.exported((ROOT / "models" / "tiny.txt").read_text())
        del arrays["model_text"]
        self.assertEqual(self.info(self.saved(arrays))["hash"], self.source["hash"])

    def test_a_new_file_keeps_the_arrays_that_readers_of_an_old_one_use(self):
        for arrays, weights in [("network.npz", "0.2.0/network.h5"),
                                ("tables-v1.npz", "0.1.0/run/best.h5")]:
            self.run_program("export", STORED / weights, "--to", "npz", "--out", arrays)
            with np.load(STORED / "0.2.0" / arrays) as old, np.load(self.dir / arrays) as new:
                for name in set(old) - {"version"}:
                    np.testing.assert_array_equal(new[name], old[name], name, strict=True)


if __name__ == "__main__":
    unittest.main()
