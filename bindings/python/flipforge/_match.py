"""Matches. The package's own command plays them, so they take every flag and player it does."""
import json
import os
import subprocess
import sys
import tempfile
from typing import Any

from _flipforge_native import PROGRAM

from ._arguments import Path
from ._native import ArgumentError, Error
from ._weights import Weights

Flag = Path | float | tuple[float, float] | None

# The command's exit statuses.
BAD_USAGE, NOT_MET, INTERRUPTED = 2, 3, 130
ERROR_PREFIX = "flipforge: "
# With these, the command would take itself for a rank of the job that Python is a rank of.
LAUNCHER_VARIABLES = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK")


def _flag(name: str, value: Flag) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if name == "probcut" and isinstance(value, bool):
        value = "on" if value else "off"
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if isinstance(value, (tuple, list)):
        value = ",".join(map(str, value))
    return [f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"]


def _player(player: Weights | Path, number: int, scratch: str) -> str:
    if not isinstance(player, Weights):
        return os.fspath(player)
    path = os.path.join(scratch, f"{number}.h5")
    player.save(path)
    return f"{path},name=player{number}"


def _run(arguments: list[str]) -> str:
    """Returns the command's output, and passes on its progress and warnings."""
    environment = {name: value for name, value in os.environ.items()
                   if name not in LAUNCHER_VARIABLES}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output, subprocess.Popen(
            [PROGRAM, *arguments], stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE,
            env=environment, encoding="utf-8", errors="replace") as command:
        cause = ""
        try:
            for line in command.stderr or ():
                if cause or line.startswith(ERROR_PREFIX):
                    cause += line.removeprefix(ERROR_PREFIX)
                else:
                    sys.stderr.write(line)
        except BaseException:
            command.terminate()  # at which it saves its games, and ends its engines
            command.communicate()
            raise
        status = command.wait()
        if status == INTERRUPTED:
            raise KeyboardInterrupt
        if status not in (0, NOT_MET):
            kind = ArgumentError if status == BAD_USAGE else Error
            raise kind(cause.strip() or f"the match ended with status {status}")
        output.seek(0)
        return output.read()


def match(*players: Weights | Path, **flags: Flag) -> dict[str, Any]:
    """What `flipforge match --json` prints: "elo", "score", "wins" and so on, for the first player.

    A player is Weights, or as on the command line: "runs/first,depth=6" or "nboard:COMMAND". The
    keywords are the command's flags, such as pairs=200, depth=4 or sprt=(0, 10).
    """
    words = [word for name, value in flags.items() for word in _flag(name, value)]
    with tempfile.TemporaryDirectory() as scratch:
        names = [_player(player, number, scratch) for number, player in enumerate(players, 1)]
        result: dict[str, Any] = json.loads(_run(["match", "--json", *words, "--", *names]))
    return result
