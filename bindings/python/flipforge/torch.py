"""Any model as a PyTorch module, and Batches as a dataset. It needs the extra `flipforge[torch]`.

It is tested on the processor only. A GPU is untested.
"""
import math
from typing import Iterator

import torch
from torch import Tensor
from torch.nn import functional

from ._batches import Batches
from ._model import Model
from ._weights import Weights

__all__ = ["Dataset", "Evaluator"]

# The arithmetic of docs/format-weights.md, in real units.
SCORE_DISCS = 16  # in a real score of 1
MAX_DISCS = 64
MAX_SUM = 2047 / 256
MAX_UNIT = 2047 / 128
DENSE_LAYERS = ("hidden", "hidden2", "hidden3")

# The sizes of the first values, as `train` has them.
DIRECT_START = 0.25
DENSE_START = 1.0
DEEP_START = 0.3
OUT_START = 0.3


def _clip(values: Tensor, top: float) -> Tensor:
    return functional.hardtanh(values, 0.0, top)


def _products(sums: Tensor) -> Tensor:
    held = sums.clamp(-MAX_SUM, MAX_SUM)
    return held[:, 0::2] * held[:, 1::2]


# Those of eval/activations/, by their words: what the first dense layer sees besides the ReLU.
ACTIVATIONS = {"products": _products}


