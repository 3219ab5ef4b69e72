"""Sections on the shape of a run for many cores: what it costs in time, and in strength."""
import json
import math
import re
import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from . import figures
from .context import Context, Missing
from .figures import Figure

# As learn plays and trains after its first five minutes. Deeper games would scale more easily.
PLAN = ("plan = depth=2 exact=10 opening=16 exploration=0.4 blend=0.5 margin=2 "
        "rate_begin=0.01 rate_end=0.01 temperature=3 balance=3 carry=1 resign=40")
ROUNDS, WARM_UP = 5, 2
POSITION_BYTES = 32
# As learn shapes a round for so many cores.
CORES, REPLICAS, REPLICA_THREADS, MOST_TRAINING_THREADS, GAMES_PER_CORE = 256, 16, 8, 64, 4000
MERGING_THREADS = 8  # assumed: more would only wait for the memory
MATCHES_SHARE = 0.025


@dataclass(frozen=True)
class Round:
    """The middle values of a short run's rounds."""
    seconds: float
    play: float
    train: float
    positions: float
    state_bytes: int


@dataclass(frozen=True)
class Costs:
    """In seconds on one core."""
    play: float  # a game
    train: float  # a game
    serial: float  # the share of a pass that more threads do not speed up
    replica: float  # copying and merging one
    fixed: float  # a round
    broadcast: float  # the weights, to one more rank
    tcp_rate: float  # bytes a second
    game_bytes: float
    state_bytes: int

    def round_seconds(self, machines: int, cores: int, games: int, replicas: int,
                      rate: float) -> float:
        """The model of docs/cluster.md, for a round with lag. `cores` are those of a machine."""
        each = math.ceil(replicas / machines)
        at_once = min(each, cores)
        threads = min(REPLICA_THREADS, min(cores, MOST_TRAINING_THREADS) // at_once)
        training = games * self.train * (1 + self.serial * (threads - 1))
        remote = (machines - 1) / machines
        positions = games * self.game_bytes * remote
        outward = (positions + min(machines - 1, replicas) * self.state_bytes) / rate
        states = replicas * remote * self.state_bytes / rate
        inward = positions / rate + states
        merging = replicas * self.replica
        work = games * self.play + training + merging + 2 * (inward + outward)
        passes = math.ceil(each / at_once) * training / replicas / threads
        chain = outward + passes + states + merging / min(cores, MERGING_THREADS)
        fixed = self.fixed + math.ceil(math.log2(machines)) * self.broadcast
        return max(work / (machines * cores), chain, inward) + fixed


def launcher(ranks: int) -> list[str]:
    if ranks == 1:
        return []
    if not shutil.which("mpirun"):
        raise Missing("needs Open MPI")
    return ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "pml",
            "ob1", "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo",
            "-n", str(ranks)]


def read_rounds(run: Path) -> list[Any]:
    return [json.loads(line) for line in (run / "metrics.jsonl").read_text("utf-8").splitlines()]


def time_round(context: Context, games: int, shape: str = "", threads: int = 1,
               ranks: int = 1) -> Round:
    with context.scratch() as scratch:
        settings, run = Path(scratch, "plans.ini"), Path(scratch, "run")
        settings.write_text(ROUNDS * f"{PLAN} games={games} discard=1 {shape}\n", "utf-8")
        context.run([*launcher(ranks), context.options.program, "learn", run, "--config", settings,
                     "--init", context.options.weights, "--rounds", ROUNDS, "--threads", threads])
        rounds = read_rounds(run)
        state_bytes = max(path.stat().st_size for path in (run / "state").iterdir())
    pairs = list(zip(rounds[WARM_UP - 1:], rounds[WARM_UP:]))
    return Round(
        seconds=statistics.median(b["seconds"] - a["seconds"] - b["time"]["check"]
                                  for a, b in pairs),
        play=statistics.median(b["time"]["selfplay"] for _, b in pairs),
        train=statistics.median(b["time"]["train"] for _, b in pairs),
        positions=rounds[-1]["positions"] / ROUNDS, state_bytes=state_bytes)


