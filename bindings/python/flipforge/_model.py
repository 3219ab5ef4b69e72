"""Models, and the rows that boards look up in them."""
import json
import weakref
from ctypes import c_void_p
from typing import Any, Callable, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import INT_MAX, Bitboards, Path, boards, c_text, whole
from ._native import library


class TensorInfo(NamedTuple):
    """A stored value is `scale` times the real one, plus `zero`."""
    shape: tuple[int, ...]
    dtype: "np.dtype[Any]"
    scale: float
    zero: float

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest real value that can be stored."""
        stored = np.iinfo(self.dtype)
        return (stored.min - self.zero) / self.scale, (stored.max - self.zero) / self.scale


class Features(NamedTuple):
    """What a model sees of some boards."""
    rows: NDArray[np.int32]  # the shape of the boards, and then one for each lookup
    ply: NDArray[np.int64]  # discs - 4


class Model:
    """What an evaluator looks at, and its layers: docs/models.md."""

    text: str
    lookups: int  # for each board
    rows: int  # in all
    tensors: dict[str, TensorInfo]
    heads: NDArray[np.int64]  # [ply]: which of a network's heads serves it
    groups: list[list[int]]  # the lookups of each corner and side, if the model has `groups`
    basis: NDArray[np.float64]  # [ply][k]: what coefficient k of a linear model counts for

    def __init__(self, name: Path = "standard", *, features: Path | None = None,
                 width: int = 0) -> None:
        """A built-in model or a model file, as `train` takes --model, --features and --width."""
        self._make(library.flipforge_py_model_choose, c_text(name),
                   None if features is None else c_text(features),
                   whole("width", width, 0, INT_MAX))

    @staticmethod
    def parse(text: str) -> "Model":
        """The model that has these lines."""
        if not isinstance(text, str):
            raise TypeError(f"expected a Model or its text, not {type(text).__name__}")
        return Model._made_by(library.flipforge_py_model_parse, c_text(text))

    @staticmethod
    def _made_by(function: Callable[..., None], *arguments: object) -> "Model":
        model = Model.__new__(Model)
        model._make(function, *arguments)
        return model

    def _make(self, function: Callable[..., None], *arguments: object) -> None:
        self._handle = c_void_p()
        function(*arguments, self._handle)
        weakref.finalize(self, library.flipforge_py_model_free, self._handle).atexit = False
        facts = json.loads(library.flipforge_py_model_description(self._handle))
        self.text, self.lookups, self.rows = facts["text"], facts["lookups"], facts["rows"]
        self.heads, self.basis = np.array(facts["heads"], np.int64), np.array(facts["basis"])
        self.groups = facts["groups"]
        self.tensors = {
            name: TensorInfo(tuple(info["shape"]), np.dtype(info["type"]), info["scale"],
                             info["zero"])
            for name, info in facts["tensors"].items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.parse, (self.text,)

    def __str__(self) -> str:
        return self.text

    def features(self, mover: ArrayLike, opponent: ArrayLike) -> Features:
        """The rows that the boards look up, as they stand: a forced pass is not played first."""
        return self._look_up(*boards(mover, opponent))

    def _look_up(self, movers: Bitboards, opponents: Bitboards) -> Features:
        found = Features(np.empty((*movers.shape, self.lookups), np.int32),
                         np.empty(movers.shape, np.int64))
        library.flipforge_py_look_up(self._handle, movers, opponents, movers.size, *found)
        return found
