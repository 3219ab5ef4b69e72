#!/usr/bin/env python3
"""Measures flipforge's headline figures, beside other engines, with 95% intervals.

Run it on idle cores. With no section named, it runs all that the options allow."""
import argparse
import json
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Callable, Iterator

from benchmarks import (crowding, curve, engine, exports, hard, pipeline, reading, reference,
                        release, scale, speed, strength, tuning, zebra)
from benchmarks.context import ROOT, Context, Failure, Missing
from benchmarks.figures import Figure

SECTIONS: dict[str, Callable[[Context], Iterator[Figure]]] = {
    "learn": strength.learn, "error": strength.error, "depth": strength.depth,
    "time": strength.equal_time, "probcut": strength.probcut, "zebra": zebra.zebra,
    "ntest": strength.ntest, "perft": speed.perft, "solve": speed.solve,
    "selfplay": pipeline.selfplay, "overhead": pipeline.overhead, "import": pipeline.importing,
    "formats": reading.formats, "seeds": reference.two_minutes, "shipped": reference.shipped,
    "swing": strength.swing, "engine": release.engine, "parity": release.parity,
    "learner": release.learner, "start": release.start, "shapes": pipeline.shapes,
    "hard": hard.hard,
    "training": pipeline.training, "curve": curve.curve, "budgets": curve.budgets,
    "tuning": tuning.tuning,
    "crowding": crowding.crowding, "scale": scale.scale, "shape": scale.shape,
    "runtime": exports.runtime, "python": exports.python, "wasm": exports.wasm,
    "small": exports.small, "sizes": exports.sizes, "batches": exports.batches,
    "exported": engine.exported, "book": engine.book,
}


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"'{text}' does not exist")
    return Path(text).absolute()


def weights(text: str) -> object:
    """A path, or a shipped evaluator's name."""
    return existing(text) if "/" in text or Path(text).exists() else text


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def amount(text: str) -> float:
    if not 0 < float(text) < 1e9:
        raise ValueError(text)
    return float(text)


def problems(text: str) -> range:
    first, _, last = text.partition("-")
    if count(first) > count(last or first):
        raise ValueError(text)
    return range(int(first), int(last or first) + 1)


def peer(text: str) -> tuple[str, Path]:
    name, path = text.split("=", 1)
    return name, existing(path)


def quoted_peer(text: str) -> tuple[str, float, float]:
    name, values = text.split("=", 1)
    score, error = values.split(",")
    return name, amount(score), amount(error)


def usual_program() -> str:
    """That of this checkout, or else the installed one."""
    built = ROOT / "build" / "flipforge"
    installed = shutil.which("flipforge")
    return installed if installed and not built.exists() else str(built)