def measure_costs(context: Context, games: int) -> Costs:
    """Each cost is the difference of two runs. Rounds of two games show the fixed ones."""
    copies, least = 4, 1e-4
    empty, one = time_round(context, 2), time_round(context, games)
    train = max(one.train - empty.train, least)
    on_two = (time_round(context, games, threads=2).train - time_round(context, 2, threads=2).train)
    copied = time_round(context, games, f"replicas={copies}")
    # The replica of the second rank travels there and back.
    exchange = (time_round(context, 2, "replicas=2", ranks=2).train
                - time_round(context, 2, "replicas=2", threads=2).train)
    return Costs(play=one.play / games, train=train / games,
                 serial=min(1.0, max(0.0, 2 * on_two / train - 1)),
                 replica=max(0.0, copied.train - one.train) / copies, fixed=empty.seconds,
                 broadcast=max(0.0, time_round(context, 2, ranks=2).seconds - empty.seconds),
                 tcp_rate=2 * one.state_bytes / max(exchange, least),
                 game_bytes=one.positions / games * POSITION_BYTES, state_bytes=one.state_bytes)


def scale(context: Context) -> Iterator[Figure]:
    """the costs of a round's parts, a model of them checked here, and its projection"""
    games = context.options.scale_games
    costs = measure_costs(context, games)
    yield Figure("playing a game", 1e6 * costs.play, "µs")
    yield Figure("training on a game", 1e6 * costs.train, "µs")
    yield Figure("serial share of a pass, from two threads", 100 * costs.serial, "%")
    yield Figure("copying and merging a replica", 1e3 * costs.replica, "ms")
    yield Figure("a round's fixed cost", 1e3 * costs.fixed, "ms")
    yield Figure("sending the weights", 1e3 * costs.broadcast, "ms")
    yield Figure("TCP between local ranks", costs.tcp_rate * 8e-9, "Gbit/s")
    for ranks, threads in (1, 1), (1, 2), (2, 1):
        measured = time_round(context, games, "lag=1 replicas=2", threads, ranks).seconds
        predicted = costs.round_seconds(ranks, threads, games, 2, costs.tcp_rate)
        yield Figure(f"{ranks} × {threads} threads: measured over predicted", measured / predicted,
                     "times")
    link, games = context.options.gigabits * 1e9 / 8, CORES * GAMES_PER_CORE
    ideal = games * (costs.play + costs.train) / CORES
    for name, machines, rate in [("one machine", 1, link),
                                 (f"4 machines, {context.options.gigabits:g} Gbit/s", 4, link),
                                 ("4 machines, that TCP", 4, min(link, costs.tcp_rate))]:
        seconds = costs.round_seconds(machines, CORES // machines, games, REPLICAS, rate)
        yield Figure(f"projected for {CORES} cores: {name}",
                     100 * (1 - MATCHES_SHARE) * ideal / seconds, "%").aiming(80)


def shape(context: Context) -> Iterator[Figure]:
    """weights from the shape for 256 cores against those from the shape for two, at equal games"""
    options, folder = context.options, context.folder("shape")
    wide = context.flipforge("learn", folder / "wide", "--minutes", options.minutes,
                             "--cores", CORES, "--memory", "4G").result
    timed = context.flipforge("learn", folder / "timed", "--minutes", options.minutes,
                              "--cores", 2).result
    # The plans for two cores again, with each round scaled so that the games come out equal.
    settings = folder / "timed" / "equal.ini"
    factor = wide["games"] / timed["games"]
    plans = (folder / "timed" / "settings.ini").read_text("utf-8")
    scaled = re.sub(r"games=(\d+)", lambda n: f"games={max(1, round(int(n[1]) * factor))}", plans)
    settings.write_text(scaled, "utf-8")
    narrow = context.flipforge("learn", folder / "narrow", "--config", settings).result
    yield Figure(f"games in the shape for {CORES}", wide["games"])
    yield Figure("games in the shape for 2", narrow["games"])
    rounds = read_rounds(folder / "wide")
    yield Figure("most replicas", max(r["plan"].get("replicas", 1) for r in rounds))
    match = context.flipforge("match", wide["last_weights"], narrow["last_weights"], "--depth", 4,
                              "--pairs", options.pairs).result
    score = figures.score("", match["pentanomial"])
    yield figures.elo("the first over the second", score).aiming(-15)
