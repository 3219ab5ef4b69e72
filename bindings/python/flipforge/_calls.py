"""Calls into C that have things to say, or take long."""
import ctypes
import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Callable

from ._native import Note, Progress


class ReadingWarning(UserWarning):
    """Something that the reader assumed or left out."""


class ClampWarning(UserWarning):
    """Floats were beyond the range of their tensor, and were clamped to it."""


class Watcher:
    """An ff_progress, whose notes become warnings. It must outlive its use in C."""

    def __init__(self, category: type[Warning] = ReadingWarning) -> None:
        notes: list[bytes] = []
        self._notes, self._category, self._stop = notes, category, ctypes.c_bool()
        self.progress = Progress(note=Note(lambda _, line: notes.append(line)),
                                 stop=ctypes.pointer(self._stop))

    def warn(self) -> None:
        while self._notes:
            warnings.warn(self._notes.pop(0).decode(errors="replace"), self._category, stacklevel=3)

    def run(self, function: Callable[..., None], *arguments: object) -> None:
        """Calls on another thread, since the main one hears Ctrl-C only while it is in Python.

        The arguments are let go only once C is done with them, however often Ctrl-C is pressed.
        """
        with ThreadPoolExecutor(1) as pool:
            try:
                call = pool.submit(function, *arguments)
                call.exception()
            except BaseException:
                self._stop.value = True
                _wait_for(pool)
                raise
        self.warn()
        call.result()


def _wait_for(pool: ThreadPoolExecutor) -> None:
    while True:
        try:
            # Waits on a future, as Python takes a thread for finished once its join is interrupted.
            return pool.submit(lambda: None).result()
        except KeyboardInterrupt:
            continue