# Flag, type, default, argument, help. A list as the default lets the flag be repeated.
OPTIONS: dict[str, list[tuple[str, Callable[[str], object], object, str, str]]] = {
    "what is measured": [
        ("program", existing, usual_program(), "FILE", "flipforge"),
        ("weights", weights, "default", "W", "our evaluator"),
        ("data", existing, None, "DIR", "public data: wthor/*.wtb, ffo/fforum-*.obf, xot/*.txt"),
        ("openings", existing, None, "FILE", "lists of moves to use instead of XOT"),
        ("release", existing, None, "FILE", "an earlier flipforge, in its build folder"),
        ("book", existing, None, "FILE", "an opening book, grown with those weights"),
        ("edax", existing, None, "FILE", "the Edax program, built for the same instruction set"),
        ("ntest", existing, None, "FILE", "the Ntest program"),
        ("zebra", existing, None, "FILE", "the Zebra program"),
        ("zebra-weights", existing, None, "FILE", "its coeffs2.bin, unless that lies beside it"),
        ("edax-export", existing, None, "FILE", "our eval.dat, if it is already made"),
        ("zebra-export", existing, None, "FILE", "our coeffs2.bin, if it is already made"),
    ],
    "sizes": [
        ("threads", count, 2, "N", "threads, or games at a time"),
        ("pairs", count, 1000, "N", "pairs of games in a match"),
        ("repeats", count, 3, "N", "measurements of each time"),
        ("minutes", amount, 2, "M", "length of a run in learn, seeds, learner and shape"),
        ("movetime", amount, 5, "MS", "time a move in time, probcut, engine, learner and budgets"),
        ("clock", count, 1, "S", "time a game in book"),
        ("zebra-depth", count, 6, "D", "depth of both Zebras"),
        ("ntest-depth", count, 10, "D", "depth of Ntest"),
        ("ntest-limits", str, None, "TEXT",
         "ours against Ntest, such as clock=0.5; otherwise short matches find a time a move"),
        ("tune-pairs", count, 4000, "N", "pairs of games to tune by"),
        ("hard-nodes", amount, 170, "MILLIONS", "the most nodes in hard"),
        ("perft-depth", count, 12, "D", "depth of perft"),
        ("ffo", problems, "40-49", "A-B", "the problems to solve"),
        ("selfplay-seconds", amount, 2, "S", "length of a measurement of self-play"),
        ("overhead-pairs", count, 5000, "N", "pairs of games in overhead"),
        ("import-games", count, 50000, "N", "games to import, and then ten times as many"),
        ("train-games", count, 50000, "N", "games to train on, and then ten times as many"),
        ("scale-games", count, 10000, "N", "games in each round that scale times"),
        ("gigabits", amount, 100, "X", "speed of the link that scale projects for"),
        ("train-memory", count, 2048, "MB", "the memory budget in training"),
        ("positions", count, 1000000, "N", "evaluations in runtime, python, wasm and sizes"),
        ("small-minutes", amount, 4, "M", "length of the run in small"),
        ("distil-games", count, 500000, "N", "games to distil each size from"),
    ],
    "the learning curve": [
        ("run", existing, [], "DIR", "a run folder: its kept weights, or of several, their ends"),
        ("curve-points", count, 8, "N", "the most weights to measure from one run"),
        ("peer", peer, [], "NAME=FILE", "more weights to measure, and to draw as a line"),
        ("quoted-peer", quoted_peer, [], "NAME=SCORE,MAE", "a line at figures from elsewhere"),
        ("svg", Path, "learning-curve.svg", "FILE", "where to draw it"),
    ],
}


def parse_arguments() -> argparse.Namespace:
    listing = "".join(f"  {name:<10}{section.__doc__}\n" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        usage="%(prog)s [SECTION...] [OPTIONS]",
        epilog=f"sections:\n{listing}\nexample:\n  scripts/benchmark.py error depth "
               "--data ~/othello --zebra ~/zebra/build/bin/zebra")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="see below")
    parser.add_argument("--json", action="store_true", help="print each figure as a line of JSON")
    parser.add_argument("--verbose", action="store_true", help="show commands and their progress")
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep runs and exports here")
    for title, options in OPTIONS.items():
        group = parser.add_argument_group(title)
        for flag, kind, default, argument, words in options:
            group.add_argument(f"--{flag}", type=kind, default=default, metavar=argument,
                               action="append" if default == [] else "store",
                               help=words + (" (default: %(default)s)" if default else ""))
    arguments = parser.parse_intermixed_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section '{name}'; choose from {', '.join(SECTIONS)}")
    return arguments


def run_section(context: Context, name: str) -> bool:
    """Prints each figure as it comes. False if the section failed; a missed target is a result."""
    print(f"{name}: {SECTIONS[name].__doc__}", flush=True,
          file=sys.stderr if context.options.json else sys.stdout)
    try:
        for figure in SECTIONS[name](context):
            record = {"section": name, **asdict(figure), "verdict": figure.verdict}
            print(json.dumps(record) if context.options.json else figure, flush=True)
    except (Failure, OSError, ValueError) as problem:
        skipped = isinstance(problem, Missing) and not context.options.sections
        print(f"  {'skipped' if skipped else 'failed'}: {problem}", file=sys.stderr)
        return skipped
    return True


def main() -> int:
    options = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="flipforge-benchmark-") as scratch:
        work = (options.work or Path(scratch)).absolute()
        work.mkdir(parents=True, exist_ok=True)
        context = Context(options, work)
        measured = [run_section(context, name) for name in options.sections or SECTIONS]
    return 0 if all(measured) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
