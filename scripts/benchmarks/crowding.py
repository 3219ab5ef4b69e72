"""A section that times more threads than there are processors."""
from pathlib import Path
from typing import Iterator

from . import figures
from .context import Context
from .figures import Figure

CROWD = 16  # threads
ENDGAME_EMPTIES, ENDGAMES = 20, 12


def crowding(context: Context) -> Iterator[Figure]:
    """training and solving with 16 threads, over the same with --threads"""
    options = context.options
    with context.scratch() as folder:
        games, endgames = Path(folder, "games"), Path(folder, "endgames.obf")
        context.flipforge("selfplay", "--out", games, "--games", options.train_games,
                          "--weights", options.weights, "--depth", 1, "--exact", 4)
        context.flipforge("data", "export", games, "--empties", ENDGAME_EMPTIES, "--to", "obf",
                          "--out", endgames)
        endgames.write_text("".join(endgames.read_text().splitlines(keepends=True)[:ENDGAMES]))
        commands = {"train": [games, "--out", Path(folder, "weights.h5"), "--epochs", 1,
                              "--force"],
                    "solve": [endgames, "--weights", options.weights]}
        for name, arguments in commands.items():
            usual, crowded = [], []
            for _ in range(options.repeats):
                usual.append(context.flipforge(name, *arguments).seconds)
                crowded.append(context.flipforge(name, *arguments, threads=CROWD).seconds)
            yield figures.mean(f"{name} with {options.threads} threads", usual, "s")
            yield figures.ratio(f"{name} with {CROWD}", crowded, usual).aiming(at_most=1.5)
