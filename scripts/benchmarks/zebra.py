"""The real Zebra with our export, against the real Zebra with its own weights.

Zebra speaks no protocol. So each game has two Zebras, each of which believes that it plays a
person at a terminal, and each is typed the other's moves. Starting one takes longer than a game,
so each plays a whole list of openings.
"""
import os
import random
import re
import select
import subprocess
import tty
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Iterator

from . import figures
from .context import Context, Failure
from .figures import Figure

EXACT_EMPTIES = 12
PATIENCE_SECONDS = 300
SQUARE = re.compile(r"[a-h][1-8]")
RESULT = re.compile(rb"Black: (\d+) +White: (\d+)\s+Nodes searched")


class Zebra:
    """Plays one colour. Between calls it waits for a move: of the next game, if `margin` is set."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.folder = folder
        self.moves: list[str] = []
        self.margin: int | None = None
        self.terminal, its_end = os.openpty()  # on a pipe it would not flush its prompts
        try:
            tty.setraw(its_end)
            self.process = subprocess.Popen(command, cwd=folder, stdin=its_end, stdout=its_end,
                                            stderr=its_end)
        finally:
            os.close(its_end)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)

    def read(self) -> bytes:
        if not select.select([self.terminal], [], [], PATIENCE_SECONDS)[0]:
            return b""
        try:
            return os.read(self.terminal, 65536)
        except OSError:  # how a terminal says that the other end has closed
            return b""

    def wait(self) -> None:
        screen = b""
        while not screen.endswith(b" move: "):
            more = self.read()
            if not more:
                raise Failure(f"Zebra stopped after {''.join(self.moves)}: {screen[-300:]!r}")
            screen += more
        if result := RESULT.search(screen):
            self.margin = int(result[1]) - int(result[2])
            log = (self.folder / "games.log").read_text(encoding="latin-1")
            self.moves = SQUARE.findall(log.splitlines()[-1])
        else:
            self.follow_game()

    def follow_game(self) -> None:
        self.margin = None
        self.moves = SQUARE.findall((self.folder / "current.mov").read_text(encoding="latin-1"))

    def tell(self, move: str) -> None:
        # Each pass of the person wants an Enter; a prompt for a move skips the spare ones.
        os.write(self.terminal, move.encode() + b"\n" * 32)
        expected = self.moves + [move]
        self.wait()
        if self.moves[:len(expected)] != expected:
            raise Failure(f"Zebra refused the last move of {''.join(expected)}")


def finish(players: list[Zebra], opening: str) -> int:
    """Black's lead in discs, in the game that both Zebras have begun."""
    for player in players:
        player.follow_game()
    while True:
        behind, ahead = sorted(players, key=lambda player: len(player.moves))
        if behind.margin is not None or len(behind.moves) == len(ahead.moves):
            break
        behind.tell(ahead.moves[len(behind.moves)])
    game = "".join(ahead.moves)
    if behind.margin is None or (behind.moves, behind.margin) != (ahead.moves, ahead.margin):
        raise Failure(f"the two Zebras disagree about the game {game}")
    if not game.startswith(opening):
        raise Failure(f"Zebra played {game} from the opening {opening}")
    return behind.margin


def play(context: Context, openings: list[str], weights: tuple[Path, Path]) -> list[int]:
    """Black's lead in each game, with the weights of Black and White."""
    level = [str(context.options.zebra_depth), str(EXACT_EMPTIES), str(EXACT_EMPTIES)]
    listed = openings + openings[:1]  # one more, so that the last game too ends at a prompt
    command = [str(context.need("zebra")), *"-b 0 -r 0 -n 1 -e 0 -h 18 -log games.log".split(),
               "-seqfile", "openings.txt", "-repeat", str(len(listed)), "-l"]
    with ExitStack() as stack:
        players = []
        for path, levels in zip(weights, (level + ["0"], ["0"] + level)):
            folder = Path(stack.enter_context(context.scratch()))
            (folder / "coeffs2.bin").symlink_to(path)
            (folder / "openings.txt").write_text("\n".join(listed) + "\n", encoding="ascii")
            players.append(Zebra(command + levels, folder))
            stack.callback(players[-1].close)
        for player in players:
            player.wait()
        leads = [finish(players, opening) for opening in openings]
    return leads


def choose_openings(context: Context) -> list[str]:
    lines = context.openings().read_text(encoding="utf-8-sig").lower().splitlines()
    found = ("".join(SQUARE.findall(line.partition("#")[0])) for line in lines)
    openings = sorted(set(found) - {""})
    if len(openings) < context.options.pairs:
        raise Failure(f"{context.openings()} has only {len(openings)} openings")
    return random.Random(1).sample(openings, context.options.pairs)


def zebra(context: Context) -> Iterator[Figure]:
    """the Zebra program with our export against itself with its own weights, without books"""
    context.need("zebra")
    openings, theirs = choose_openings(context), context.zebra_weights()
    ours = context.export("zebra")

    with ThreadPoolExecutor(context.options.threads) as pool:
        as_black, as_white = pool.map(lambda weights: play(context, openings, weights),
                                      [(ours, theirs), (theirs, ours)])
    pairs = [sum((lead > 0) + (lead >= 0) for lead in (black, -white))
             for black, white in zip(as_black, as_white)]
    yield figures.score(f"score of our export in Zebra, depth {context.options.zebra_depth}",
                        [pairs.count(points) for points in range(5)]).aiming(56)
