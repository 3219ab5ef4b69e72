#!/usr/bin/env python3
"""Uses the Python package: plays a game, and then measures the evaluator on a dataset.

    pip install .
    examples/score_games.py [GAMES [WEIGHTS]]
"""
import sys

import flipforge
import numpy as np

weights = flipforge.Weights(sys.argv[2] if len(sys.argv) > 2 else "default")

mover, opponent = np.array(flipforge.parse("f5d6c3"), np.uint64)
while not flipforge.is_over(mover, opponent):
    best = weights.search(mover, opponent, depth=4, exact_empties=10)
    print(flipforge.move_name(best.move), end=" ")
    mover, opponent = flipforge.play(mover, opponent, best.move)
print("\nwon by", abs(flipforge.final_score(mover, opponent)))

if len(sys.argv) > 1:
    data = flipforge.read_dataset(sys.argv[1])
    errors = weights.evaluate(data["mover"], data["opponent"]) - data["label"]
    print(f"positions {len(errors)} mae {np.nanmean(abs(errors)):.4f}")
