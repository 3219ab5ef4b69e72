"""Weights files written with h5py from their description in the manual, and their scores."""
import sys

import h5py
import numpy as np
from harness import ROOT

sys.path.append(str(ROOT / "scripts"))
from check_export import Position, random_game  # noqa: E402

__all__ = ["RICH_MODELS", "Position", "random_game", "random_weights", "rich_weights",
           "static_scores", "weights_of_model", "write_weights"]

# 27 + 81 entries; the corner is its own mirror image, so it has 18 rows.
SMALL_SET = "corner: a1 b1 a2\nline: c2 d2 e2 b2\n"
EXTRA_ENTRIES = {"discs": 65, "mobility": 1024}


def write_weights(path, patterns, arrays, scoring="plain"):
    with h5py.File(path, "w") as file:
        file.attrs.update(format="flipforge-weights", version=1, patterns=patterns, scoring=scoring,
                          model="network" if "vectors" in arrays else "patterns")
        for name, array in arrays.items():
            file[name] = array


def random_weights(path, kind, scoring="plain", width=32, wild=False, extras="discs mobility"):
    rng = np.random.default_rng(1)
    scalars = 1 + sum(EXTRA_ENTRIES[name] for name in extras.split())
    entries, rows = 27 + 81 + scalars, 18 + 81 + scalars

    def values(dtype, size, *shape):
        size = np.iinfo(dtype).max if wild else size
        return rng.integers(-size, size, shape, dtype, endpoint=True)

    arrays = {
        "tables": lambda: {"tables": values("i2", 1500, 61, entries)},
        "coefficients": lambda: {"coefficients": values("i2", 300, rows, 6)},
        "network": lambda: {
            "vectors": values("i1", 127, rows, width), "bias": values("i2", 1500, 61, width),
            "direct": values("i2", 60, 61, width), "hidden": values("i2", 400, 15, width, 32),
            "hidden_bias": values("i4", 500_000, 15, 32), "out": values("i2", 60, 15, 32),
            "out_bias": values("i4", 100_000, 61)},
    }[kind]()
    write_weights(path, SMALL_SET + "\n".join(extras.split()), arrays, scoring)


# Features, each with its rows. Those of RICH_SET are of every kind, and have over 64 placements.
MOVES_SET = {"rim: moves rows=512 a1 b1 c1 d1 e1 f1 g1 h1": 512, "x: moves b2 g2 b7 g7": 1296,
             "hook: moves rows=64 b1 c1 c2 c3": 64,
             "wide: moves rows=256 c3 d3 e3 f3 c4 d4 e4 f4 c2 d2 e2 f2": 256}
RICH_SET = {**MOVES_SET, **{f"p{n}: a{n} b{n} c{n + 1}": 27 for n in range(1, 8)},
            "q: b1 c1 c3": 27, "r: d1 d2 e2": 27, "discs": 65, "mobility": 1024, "frontier": 1024,
            "potential mobility": 1024, "stable discs": 1024, "quiet mobility": 1024}
LONG_SET = {"long: a1 b1 c1 d1 e1 f1 a2 b2 c2 d2 e2": 3 ** 11, "corner: a1 b1 a2": 18}
RICH_MODELS = [dict(features=RICH_SET, width=48, units=(48, 16, 32), head_plies=7),
               dict(features=MOVES_SET, width=16, units=(16, 32), head_plies=61, wild=True),
               dict(features=LONG_SET, width=16, units=(32,), head_plies=4, products=False)]


def rich_weights(path, features, width, units, head_plies, products=True, wild=False):
    """A network that needs version 2 of the file."""
    rng = np.random.default_rng(2)
    heads = -(-60 // head_plies)
    sizes = {"vectors": ("i1", 40, 1 + sum(features.values()), width),
             "bias": ("i2", 1500, 61, width), "direct": ("i2", 30, 61, width),
             "out": ("i2", 60, heads, units[-1]), "out_bias": ("i4", 100_000, 61)}
    if products:
        sizes["products"] = ("i2", 30, heads, width // 2, units[0])
    for name, inputs, outputs in zip(("hidden", "hidden2", "hidden3"), (width, *units), units):
        sizes[name] = ("i2", 400, heads, inputs, outputs)
        sizes[f"{name}_bias"] = ("i4", 500_000, heads, outputs)
    arrays = {}
    for name, (dtype, size, *shape) in sizes.items():
        size = np.iinfo(dtype).max if wild else size
        arrays[name] = rng.integers(-size, size, shape, dtype, endpoint=True)
    write_weights(path, "\n".join(features), arrays)
    layers = [f"sum {width}", "products" * products, *(f"dense {count}" for count in units),
              f"heads {head_plies}"]
    with h5py.File(path, "r+") as file:
        file.attrs.update(version=2, layers="\n".join(layers))


def weights_of_model(test, path, text, scoring="plain", wild=False):
    """Random weights of any model, in the shapes that the program names. Returns the arrays."""
    (test.dir / "model.txt").write_text(text)
    model = test.json("weights", "model", "model.txt")
    rng = np.random.default_rng(3)
    arrays = {}
    for tensor in model["tensors"]:
        # Real values of up to 0.15 leave most scores and units short of their limits.
        size = np.iinfo(tensor["type"]).max if wild else int(0.15 * tensor["scale"])
        arrays[tensor["name"]] = rng.integers(-size, size, tensor["shape"], tensor["type"],
                                              endpoint=True)
    write_weights(path, model["model_text"], arrays, scoring)
    with h5py.File(path, "r+") as file:
        file.attrs.update(version=2, layers="")  # the one text has them
    return arrays


def static_scores(test, weights, positions):
    lines = test.json_lines("analyze", "--weights", weights, "--depth", 0,
                            stdin="".join(f"{position}\n" for position in positions))
    return [round(line["score"] * 128) / 128 for line in lines]
