"""Weights files written with h5py from their description in the manual, and their scores."""
import sys

import h5py
import numpy as np
from harness import ROOT

sys.path.append(str(ROOT / "scripts"))
from check_export import Position, random_game  # noqa: E402

__all__ = ["Position", "random_game", "random_weights", "static_scores", "write_weights"]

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


def static_scores(test, weights, positions):
    lines = test.json_lines("analyze", "--weights", weights, "--depth", 0,
                            stdin="".join(f"{position}\n" for position in positions))
    return [round(line["score"] * 128) / 128 for line in lines]