class Evaluator(torch.nn.Module):
    """Scores boards from their Features, as flipforge does but for its rounding.

    Its parameters are the model's tensors, by the same names, in real units. The first, `table`, is
    what the boards look up; with `sparse`, its gradient is sparse. A new one scores 0 everywhere.
    """

    def __init__(self, model: Model, sparse: bool = False) -> None:
        super().__init__()
        if not isinstance(model, Model):
            raise TypeError(f"model is a flipforge.Model, not {type(model).__name__}")
        self.model, self.scoring = model, "plain"
        self.sparse = sparse
        for name, info in model.tensors.items():
            self.register_parameter(name, torch.nn.Parameter(torch.zeros(info.shape)))
        self.register_buffer("heads", torch.tensor(model.heads), persistent=False)
        self.register_buffer("basis", torch.tensor(model.basis).float(), persistent=False)
        self._dense = [name for name in DENSE_LAYERS if name in model.tensors]
        if model.groups:
            self._register_groups()
        if self._dense:
            with torch.no_grad():
                self._start_network()

    def _register_groups(self) -> None:
        groups = self.model.groups
        grouped = [lookup for group in groups for lookup in group]
        others = sorted(set(range(self.model.lookups)) - set(grouped))
        has_relu = torch.zeros(len(groups) + 1, self.table.shape[1], dtype=torch.bool)
        has_relu[:-1, 1::2] = True
        starts = torch.tensor([0, *map(len, groups)]).cumsum(0)
        self.register_buffer("by_group", torch.tensor(grouped + others), persistent=False)
        self.register_buffer("group_starts", starts, persistent=False)
        self.register_buffer("has_relu", has_relu, persistent=False)

    def _start_network(self) -> None:
        """It starts as a linear model in its first channels, and all heads start alike."""
        basis = self.get_buffer("basis")
        self.get_parameter("direct")[:, :basis.shape[1]] = DIRECT_START * basis
        for layer, name in enumerate(self._dense):
            _, inputs, units = self.model.tensors[name].shape
            limit = (DEEP_START if layer else DENSE_START) / math.sqrt(inputs)
            start = torch.empty(inputs, units).uniform_(-limit, limit)
            # A later layer starts near the identity, so that depth does not slow the first steps.
            self.get_parameter(name).copy_(start + torch.eye(inputs, units) if layer else start)
        self.get_parameter("out")[:, 0::2] = -OUT_START
        self.get_parameter("out")[:, 1::2] = OUT_START

    @staticmethod
    def from_weights(weights: Weights, sparse: bool = False) -> "Evaluator":
        evaluator = Evaluator(weights.model, sparse)
        evaluator.scoring = weights.scoring
        evaluator.load_state_dict({name: torch.from_numpy(values)
                                   for name, values in weights.tensors(real=True).items()})
        return evaluator

    def to_weights(self) -> Weights:
        """Rounds the parameters, as Weights.from_tensors does."""
        tensors = {name: self.get_parameter(name).detach().cpu().double().numpy()
                   for name in self.model.tensors}
        return Weights.from_tensors(self.model, tensors, self.scoring)

    @property
    def table(self) -> Tensor:
        return self.get_parameter(next(iter(self.model.tensors)))

    def clamp_(self) -> None:
        """Holds the parameters within what weights can store. Call it now and then in training."""
        with torch.no_grad():
            for name, info in self.model.tensors.items():
                self.get_parameter(name).clamp_(*info.limits)

    def forward(self, rows: Tensor, ply: Tensor) -> Tensor:
        """Scores in discs, from `rows` [board][lookup] and `ply` [board]."""
        if not (isinstance(rows, Tensor) and isinstance(ply, Tensor)):
            raise TypeError("rows and ply are tensors; use torch.from_numpy")
        if ply.dim() != 1 or rows.shape != (len(ply), self.model.lookups):
            raise ValueError(f"rows and ply have the shapes {tuple(rows.shape)} and "
                             f"{tuple(ply.shape)}; expected (n, {self.model.lookups}) and (n,)")
        if rows.is_floating_point() or ply.is_floating_point():
            raise TypeError(f"rows and ply are integers, not {rows.dtype} and {ply.dtype}")
        discs = SCORE_DISCS * self._real_score(rows.long(), ply.long())
        # The gradient goes through the clamp, or a wrong wipe-out would stay.
        return discs + (discs.clamp(-MAX_DISCS, MAX_DISCS) - discs).detach()

    def _real_score(self, rows: Tensor, ply: Tensor) -> Tensor:
        if "tables" in self.model.tensors:
            return self.table[ply[:, None], rows].sum(1)
        sums = self._sum_rows(rows)
        if self._dense:
            return self._network(sums, ply)
        return (sums * self._pick("basis", ply)).sum(1)

    def _sum_rows(self, rows: Tensor) -> Tensor:
        if not self.model.groups:
            return functional.embedding_bag(rows, self.table, mode="sum", sparse=self.sparse)
        # One bag for each group of each board, and a last one for its other lookups.
        starts = torch.arange(len(rows), device=rows.device)[:, None] * self.model.lookups
        parts = functional.embedding_bag(
            rows[:, self.get_buffer("by_group")].flatten(), self.table,
            (starts + self.get_buffer("group_starts")).flatten(), mode="sum", sparse=self.sparse)
        parts = parts.unflatten(0, (len(rows), len(self.model.groups) + 1))
        # A part of 0 passes its gradient on, or new rows would never learn.
        cut_off = (parts < 0) & self.get_buffer("has_relu")
        return parts.masked_fill(cut_off, 0).sum(1)

    def _network(self, sums: Tensor, ply: Tensor) -> Tensor:
        head = self._pick("heads", ply)
        sums = sums + self._pick("bias", ply)
        units = _clip(sums, MAX_SUM)
        for name in self._dense:
            total = self._pick(f"{name}_bias", head) + self._multiply(units, name, head)
            for word, activation in ACTIVATIONS.items():
                if name == DENSE_LAYERS[0] and word in self.model.tensors:
                    total = total + self._multiply(activation(sums), word, head)
            units = _clip(total, MAX_UNIT)
        direct = (sums * self._pick("direct", ply)).sum(1)
        return self._pick("out_bias", ply) + direct + (units * self._pick("out", head)).sum(1)

    def _pick(self, name: str, index: Tensor) -> Tensor:
        return torch.index_select(getattr(self, name), 0, index)

    def _multiply(self, inputs: Tensor, name: str, head: Tensor) -> Tensor:
        """One product for all heads costs less than sorting the boards by head."""
        by_head = torch.einsum("bi,hiu->bhu", inputs, getattr(self, name))
        return by_head.gather(1, head[:, None, None].expand(-1, 1, by_head.shape[2])).squeeze(1)


class Dataset(torch.utils.data.IterableDataset):
    """One epoch of Batches, as tensors (rows, ply, label). Give a DataLoader batch_size=None.

    It is split among the loader's workers, and among `ranks` processes, of which this is `rank`.
    """

    def __init__(self, batches: Batches, epoch: int, rank: int = 0, ranks: int = 1) -> None:
        if batches.model is None:
            raise ValueError("the batches have no rows; give Batches a model")
        if not 0 <= rank < ranks:
            raise ValueError(f"rank must be from 0 to {ranks - 1}, not {rank}")
        self.batches, self.epoch, self.rank, self.ranks = batches, epoch, rank, ranks

    def __len__(self) -> int:
        """The same for all ranks, which would otherwise wait for each other's last step."""
        return len(self.batches) // self.ranks

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        info = torch.utils.data.get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        share = self.batches.epoch(self.epoch, worker * self.ranks + self.rank,
                                   workers * self.ranks)
        for index, batch in enumerate(share):
            if worker + index * workers < len(self):
                yield (torch.from_numpy(batch["rows"]), torch.from_numpy(batch["ply"]),
                       torch.from_numpy(batch["label"]))
