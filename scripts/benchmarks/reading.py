"""The section that times importing each format, beside an earlier release."""
import gzip
import shutil
from pathlib import Path
from typing import Iterator

from . import figures
from .context import Context, Outcome
from .figures import Figure
from .pipeline import write_wthor


def write_samples(context: Context, folder: Path, games: int) -> dict[str, Path]:
    """The same games in each format. Formats of positions get a tenth of them."""
    folder.mkdir()
    samples = {"WTHOR": folder / "games.wtb"}
    write_wthor(context, samples["WTHOR"], games)
    write_wthor(context, folder / "few.wtb", max(games // 10, 1))
    for name, source in [("transcript", "games.wtb"), ("ggf", "games.wtb"), ("csv", "few.wtb"),
                         ("board-score", "few.wtb"), ("obf", "few.wtb")]:
        samples[name] = folder / name
        context.flipforge("data", "export", folder / source, "--to", name, "--out", samples[name])
    samples["gzipped transcript"] = folder / "transcript.gz"
    with samples["transcript"].open("rb") as plain:
        with gzip.open(samples["gzipped transcript"], "wb", compresslevel=6) as packed:
            shutil.copyfileobj(plain, packed)
    return samples


def formats(context: Context) -> Iterator[Figure]:
    """importing each format: time over --release's, and memory for ten times the data"""
    options, release = context.options, context.need("release")

    def run(program: Path, source: Path) -> Outcome:
        with context.scratch() as out:
            return context.run([program, "data", "import", source, "--out", out, "--threads", 1])

    with context.scratch() as folder:
        small = write_samples(context, Path(folder, "small"), max(options.import_games // 10, 1))
        large = write_samples(context, Path(folder, "large"), options.import_games)
        for name, source in large.items():
            ours, theirs = zip(*((run(options.program, source), run(release, source))
                                 for _ in range(options.repeats)))
            yield figures.ratio(f"{name}: time over the release's", [o.seconds for o in ours],
                                [o.seconds for o in theirs]).aiming(at_most=1)
            yield Figure(f"{name}: peak memory", max(o.peak_megabytes for o in ours), "MB")
            yield Figure(f"{name}: peak memory for a tenth",
                         run(options.program, small[name]).peak_megabytes, "MB")
