"""Sections that measure this program beside a build of an earlier release."""
import shlex
from pathlib import Path
from typing import Callable, Iterator

from . import figures
from .context import Context, Outcome
from .figures import Figure
from .pipeline import bench_ratios
from .reference import SEEDS
from .strength import ADJUDICATE, match, times

# Each program's defaults may differ, so self-play is timed with all that both take spelt out.
SAME_PLAY = ("--temperature", 3, "--exploration", 0.4, "--blend", 0.6, "--depth", 2, "--exact", 8)
AS_THE_RELEASE_PLAYS = ("--margin", 0.7, "--resign", 0, "--lead", 0)
TIMED_GAMES = 3000
LONG_MOVETIME = 200  # in ms; the deeper both search, the less a better engine leads
TIMED_EMPTIES, TIMED_DEPTH, TIMED_POSITIONS = 40, 7, 100


def in_turns(context: Context, run: Callable[[Path], Outcome]) -> list[list[Outcome]]:
    """Our outcomes, and the release's."""
    programs = (context.options.program, context.need("release"))
    turns = [[run(program) for program in programs] for _ in range(context.options.repeats)]
    return [list(outcomes) for outcomes in zip(*turns)]


def speed_over_release(context: Context, name: str, run: Callable[[Path], Outcome]) -> Figure:
    """By the programs' own timing, which leaves out their start."""
    ours, theirs = ([sum(result["seconds"] for result in outcome.objects) for outcome in outcomes]
                    for outcomes in in_turns(context, run))
    return figures.ratio(f"{name}: ours over the release", theirs, ours).aiming(1)


def engine(context: Context) -> Iterator[Figure]:
    """the whole engine against the release's, both over GTP with one thread"""
    movetime = round(context.options.movetime)

    def player(program: Path, name: str, *options: object) -> str:
        words = [program, "engine", "--movetime", movetime, *options]
        return f"gtp:{shlex.join(map(str, words))},name={name}"

    result = match(context, player(context.options.program, "ours", "--weights",
                                   context.options.weights),
                   player(context.need("release"), "release"))
    found = figures.score(f"score at {movetime} ms a move", result["pentanomial"])
    yield found
    yield figures.elo("difference", found).aiming(70 if movetime < LONG_MOVETIME else 35)
    yield from times(result, "ours", "the release")


def parity(context: Context) -> Iterator[Figure]:
    """speed of self-play, training and search over the release's, each with its shipped weights"""
    games = context.folder("games")
    context.flipforge("selfplay", "--out", games, "--weights", "default", "--games",
                      TIMED_POSITIONS, "--resign", 0, "--lead", 0)

    def positions(empties: int) -> Path:
        path = context.folder("positions") / "positions.obf"
        context.flipforge("data", "export", games, "--empties", empties, "--to", "obf",
                          "--out", path)
        return path

    def play(program: Path) -> Outcome:
        more = AS_THE_RELEASE_PLAYS if program == context.options.program else ()
        with context.scratch() as out:
            return context.run([program, "selfplay", "--out", out, "--weights", "default", "--json",
                                "--games", TIMED_GAMES, "--threads", 1, *SAME_PLAY, *more])

    midgames, endgames = positions(TIMED_EMPTIES), positions(18)
    yield speed_over_release(context, "self-play", play)
    yield speed_over_release(context, f"search to depth {TIMED_DEPTH}", lambda program: context.run(
        [program, "analyze", midgames, "--depth", TIMED_DEPTH, "--json"]))
    yield speed_over_release(context, "solving", lambda program: context.run(
        [program, "solve", endgames, "--threads", 1, "--json"]))
    runs: dict[str, tuple[Path, object]] = {"ours": (context.options.program, "default"),
                                            "the release": (context.need("release"), "default")}
    yield from (figure.aiming(1)
                for figure in bench_ratios(context, ("evaluation", "training"), runs))


def learner(context: Context) -> Iterator[Figure]:
    """short runs from zero against the release's, with three seeds, in our search at equal time"""
    options = context.options
    pairs = [0] * 5
    for seed in SEEDS:
        folder = context.folder("learner")
        for name, program in ("ours", options.program), ("release", context.need("release")):
            result = context.run([program, "learn", folder / name, "--minutes", options.minutes,
                                  "--seed", seed, "--threads", options.threads, "--json"]).result
            yield Figure(f"games, seed {seed}, {name}", result["games"])
            # Both get today's error model, so that only their weights differ.
            context.run([options.program, "import", folder / name, "--out", folder / f"{name}.h5"])
        found = match(context, folder / "ours.h5", folder / "release.h5", "--movetime",
                      options.movetime, *ADJUDICATE)["pentanomial"]
        yield figures.elo(f"difference, seed {seed}", figures.score("", found))
        pairs = [a + b for a, b in zip(pairs, found)]
    yield figures.elo("difference over all the games", figures.score("", pairs)).aiming(35)


def start(context: Context) -> Iterator[Figure]:
    """time from the start to a first move, and peak memory with a hash table of 16M"""
    ours, theirs = in_turns(context, lambda program: context.run(
        [program, "engine", "--depth", 1, "--hash", "16M"], "genmove black\nquit\n"))
    seconds = [[outcome.seconds for outcome in outcomes] for outcomes in (ours, theirs)]
    yield figures.mean("time to the first move", seconds[0], "s")
    yield figures.ratio("over the release's", *seconds).aiming(at_most=0.33)
    yield Figure("peak memory", max(o.peak_megabytes for o in ours), "MB").aiming(at_most=100)
