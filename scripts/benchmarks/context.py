"""What every section gets: the options, a working folder, and ways to run programs."""
import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

ROOT = Path(__file__).resolve().parents[2]  # of the checkout


class Failure(Exception):
    """A section could not be measured."""


class Missing(Failure):
    """A section needs an option that was not given."""


@dataclass(frozen=True)
class Outcome:
    output: str
    seconds: float
    peak_megabytes: float

    @property
    def objects(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]

    @property
    def result(self) -> Any:
        return self.objects[-1]


class Context:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.options = options
        self.work = work

    def need(self, option: str) -> Path:
        path = getattr(self.options, option)
        if path is None:
            raise Missing(f"needs --{option.replace('_', '-')}")
        return Path(path)

    def data(self, pattern: str) -> list[Path]:
        files = sorted(self.need("data").glob(pattern))
        if not files:
            raise Failure(f"there is no {pattern} in {self.need('data')}")
        return files

    def folder(self, name: str) -> Path:
        """A new, empty folder."""
        return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.work))

    def scratch(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(dir=self.work)

    def run(self, command: Sequence[object], stdin: str = "") -> Outcome:
        """Runs a program in the working folder, and measures the whole process."""
        words = [str(word) for word in command]
        if self.options.verbose:
            print("$", shlex.join(words), file=sys.stderr)
        with (tempfile.TemporaryFile("w+") as given,
              tempfile.TemporaryFile("w+", errors="replace") as output,
              tempfile.TemporaryFile("w+", errors="replace") as errors):
            given.write(stdin)
            given.seek(0)
            began = time.perf_counter()
            process = subprocess.Popen(words, stdin=given, stdout=output, cwd=self.work,
                                       stderr=None if self.options.verbose else errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                raise Failure(f"{shlex.join(words)} ended with status {process.returncode}: "
                              + errors.read()[-1000:].strip())
            return Outcome(output.read(), seconds, usage.ru_maxrss / 1024)

    def flipforge(self, *arguments: object, threads: int | None = None) -> Outcome:
        return self.run([self.options.program, *arguments, "--json",
                         "--threads", threads or self.options.threads])

    def export(self, engine: str) -> Path:
        """The evaluator in an engine's format: the file given, or one made for this run."""
        given = getattr(self.options, f"{engine}_export")
        if given:
            return Path(given)
        path = self.folder("export") / engine
        self.flipforge("export", self.options.weights, "--to", engine, "--out", path)
        setattr(self.options, f"{engine}_export", path)
        return path

    def zebra_weights(self) -> Path:
        if self.options.zebra_weights or not self.options.zebra:
            return self.need("zebra_weights")
        return self.need("zebra").with_name("coeffs2.bin")

    def openings(self) -> Path:
        return Path(self.options.openings or self.data("xot/*.txt")[0])
